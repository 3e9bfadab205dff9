// The student's files, kept in this browser. Pages and kernels share it, from any number of tabs.
// A file is {bytes, modified, stamp}; every write gives it a new stamp.

// Several sites can share an origin, as on GitHub Pages, and each keeps its own work.
const NAME = `workbook ${new URL("..", import.meta.url).pathname}`;
const FILES = "files";

export const encode = (text) => new TextEncoder().encode(text);
export const decode = (bytes) => new TextDecoder().decode(bytes);
export const isNotebook = (path) => path.endsWith(".ipynb");
export const baseName = (path) => path.split("/").pop();

// Tells other tabs the path of each file that is written or removed.
export const changes = new BroadcastChannel(NAME);

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database;

function open() {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () =>
    request.result.createObjectStore(FILES).createIndex("stamp", "stamp");
  return result(request).then((opened) => {
    opened.onclose = () => (database = undefined); // Safari closes it while a tab sleeps.
    return opened;
  });
}

async function transact(mode, work) {
  const transaction = (await (database ??= open())).transaction(FILES, mode);
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [value] = await Promise.all([work(transaction.objectStore(FILES)), committed]);
  return value;
}

export const read = (path) => transact("readonly", (files) => result(files.get(path)));

/** Each file's stamp by its path, without reading any of them. */
export function stamps() {
  return transact("readonly", async (files) => {
    const found = new Map();
    const request = files.index("stamp").openKeyCursor();
    for (let at = await result(request); at; at.continue(), at = await result(request)) {
      found.set(at.primaryKey, at.key);
    }
    return found;
  });
}

/**
 * Store `bytes`, which were made from the version whose stamp is `basedOn`. Any other version that
 * is there is never lost: a log takes the lines of both, and any other file is kept as a copy.
 */
export function write(path, bytes, basedOn, modified = Date.now()) {
  return transact("readwrite", async (files) => {
    const present = await result(files.get(path));
    if (present && same(present.bytes, bytes)) return present;
    if (present && present.stamp !== basedOn) {
      if (isLog(path)) bytes = mergeLines(present.bytes, bytes);
      else await putCopy(files, path, present);
    }
    const file = { bytes, modified, stamp: Math.random() };
    files.put(file, path);
    changes.postMessage(path);
    return file;
  });
}

/** Store an older version of `path` beside it. */
export const keepCopy = (path, file) => transact("readwrite", (files) => putCopy(files, path, file));

export async function remove(path) {
  await transact("readwrite", (files) => files.delete(path));
  changes.postMessage(path);
}

export const isLog = (path) => path.endsWith(".jsonl");

export const same = (a, b) => a.length === b.length && a.every((byte, i) => byte === b[i]);

/** Such as "2027-01-04 1230", in the student's own time. */
export function dated(time) {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60000).toISOString();
  return local.slice(0, 16).replace("T", " ").replace(":", "");
}

async function putCopy(files, path, file) {
  for (let number = 1; ; number++) {
    const mark = dated(file.modified) + (number > 1 ? ` ${number}` : "");
    const name = path.replace(/(\.[^./]*)?$/, ` (${mark})$1`);
    const present = await result(files.get(name));
    if (!present) files.put({ ...file, stamp: Math.random() }, name);
    if (!present || same(present.bytes, file.bytes)) return name;
  }
}

function mergeLines(ours, theirs) {
  const lines = decode(ours).split("\n");
  const unmatched = new Map();
  for (const line of lines) unmatched.set(line, (unmatched.get(line) ?? 0) + 1);
  for (const line of decode(theirs).split("\n")) {
    if (unmatched.get(line)) unmatched.set(line, unmatched.get(line) - 1);
    else lines.push(line);
  }
  return encode(lines.join("\n"));
}
