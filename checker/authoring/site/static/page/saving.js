// Stores the open notebook as it changes.

import * as store from "../store.js";
import { ask, button, download, notice } from "./elements.js";
import { tr } from "./site.js";

const PAUSE = 150; // milliseconds; changes that come closer together are stored at once
// Other Jupyters do not know JupyterLite's name for its kernel.
const KERNELSPEC = { name: "python3", display_name: "Python 3", language: "python" };

export const serialise = (notebook) => store.encode(JSON.stringify(notebook, null, 1));

// Jupyter also changes metadata by itself, and storing that would stop the student's other tab.
const workIn = ({ cells }) => JSON.stringify(cells.map((c) => [c.cell_type, c.source, c.outputs]));

export class Saver {
  #stamp;
  #work;
  #timer;
  #saved = Promise.resolve();
  #unsaved = 0;
  #stopped = false;

  constructor(path, stamp, model, onState) {
    Object.assign(this, { path, model, onState });
    this.#stamp = stamp;
    this.#work = workIn(this.notebook());
    model.contentChanged.connect(() => this.#changed());
    document.addEventListener("visibilitychange", () => this.flush());
    addEventListener("beforeunload", (event) => {
      if (!this.#unsaved || this.#stopped) return;
      this.flush();
      event.preventDefault();
    });
    store.changes.addEventListener("message", ({ data }) => data === path && this.#superseded());
  }

  notebook() {
    const notebook = this.model.toJSON();
    return { ...notebook, metadata: { ...notebook.metadata, kernelspec: KERNELSPEC } };
  }

  download() {
    download(store.baseName(this.path), serialise(this.notebook()));
  }

  flush() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return (this.#saved = this.#saved.then(() => this.#save()));
  }

  /** Let `change` alter what is stored, and then show the result if this notebook is affected. */
  async around(change) {
    await this.flush();
    await change();
    if ((await store.read(this.path))?.stamp === this.#stamp) return;
    this.#stopped = true;
    location.reload();
  }

  #changed() {
    this.#unsaved++;
    this.onState("saving");
    this.#timer ??= setTimeout(() => this.flush(), PAUSE);
  }

  async #save() {
    const changes = this.#unsaved;
    if (!changes || this.#stopped) return;
    try {
      const notebook = this.notebook();
      const work = workIn(notebook);
      if (work !== this.#work) {
        this.#stamp = (await store.write(this.path, serialise(notebook), this.#stamp)).stamp;
        this.#work = work;
      }
      this.#unsaved -= changes;
      notice("unsaved");
      this.onState(this.#unsaved ? "saving" : "saved");
    } catch (error) {
      console.error(error);
      const text = tr("This browser cannot store your work: its storage is full or switched off. Download the notebook before you close it.");
      notice("unsaved", text, button(tr("Download"), () => this.download()));
      this.onState("failed");
    }
  }

  async #superseded() {
    if (this.#stopped) return;
    this.#stopped = true;
    clearTimeout(this.#timer);
    if (this.#unsaved) {
      await store.keepCopy(this.path, { bytes: serialise(this.notebook()), modified: Date.now() });
    }
    const text = tr("Your work is safe. To go on with it in this tab, load it again.");
    await ask(tr("This notebook has changed in another tab"), text, tr("Load it again"));
    location.reload();
  }
}
