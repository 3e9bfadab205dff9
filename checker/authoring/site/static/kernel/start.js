// Starts Python with the workbook ready to import. Runs in the kernel's worker.

import { Folder } from "./folder.js";

const HOME = "/home/workbook";

export async function start(settings) {
  const page = new BroadcastChannel(settings.channel);
  try {
    return await boot(settings, (state, detail) => page.postMessage({ state, detail }));
  } catch (error) {
    page.postMessage({ state: "failed", detail: String(error) });
    throw error;
  }
}

async function fetched(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response;
}

const bytesOf = async (url) => new Uint8Array(await (await fetched(url)).arrayBuffer());

/** Every package that the workbook can need, by name, each with its address. */
async function locate({ pyodide, fromPyodide, own, site }) {
  const lock = (await (await fetched(`${pyodide}pyodide-lock.json`)).json()).packages;
  const at = (folder, entry) => ({ ...entry, url: new URL(entry.file_name, folder).href });
  return Object.fromEntries([
    ...fromPyodide.map((name) => [name, at(pyodide, lock[name])]),
    ...Object.entries(own).map(([name, entry]) => [name, at(site, entry)]),
  ]);
}

/**
 * The site's copy of the interpreter is compressed, as a plain server would send all 10 MB of it,
 * and perhaps not as application/wasm. Pyodide has no option for where that file comes from.
 */
function expandOnFetch(compressed) {
  const plainFetch = fetch;
  self.fetch = async (url, ...options) => {
    if (!String(url).endsWith("/pyodide.asm.wasm")) return plainFetch(url, ...options);
    const expanded = compressed.body.pipeThrough(new DecompressionStream("gzip"));
    return new Response(expanded, { headers: { "Content-Type": "application/wasm" } });
  };
}

async function boot(settings, tell) {
  if (settings.interpreter) expandOnFetch(await fetched(settings.site + settings.interpreter));
  importScripts(`${settings.pyodide}pyodide.js`);
  const env = { WORKBOOK_LANG: settings.language, WORKBOOK_HOME: HOME };
  const loading = self.loadPyodide({ indexURL: settings.pyodide, env });
  const packages = await locate(settings);
  const atStart = Object.keys(packages).filter((name) => !settings.onDemand.includes(name));
  const archives = atStart.map((name) => [name, bytesOf(packages[name].url)]);
  const given = settings.files.map(({ path, url }) => [path, bytesOf(url)]);

  const pyodide = await loading;
  const python = pyodide.toPy({});
  pyodide.runPython(settings.python, { globals: python, filename: "<workbook>" });
  const installer = python.get("Installer")(pyodide.toPy(packages), tell, settings.texts.offline);
  for (const [name, bytes] of archives) installer.unpack(name, await bytes);

  const folder = new Folder(pyodide.FS, HOME, (error) => tell("unsaved", String(error)));
  for (const [path, bytes] of given) folder.place(path, await bytes);
  folder.enter(settings.folder);

  // JupyterLite awaits this before each cell, and offers no other such moment. The workbook's own
  // packages are left to `installer`, which links only the parts of SciPy that are used.
  const loadImports = pyodide.loadPackagesFromImports;
  pyodide.loadPackagesFromImports = async (code) => {
    await folder.pull();
    await loadImports(installer.other_imports(code));
  };
  python.get("start_shell")(() => void folder.push(), settings.texts.noInput);
  tell("ready");
  return pyodide;
}
