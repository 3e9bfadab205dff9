// What every page does: send forms without leaving, show what came of it, and follow a run.

const toast = document.getElementById("toast");
const [toastText, toastUndo, toastClose] = toast.children;
const job = document.getElementById("job");
const main = () => document.querySelector("main");
let fading, following, wanted, redraws = 0;

export function say(message, { undo, fault } = {}) {
  clearTimeout(fading);
  toast.hidden = !message;
  toast.classList.toggle("fault", Boolean(fault));
  toastText.textContent = message;
  toastUndo.hidden = !undo;
  toastUndo.action = undo || "";
  if (!fault) fading = setTimeout(() => say(""), 8000);
}
export const isFaultShown = () => !toast.hidden && toast.classList.contains("fault");
toastClose.onclick = () => say("");
addEventListener("keydown", (event) => event.key === "Escape" && say(""));

export async function ask(address, options = {}) {
  let response;
  try {
    response = await fetch(address, { ...options, headers: { Accept: "application/json" } });
  } catch {
    throw new Error(document.body.dataset.offline);
  }
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}
export const post = (address, fields) =>
  ask(address, { method: "POST", body: new URLSearchParams(fields) });

async function redraw(address = location.href) {
  const turn = ++redraws;
  const response = await fetch(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (turn !== redraws) return; // A newer one is on its way.
  if (response.url.split("#")[0] !== location.href.split("#")[0]) history.pushState(null, "", response.url);
  for (const { id } of main().querySelectorAll("details[id][open]")) {
    page.getElementById(id)?.setAttribute("open", "");
  }
  document.title = page.title;
  main().replaceWith(page.querySelector("main"));
  start();
}
addEventListener("popstate", () => redraw());

async function settle(work) {
  try {
    const answer = await work;
    if (answer.reload) return location.reload();
    wanted = answer.download ?? wanted;
    await redraw(answer.go ?? undefined);
    say(answer.message, { undo: answer.undo, fault: answer.warning });
  } catch (error) {
    say(error.message, { fault: true });
  }
}

addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  // Not `form.action`: a button of that name would hide it.
  await settle(post(form.getAttribute("action") || location.pathname, new FormData(form, event.submitter)));
  form.ariaBusy = null;
});

function showJob(label, done, total) {
  job.hidden = false;
  const [text, bar] = job.children;
  text.textContent = total ? `${label} ${done} / ${total}` : label;
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
}

async function follow() {
  clearTimeout(following);
  const now = await ask("/job").catch(() => ({}));
  if (now.label) {
    showJob(now.label, now.done, now.total);
    following = setTimeout(follow, 250);
    return;
  }
  job.hidden = true;
  // A page that is being typed into is left alone.
  if (now.ended && !main().querySelector("[data-touched], #answer")) await redraw();
  if (wanted && now.ended && !now.failed) Object.assign(document.createElement("a"), { href: wanted, download: "" }).click();
  if (now.failed && !main().querySelector(".said")) say(now.failed, { fault: true });
  wanted = undefined;
}
addEventListener("input", (event) => event.target.closest("form")?.setAttribute("data-touched", ""));

// Safari unpacks a zip as it downloads it, so a folder must do as well.
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((ok, no) => entry.file(ok, no))]];
  const reader = entry.createReader(), found = [];
  for (let more; (more = await new Promise((ok, no) => reader.readEntries(ok, no))).length; ) {
    for (const inner of more) found.push(...(await filesIn(inner)));
  }
  return found;
}

async function upload(zone, files) {
  const batch = crypto.randomUUID();
  try {
    for (const [done, [path, body]] of files.entries()) {
      showJob(document.body.dataset.sending, done, files.length);
      await ask(`/upload/${batch}/${encodeURIComponent(path)}`, { method: "PUT", body });
    }
  } finally {
    job.hidden = true;
  }
  return post(zone.dataset.drop || zone.querySelector("select").value, { batch });
}

// A drop that misses goes to the page's own zone, and never makes the browser leave for the file.
const zoneOf = (event) => event.target.closest?.("[data-drop]") ?? document.querySelector(".drop");
const light = (zone) => {
  document.querySelector(".over")?.classList.remove("over");
  zone?.classList.add("over");
};
addEventListener("dragleave", () => light(null));
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  light(zoneOf(event));
});
addEventListener("drop", async (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  light(null);
  const zone = zoneOf(event);
  const found = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? filesIn(entry) : [[item.getAsFile().name, item.getAsFile()]];
  });
  if (zone) settle(Promise.all(found).then((files) => upload(zone, files.flat())));
});
addEventListener("change", ({ target }) => {
  if (target.type !== "file" || !target.files.length) return;
  settle(upload(target.closest("[data-drop]"), [...target.files].map((file) => [file.name, file])));
  target.value = "";
});

addEventListener("click", ({ target }) => {
  const fill = target.dataset.fill;
  for (const box of fill ? target.form.querySelectorAll("[data-maximum]") : []) {
    box.value ||= fill === "full" ? box.dataset.maximum : "0";
    target.form.dataset.touched = "";
  }
});

export async function showRightResults() {
  const part = document.querySelector("[data-right]");
  const places = part?.querySelectorAll("[data-result]") ?? [];
  if (!places.length) return;
  const results = await ask(part.dataset.right).catch((error) => error);
  for (const place of places) {
    place.textContent = results instanceof Error ? results.message : results[place.dataset.result];
  }
}

function start() {
  for (const box of document.querySelectorAll("[data-own-zone]")) {
    box.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
  // The end of a run must not put another submission under the pointer.
  const item = document.querySelector(".queue [aria-current]");
  if (item) history.replaceState(null, "", item.href);
  if ("busy" in main().dataset) follow();
  main().querySelector("[data-at-once]")?.requestSubmit();
  showRightResults();
  dispatchEvent(new Event("drawn"));
}
addEventListener("DOMContentLoaded", start);
