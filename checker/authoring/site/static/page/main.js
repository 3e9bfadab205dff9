// The page: index.html?path=NOTEBOOK, with #cell-id=ID to go to one cell.

import * as store from "../store.js";
import { readNotebook } from "./backup.js";
import { carryWork, holdsWork, markIssued, versionOf } from "./editions.js";
import { button, element, notice } from "./elements.js";
import { handIn } from "./handing.js";
import { showNotebook } from "./jupyter.js";
import { Runner } from "./running.js";
import { Saver, serialise } from "./saving.js";
import { ROOT, address, fetchJson, language, offered, setLanguage, site, siteHasChanged, tr } from "./site.js";
import { askToPersist, showWork, whereWorkLives } from "./work.js";

const path = new URLSearchParams(location.search).get("path") ?? Object.keys(site.notebooks)[0];
const entry = site.notebooks[path];
const bar = document.getElementById("workbook-bar");
const waiting = document.getElementById("workbook-waiting");

const fromSite = async () => markIssued(await fetchJson(entry.url), entry.version);
const isOutdated = (notebook) => entry && versionOf(notebook) !== entry.version;

/** The student's copy, unless it holds nothing of theirs and the site has a newer one. */
async function load() {
  const file = await store.read(path).catch(console.error); // `Saver` says so if storage is off.
  const own = file && readNotebook(path, file.bytes);
  if (!own && !entry) throw new Error(tr("Neither this site nor this browser has {path}.", { path }));
  const keep = own && (!isOutdated(own) || holdsWork(own));
  return { notebook: keep ? own : await fromSite(), stamp: file?.stamp, isNew: !own };
}

function offerNewer(saver) {
  const update = () =>
    saver.around(async () => {
      const newer = carryWork(saver.notebook(), await fromSite());
      await store.write(path, serialise(newer)); // Based on no version, so the present one is kept.
    });
  const text = tr("There is a newer version of this notebook. Your answers go with you, and this copy stays under “Your work”.");
  const later = button(tr("Later"), () => notice("newer"));
  notice("newer", text, button(tr("Move to the new version"), update, "main"), later);
}

/** A tab may stay open for weeks. */
async function announceUpdate() {
  if (document.hidden || !(await siteHasChanged())) return;
  notice("updated", tr("The site has been updated"), button(tr("Load it again"), () => location.reload()));
}

/** A link to an exercise runs what stands above it, so that it is ready to be answered. */
async function followFragment(runner) {
  const id = new URLSearchParams(location.hash.slice(1)).get("cell-id");
  const cells = runner.panel.content.widgets;
  const index = cells.findIndex((cell) => cell.model.id === id);
  if (index < 0) return location.hash && runner.panel.content.setFragment(location.hash);
  history.replaceState(null, "", location.search); // so that a reload runs nothing
  const target = cells[index];
  runner.select(target);
  if (await runner.runFirst(index)) runner.select(target);
}

/** JupyterLab would look for another notebook on its own drive. */
function followLink(event) {
  const link = event.target.closest?.("a[data-commandlinker-args]");
  if (!link) return;
  const { path: linked = "", id = "" } = JSON.parse(link.dataset.commandlinkerArgs);
  const other = offered(store.baseName(linked), language);
  if (!other) return;
  event.preventDefault();
  event.stopPropagation();
  if (other === path) location.hash = id;
  else window.open(address(other) + id, `workbook ${other}`);
}

/** What JupyterLab leaves to the keyboard and the mouse. */
function helpFingers(runner) {
  const notebook = runner.panel.content;
  notebook.model.cells.changed.connect((_, { type }) => {
    const undo = button(tr("Put it back"), () => runner.run("undo-cell-action"));
    const close = button(tr("OK"), () => notice("deleted"));
    notice("deleted", type === "remove" && tr("A cell was deleted."), undo, close);
  });
  notebook.node.addEventListener("click", ({ target }) => {
    const cell = notebook.activeCell;
    const isWritten = cell?.model.getMetadata("nbgrader")?.solution && cell.rendered;
    if (!isWritten || !cell.node.contains(target)) return;
    cell.rendered = false;
    notebook.mode = "edit";
    cell.editor.focus();
  });
}

async function main() {
  setLanguage(entry?.language);
  const top = document.getElementById("workbook-top");
  new ResizeObserver(() => {
    document.documentElement.style.setProperty("--workbook-top", `${top.offsetHeight}px`);
    dispatchEvent(new Event("resize"));
  }).observe(top);

  const { notebook, stamp, isNew } = await load();
  const about = notebook.metadata.workbook ?? {};
  setLanguage(entry?.language ?? about.language);
  document.title = entry?.title ?? store.baseName(path);
  window.name = `workbook ${path}`; // The book's links reuse this tab.

  const [python, saved] = [element("span", { id: "workbook-python" }), element("span", { id: "workbook-saved" })];
  const book = element("a", { href: `${ROOT}../${site.editions[language]}index.html` }, tr("Contents"));
  const status = element("div", { className: "status" }, python, saved);
  bar.append(book, status);
  const channel = `kernel ${Math.random()}`;
  const runner = new Runner(channel, (state, text) => {
    python.dataset.state = state;
    python.textContent = text;
  });

  const { app, panel } = await showNotebook(path, notebook, channel);
  waiting.remove();
  const saver = new Saver(path, stamp, panel.model, (state) => {
    saved.dataset.state = state;
    if (state === "saving") return; // too brief to show
    saved.textContent = state === "saved" ? tr("Saved in this browser only") : tr("Not saved");
  });
  runner.attach(app, panel, saver);
  status.before(
    button("▶\ufe0e " + tr("Run"), () => runner.run("run-cell-and-select-next"), "main"),
    button(tr("Run to here"), () => runner.runToHere()),
    button(tr("Add a cell"), () => runner.run("insert-cell-below")),
    button(tr("Restart"), () => runner.restart()),
  );
  bar.append(button(tr("Your work"), () => showWork(saver)));
  if (about.assignment) bar.append(button(tr("Hand in"), () => handIn(runner, saver), "main"));

  if (isNew) notice("where", whereWorkLives(), button(tr("OK"), () => notice("where")));
  if (isOutdated(notebook)) offerNewer(saver);
  helpFingers(runner);
  document.addEventListener("visibilitychange", announceUpdate);
  panel.node.addEventListener("keydown", askToPersist, { once: true });
  addEventListener("click", followLink, { capture: true });
  addEventListener("hashchange", () => followFragment(runner));
  await followFragment(runner);
}

main().catch((error) => {
  console.error(error);
  waiting.remove();
  const text = tr("The notebook could not be opened. ({detail})", { detail: error.message ?? error.type });
  notice("failed", text, button(tr("Try again"), () => location.reload()));
});
