// The "Your work" dialog: where the work is, and every way in and out.

import * as store from "../store.js";
import { bringBack, saveEverything, upload } from "./backup.js";
import { ask, button, dialog, download, element, fileButton, row } from "./elements.js";
import { address, folderOf, tr } from "./site.js";

export const whereWorkLives = () =>
  tr("Your work is saved as you type, but only in this browser on this device. Clearing the browser's data or closing a private window erases it, so save everything to a file after each session.");

/** Resolves to whether the browser has promised not to erase the work to make room. */
export const askToPersist = async () => (await navigator.storage?.persist?.()) ?? false;

export async function showWork(saver) {
  await saver.flush();
  const [list, said, promise] = [element("ul"), element("p", { role: "status" }), element("p")];
  const refresh = async () => {
    const paths = [...(await store.stamps()).keys()].filter((path) => !/(^|\/)\./.test(path));
    list.replaceChildren(...paths.sort().map((path) => fileLine(path, change)));
  };
  const change = async (work) => {
    await saver.around(async () => (said.textContent = await work()));
    await refresh();
  };
  const back = (name, bytes) =>
    change(async () => tr("Files brought back: {count}", { count: await bringBack(name, bytes) }));
  const add = (name, bytes) =>
    change(async () => {
      await upload(folderOf(saver.path), name, bytes);
      return tr("{name} is here, and your code can read it by that name.", { name });
    });
  const shown = dialog(
    tr("Your work"),
    element("p", {}, whereWorkLives()),
    promise,
    row(
      button(tr("Save everything"), saveEverything, "main"),
      fileButton(tr("Bring back"), back),
      fileButton(tr("Upload a file"), add),
      button(tr("Close"), () => shown.close()),
    ),
    said,
    list,
  );
  await refresh();
  promise.textContent = (await askToPersist())
    ? tr("This browser has agreed not to erase it by itself.")
    : tr("This browser may also erase it by itself: when the device is nearly full or, in Safari, after a week without a visit.");
}

function fileLine(path, change) {
  const name = store.baseName(path);
  const save = async () => download(name, (await store.read(path)).bytes);
  const remove = async () => {
    const title = tr("Delete {name}?", { name });
    if ((await ask(title, tr("This cannot be undone."), tr("Keep it"), tr("Delete"))) !== 1) return;
    await change(() => store.remove(path).then(() => ""));
  };
  const label = store.isNotebook(path) ? element("a", { href: address(path) }, path) : element("span", {}, path);
  return element("li", {}, label, button(tr("Download"), save), button(tr("Delete"), remove));
}
