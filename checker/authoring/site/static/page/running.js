// Running cells, and what Python is doing.

import { ask, button, notice } from "./elements.js";
import { siteHasChanged, tr } from "./site.js";

export class Runner {
  failed = false;
  #kernel = { state: "starting" };
  #used = false;
  #restarts = 0;

  constructor(channel, onState) {
    this.onState = onState;
    new BroadcastChannel(channel).onmessage = ({ data }) => this.#hear(data);
    this.#show();
  }

  attach(app, panel, saver) {
    Object.assign(this, { app, panel, saver });
    panel.sessionContext.statusChanged.connect(() => this.#show());
    panel.sessionContext.iopubMessage.connect((_, message) => {
      this.#used ||= message.header.msg_type === "execute_input";
    });
  }

  run(command) {
    return this.app.commands.execute(`notebook:${command}`);
  }

  /** Resolves to false if the page must first be loaded again. */
  async restart() {
    if (await siteHasChanged()) {
      // The files that this page would start Python from may be gone.
      const text = tr("Your work is safe. The page will load again; then press the button once more.");
      await ask(tr("The site has been updated"), text, tr("OK"));
      await this.saver.flush();
      location.reload();
      return false;
    }
    this.#restarts++;
    this.#used = false;
    this.#hear({ state: "starting" });
    await this.panel.sessionContext.ready;
    await this.panel.sessionContext.restartKernel();
    return true;
  }

  /**
   * Run the first `count` cells. One that fails does not stop the rest, as it may be an exercise
   * that the student has left. Resolves to false if a restart cut the run short.
   */
  async runFirst(count) {
    const [notebook, restarts] = [this.panel.content, this.#restarts];
    await this.panel.sessionContext.ready;
    for (const cell of notebook.widgets.slice(0, count)) {
      if (cell.isDisposed || cell.model.type !== "code") continue;
      notebook.deselectAll();
      notebook.activeCellIndex = notebook.widgets.indexOf(cell);
      await this.run("run-cell").catch(console.warn);
      if (restarts !== this.#restarts) return false;
    }
    return true;
  }

  async runAfresh() {
    if (this.#used && !(await this.restart())) return false;
    return this.runFirst(this.panel.content.widgets.length);
  }

  async runToHere() {
    const cell = this.panel.content.activeCell;
    await this.runFirst(this.panel.content.activeCellIndex + 1);
    this.select(cell);
  }

  select(cell) {
    this.panel.content.activeCellIndex = this.panel.content.widgets.indexOf(cell);
    cell.node.scrollIntoView({ block: "center" });
  }

  #hear({ state, detail }) {
    if (state === "unsaved") {
      return notice("files", tr("Your progress and files could not be stored in this browser: {detail}", { detail }));
    }
    this.#kernel = { state, detail };
    this.failed = state === "failed";
    const text = this.failed && tr("Python could not start. Check your connection and try again. ({detail})", { detail });
    notice("failed", text, button(tr("Try again"), () => location.reload()));
    this.#show();
  }

  #show() {
    const { state, detail } = this.#kernel;
    const busy = this.panel?.sessionContext.session?.kernel?.status === "busy";
    const texts = {
      starting: tr("Starting Python…"),
      fetching: tr("Fetching {name}…", { name: detail }),
      failed: tr("Python has stopped"),
      ready: busy ? tr("Running…") : tr("Python is ready"),
    };
    this.onState(state === "ready" && busy ? "busy" : state, texts[state]);
  }
}
