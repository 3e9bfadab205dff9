// Handing in: the grader reads each answer from its cell's output, so every output must be fresh.

import { baseName } from "../store.js";
import { ask, notice } from "./elements.js";
import { tr } from "./site.js";

export async function handIn(runner, saver) {
  if (!runner.failed) {
    notice("handing", tr("Running every cell from the top, so that your answers are recorded…"));
    const finished = await runner.runAfresh().finally(() => notice("handing"));
    if (!finished) return;
  }
  // An assignment ends with an overview of its answers, unless version 0.1.0 released it.
  const find = (selector) => runner.panel.node.querySelector(selector);
  const lacking = find(".workbook-overview")
    ? find(".workbook-overview:not(.ready)")
    : find(".workbook-verdict:is(.unanswered, .invalid), .jp-OutputArea [data-mime-type$=stderr]");
  if (lacking) {
    lacking.scrollIntoView({ block: "end" });
    const text = tr("Your ID or an answer is missing, or cannot be marked. Go back, and the notebook shows which.");
    const choices = [tr("Go back"), tr("Save the file anyway")];
    if ((await ask(tr("Your work is not complete"), text, ...choices)) !== 1) return;
  }
  const name = baseName(saver.path);
  const next = tr("{name} is in your downloads. This site sends nothing to anyone: now upload that file where your instructor has told you to.", { name });
  do saver.download();
  while ((await ask(tr("One step is left"), next, tr("Close"), tr("Save it again"))) === 1);
}
