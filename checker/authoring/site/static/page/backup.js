// All of a student's files in one, and bringing files back without losing what is here.

import * as store from "../store.js";
import { holdsWork } from "./editions.js";
import { download } from "./elements.js";
import { offered, tr } from "./site.js";

const KIND = "interaction-workbook";
const FORMAT = 1;

function toBase64(bytes) {
  const parts = [];
  for (let i = 0; i < bytes.length; i += 8192) {
    parts.push(String.fromCharCode(...bytes.subarray(i, i + 8192)));
  }
  return btoa(parts.join(""));
}

const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

function parsed(bytes) {
  try {
    return JSON.parse(store.decode(bytes));
  } catch {
    return null;
  }
}

export function readNotebook(name, bytes) {
  const notebook = parsed(bytes);
  if (notebook?.nbformat === 4 && Array.isArray(notebook.cells) && notebook.metadata) return notebook;
  throw new Error(tr("{name} is not a notebook, or is damaged.", { name }));
}

export async function saveEverything() {
  const files = [];
  for (const path of (await store.stamps()).keys()) {
    const { bytes, modified } = await store.read(path);
    files.push({ path, modified, base64: toBase64(bytes) });
  }
  const name = `workbook ${store.dated(Date.now())}.json`;
  download(name, JSON.stringify({ kind: KIND, format: FORMAT, files }));
}

/** Takes what `saveEverything` wrote, or one notebook. Resolves to the number of files. */
export async function bringBack(name, bytes) {
  if (store.isNotebook(name)) return upload("", name, bytes).then(() => 1);
  const saved = parsed(bytes);
  if (saved?.kind !== KIND) {
    throw new Error(tr("{name} is not a file that “Save everything” made, or is damaged. Nothing has changed.", { name }));
  }
  if (saved.format > FORMAT) throw new Error(tr("{name} was saved by a newer workbook.", { name }));
  const files = saved.files.map((file) => ({ ...file, bytes: fromBase64(file.base64) }));
  for (const file of files) await restore(file.path, file);
  return files.length;
}

/** The site's own notebooks go to their places, and any other file to `folder`. */
export async function upload(folder, name, bytes) {
  let path = folder + name.normalize("NFC"); // A Mac spells ガ as two characters; a keyboard does not.
  if (store.isNotebook(name)) {
    const { assignment, chapter, language } = readNotebook(name, bytes).metadata.workbook ?? {};
    path = offered(`${assignment ?? chapter}.ipynb`, language) ?? path;
  }
  await restore(path, { bytes, modified: Date.now() });
}

/** Of two versions, the later keeps the name and the other is kept beside it. */
async function restore(path, file) {
  const present = await store.read(path);
  const isBlank = ({ bytes }) => store.isNotebook(path) && !holdsWork(readNotebook(path, bytes));
  if (!present || isBlank(present)) return store.write(path, file.bytes, present?.stamp, file.modified);
  if (isBlank(file) || store.same(present.bytes, file.bytes)) return;
  if (store.isLog(path) || file.modified >= present.modified) return store.write(path, file.bytes);
  return store.keepCopy(path, { bytes: file.bytes, modified: file.modified });
}
