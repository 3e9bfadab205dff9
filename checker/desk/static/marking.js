// Marking by question. Keys are queued and run in order, so fast typing marks the right answers.

import { ask, isFaultShown, post, say, showRightResults } from "./desk.js";

const $ = (id) => document.getElementById(id);
const items = () => [...document.querySelectorAll("[data-item]")];
let state = {}, savedRemark = "", queue = Promise.resolve(), waiting = 0, typing;

function enqueue(step) {
  waiting += 1;
  queue = queue.then(async () => {
    // After a fault nothing more is done until it has been seen and closed.
    if (!isFaultShown() && $("answer")) await step().catch(complain);
    waiting -= 1;
  });
}

async function complain(error) {
  const unsent = isRemarkChanged() && error.status === 409 ? $("remark").value : "";
  say([error.message, unsent && `${$("answer").dataset.unsent} ${unsent}`].filter(Boolean).join("\n"), { fault: true });
  if (error.status === 409) await load("").catch(() => {});
  else show(state);
}

function show(next) {
  state = next;
  if (!state.student) return;
  for (const item of items()) item.ariaPressed = state.ticks.includes(item.dataset.item);
  $("points").value = state.points;
}

function count(marked, total = $("marked").max) {
  Object.assign($("marked"), { max: total, value: marked });
  $("count").textContent = `${marked} / ${total}`;
}

async function load(move, student = state.student ?? "") {
  const next = await ask(`${$("answer").dataset.address}?${new URLSearchParams({ student, move })}`);
  $("answer").innerHTML = next.html; // Rendered by the desk, with all of the student's text escaped.
  savedRemark = $("remark")?.value ?? "";
  history.replaceState(null, "", next.student ? `#${encodeURIComponent(next.student)}` : location.pathname);
  count(next.marked, next.total);
  show(next);
  showRightResults();
  if ($("answer").getBoundingClientRect().top < 0) $("answer").scrollIntoView();
}

const isRemarkChanged = () => Boolean($("remark")) && $("remark").value !== savedRemark;

async function save(by, more = []) {
  if (!state.student) return;
  const { student, seen, rubric, pending } = state, remark = $("remark").value;
  $("saved").textContent = "…";
  try {
    const fields = Object.entries({ student, seen, rubric, remark, by });
    show(await post($("answer").dataset.address, [...fields, ...more]));
  } finally {
    $("saved").textContent = "";
  }
  savedRemark = remark;
  $("saved").textContent = $("saved").dataset.saved;
  count($("marked").value + pending - state.pending);
}

const saveRemark = async () => isRemarkChanged() && save("remark");
const tick = (choose) => enqueue(() => save("ticks", items().filter(choose).map((item) => ["tick", item.dataset.item])));
const tickAll = (yes) => tick((item) => yes && item.dataset.points > 0);

function toggle(place) {
  enqueue(async () => {
    const chosen = items().filter((item, at) => state.ticks.includes(item.dataset.item) !== (at === place));
    if (items()[place]) await save("ticks", chosen.map((item) => ["tick", item.dataset.item]));
  });
}

function move(where) {
  enqueue(async () => {
    await saveRemark();
    const onward = where === "unmarked" && $("answer").querySelector(".onward");
    if (onward) onward.click();
    else await load(where);
  });
}

addEventListener("keydown", (event) => {
  if (!$("answer") || event.isComposing || event.keyCode === 229 || event.altKey) return;
  const { target, key, code } = event, isChord = event.ctrlKey || event.metaKey;
  if (target.id === "remark" || target.id === "points") {
    const isDone = key === "Enter" && !event.shiftKey;
    if (isDone || key === "Escape") target.blur();
    if (!isDone) return;
    move("unmarked");
  } else if (isChord || event.repeat || target.matches("textarea, select, input:not([type=checkbox])")) {
    return;
  } else if (/^(Digit|Numpad)\d$/.test(code)) {
    // By the key's place, so that it works on any layout and with a Japanese input method on.
    if (code.endsWith("0")) tickAll(false);
    else toggle(code.at(-1) - 1);
  } else if (key === "Enter" && !target.matches("a, button, summary")) move("unmarked");
  else if (key === "ArrowRight") move("next");
  else if (key === "ArrowLeft") move("previous");
  else if (key.toLowerCase() === "a") tickAll(true);
  else if (key.toLowerCase() === "c") $("remark")?.focus();
  else return;
  event.preventDefault();
});

addEventListener("click", (event) => {
  const button = event.target.closest("#answer button");
  if (!button) return;
  if (event.detail) button.blur(); // After a click of the mouse, Enter still means "next".
  const data = button.dataset;
  if (data.item) toggle(items().indexOf(button));
  else if (data.all) tickAll(data.all === "yes");
  else if (data.move) move(data.move);
  else {
    const lines = $("remark").value.split("\n").filter(Boolean), line = button.textContent;
    $("remark").value = (lines.includes(line) ? lines.filter((each) => each !== line) : [...lines, line]).join("\n");
    enqueue(saveRemark);
  }
});

addEventListener("input", ({ target }) => {
  if (target.id !== "remark") return;
  clearTimeout(typing);
  typing = setTimeout(() => enqueue(saveRemark), 1000);
});

function hideNames(hidden) {
  $("anonymous").checked = hidden;
  $("answer").classList.toggle("anonymous", hidden);
  document.cookie = `workbook-desk-anonymous=${hidden}; path=/; max-age=31536000; samesite=strict`;
}

addEventListener("change", ({ target }) => {
  const typed = target.value;
  if (target.id === "points") enqueue(() => save("points", [["points", typed]]));
  if (target.id === "remark") enqueue(saveRemark);
  if (target.id === "anonymous") hideNames(target.checked);
});

addEventListener("beforeunload", (event) => {
  if (waiting || isRemarkChanged()) event.preventDefault();
});

addEventListener("drawn", () => {
  if (!$("answer")) return;
  // A cookie, unlike local storage, outlasts the desk's port.
  hideNames(document.cookie.includes("workbook-desk-anonymous=true"));
  queue = queue.then(() => load("", decodeURIComponent(location.hash.slice(1))).catch(complain));
});
