// Keeps Python's folder, which is in memory, in step with the student's stored files.
//
// JupyterLite's own drive is not used: it needs https and a service worker, rewrites a CSV that is
// not UTF-8, and hangs on a file whose name ends in .jsonl.

import * as store from "../store.js";

export class Folder {
  #known = new Map(); // path -> {stamp, look}, as last seen in the store and in memory
  #queue = Promise.resolve();

  constructor(FS, root, onError) {
    Object.assign(this, { FS, root, onError });
  }

  enter(folder) {
    this.FS.mkdirTree(`${this.root}/${folder}`);
    this.FS.chdir(`${this.root}/${folder}`);
  }

  /** Put a file in memory. With no stamp it is the site's, and is stored only if it is changed. */
  place(path, bytes, stamp) {
    const file = `${this.root}/${path}`;
    this.FS.mkdirTree(file.slice(0, file.lastIndexOf("/")));
    this.FS.writeFile(file, bytes);
    this.#known.set(path, { stamp, look: this.#look(path) });
  }

  /** Bring in what was uploaded, or written by another notebook. */
  pull() {
    return this.#inTurn(async () => {
      const stored = await store.stamps();
      await this.#storeChanges();
      for (const [path, stamp] of stored) {
        if (store.isNotebook(path) || this.#known.get(path)?.stamp === stamp) continue;
        const file = await store.read(path);
        if (file) this.place(path, file.bytes, file.stamp);
      }
      for (const [path, { stamp }] of this.#known) {
        if (stamp === undefined || stored.has(path) || (await store.read(path))) continue;
        this.FS.unlink(`${this.root}/${path}`);
        this.#known.delete(path);
      }
    });
  }

  /** Store what Python has written. */
  push() {
    return this.#inTurn(() => this.#storeChanges());
  }

  async #storeChanges() {
    const present = new Set(this.#walk(""));
    for (const path of present) {
      const [known, look] = [this.#known.get(path), this.#look(path)];
      if (known?.look === look) continue;
      const bytes = this.FS.readFile(`${this.root}/${path}`);
      const file = await store.write(path, bytes, known?.stamp);
      // A log may have gained another notebook's lines, and is then pulled again.
      this.#known.set(path, { stamp: store.same(file.bytes, bytes) ? file.stamp : null, look });
    }
    for (const path of this.#known.keys()) {
      if (present.has(path)) continue;
      await store.remove(path);
      this.#known.delete(path);
    }
  }

  #inTurn(work) {
    return (this.#queue = this.#queue.then(work).catch(this.onError));
  }

  #look(path) {
    const { mtime, size } = this.FS.stat(`${this.root}/${path}`);
    return `${mtime.getTime()} ${size}`;
  }

  *#walk(folder) {
    for (const name of this.FS.readdir(`${this.root}/${folder}`)) {
      if (name === "." || name === "..") continue;
      const { mode } = this.FS.lstat(`${this.root}/${folder}${name}`);
      if (this.FS.isDir(mode)) yield* this.#walk(`${folder}${name}/`);
      else if (this.FS.isFile(mode)) yield folder + name;
    }
  }
}
