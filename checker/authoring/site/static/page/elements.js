// The few things that the page is made of. Text is never read as HTML.

import { tr } from "./site.js";

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label, action, className = "") {
  const onclick = () => Promise.resolve().then(action).catch(showFailure);
  return element("button", { type: "button", className, onclick }, label);
}

/** A line under the bar, which replaces any of the same name. With no text, that one goes. */
export function notice(name, text, ...buttons) {
  document.querySelector(`#workbook-notices > .${name}`)?.remove();
  if (!text) return;
  const line = element("div", { className: name }, element("p", {}, text), ...buttons);
  line.setAttribute("role", "status");
  document.getElementById("workbook-notices").append(line);
}

export function dialog(title, ...content) {
  const shown = element("dialog", { className: "workbook" }, element("h2", {}, title), ...content);
  shown.onclose = () => shown.remove();
  shown.dataset.lmSuppressShortcuts = ""; // Or typing here would edit the notebook behind.
  document.body.append(shown);
  shown.showModal();
  return shown;
}

export const row = (...buttons) => element("div", { className: "row" }, ...buttons);

/** Resolves to the index of the choice that is pressed, or to -1 if none is. */
export function ask(title, text, ...choices) {
  return new Promise((resolve) => {
    const buttons = choices.map((label, i) => button(label, () => shown.close(`${i}`)));
    const shown = dialog(title, element("p", {}, text), row(...buttons));
    shown.addEventListener("close", () => resolve(Number(shown.returnValue || -1)));
  });
}

export function showFailure(error) {
  console.error(error);
  return ask(tr("That did not work"), error.message ?? String(error), tr("Close"));
}

export function download(name, content) {
  // A type that no browser knows better than to save under the name given.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** A button that asks for files, and gives `use` each one's name and bytes. */
export function fileButton(label, use) {
  const input = element("input", { type: "file", multiple: true, hidden: true });
  input.onchange = async () => {
    try {
      for (const file of [...input.files]) await use(file.name, new Uint8Array(await file.arrayBuffer()));
    } catch (error) {
      showFailure(error);
    }
    input.value = "";
  };
  return element("span", {}, button(label, () => input.click()), input);
}
