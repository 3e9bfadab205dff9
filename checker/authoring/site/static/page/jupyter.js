// JupyterLite, set up to show one notebook and to store nothing itself.

import { element } from "./elements.js";
import { ROOT, folderOf, language, site, tr } from "./site.js";

const KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel";
const SHOWN_AS = "notebook.ipynb";
const IN_MEMORY = ["memoryStorageDriver"];

const UNUSED = [
  "@jupyter-notebook/application-extension:dirty",
  "@jupyter-notebook/application-extension:tab-title",
  "@jupyter-notebook/application-extension:title",
  "@jupyter-notebook/application-extension:tree-updater",
  "@jupyter-notebook/console-extension",
  "@jupyter-notebook/notebook-extension:checkpoints",
  "@jupyter-notebook/notebook-extension:kernel-logo",
  "@jupyter-notebook/notebook-extension:scroll-output",
  "@jupyter-notebook/notebook-extension:tab-icon",
  "@jupyterlab/application-extension:context-menu",
  "@jupyterlab/console-extension",
  "@jupyterlab/documentsearch-extension",
  "@jupyterlab/fileeditor-extension",
  "@jupyterlab/logconsole-extension",
  "@jupyterlab/mermaid-extension",
  "@jupyterlab/notebook-extension:search",
  "@jupyterlab/tooltip-extension:consoles",
  "@jupyterlab/tooltip-extension:files",
  "@jupyterlite/application-extension:opener",
  "@jupyterlite/application-extension:service-worker-manager",
];

// JupyterLite would otherwise install these one by one. kernel/start.js has them, or does without.
const INSTALLED = "comm ipykernel ipython jedi micropip piplite pyodide_kernel sqlite3 ssl";

function kernelSettings(path, channel) {
  const folder = folderOf(path);
  const given = Object.entries(site.data).filter(([name]) => folder && name.startsWith(folder));
  const workbook = {
    ...site.python,
    pyodide: new URL(site.python.pyodide, ROOT).href,
    site: ROOT,
    starter: new URL("../kernel/start.js", import.meta.url).href,
    files: given.map(([name, url]) => ({ path: name, url: ROOT + url })),
    folder,
    language,
    channel,
    texts: {
      offline: tr("{name} could not be fetched. Check your connection and run the cell again. If that does not help, reload the page."),
      noInput: tr("input() does not work in this edition. Put the value in the code."),
    },
  };
  return {
    pyodideUrl: new URL("../kernel/entry.js", import.meta.url).href,
    loadPyodideOptions: { packages: INSTALLED.split(" "), workbook },
  };
}

function configuration(path, channel) {
  const base = new URL(ROOT).pathname;
  return {
    ...site.jupyter,
    baseUrl: base,
    appUrl: `${base}notebooks`,
    notebookPage: "notebooks",
    fullStaticUrl: `${base}build`,
    fullLabextensionsUrl: `${base}extensions`,
    settingsUrl: `${base}build/schemas`,
    themesUrl: "./build/themes",
    exposeAppInBrowser: true,
    enableMemoryStorage: true,
    contentsStorageDrivers: IN_MEMORY,
    settingsStorageDrivers: IN_MEMORY,
    disabledExtensions: UNUSED,
    litePluginSettings: { [KERNEL]: kernelSettings(path, channel) },
    settingsOverrides: {
      "@jupyterlab/docmanager-extension:plugin": { autosave: false },
      "@jupyterlab/notebook-extension:tracker": {
        codeCellConfig: { lineWrap: true, lineNumbers: false },
        windowingMode: "none",
      },
      "@jupyterlab/translation-extension:plugin": { locale: language === "ja" ? "ja_JP" : "en" },
    },
  };
}

/** Resolves to the app and the notebook's panel. The kernel reports on the channel so named. */
export async function showNotebook(path, notebook, channel) {
  const settings = JSON.stringify(configuration(path, channel));
  document.getElementById("jupyter-config-data").textContent = settings;
  const app = await new Promise((resolve, onerror) => {
    const expose = (value) => {
      Object.defineProperty(window, "jupyterapp", { value });
      resolve(value);
    };
    Object.defineProperty(window, "jupyterapp", { set: expose, configurable: true });
    document.head.append(element("script", { src: `${ROOT}build/notebooks/bundle.js`, onerror }));
  });
  await app.started;
  const kernelspec = { name: site.jupyter.defaultKernelName, display_name: "Python" };
  const content = { ...notebook, metadata: { ...notebook.metadata, kernelspec } };
  await app.serviceManager.contents.save(SHOWN_AS, { type: "notebook", format: "json", content });
  const how = { path: SHOWN_AS, factory: "Notebook", options: { ref: "_noref" } };
  const panel = await app.commands.execute("docmanager:open", how);
  await panel.context.ready;
  return { app, panel };
}
