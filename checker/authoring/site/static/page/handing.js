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
  const lacking = runner.panel.node.querySelector(".workbook-overview:not(.ready)");
  if (lacking) {
    lacking.scrollIntoView({ block: "end" });
    const text = tr("The list at the end of the notebook says what is missing.");
    const choices = [tr("Go back"), tr("Save the file anyway")];
    if ((await ask(tr("Your work is not complete"), text, ...choices)) !== 1) return;
  }
  const name = baseName(saver.path);
  const next = tr("{name} is in your downloads. This site sends nothing to anyone: now upload that file where your instructor has told you to.", { name });
  do saver.download();
  while ((await ask(tr("One step is left"), next, tr("Close"), tr("Save it again"))) === 1);
}
