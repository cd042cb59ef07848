// rulec's command line, among the game's files, so that all that the manual shows can be tried here.

import { button, make } from "../../toolkit/bindings/page/dom.js";
import { downloadZip, stemOf } from "../game/exports.js";
import { Job, runLine } from "./job.js";
import { counted } from "./problems.js";

/**
 * Quotes hold words together, as in a shell.
 * @param {string} line
 */
export function wordsOf(line) {
  const words = line.replace(/[“”]/g, '"').match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const bare = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  return bare.slice(bare.findIndex((word) => word !== "$" && word !== "rulec") >>> 0);
}

export class Terminal {
  job = new Job();
  box = make("input", { "aria-label": "Command", autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  /** @type {string[]} */
  history = [];

  /**
   * @param {import("../game/game.js").Game} game
   * @param {(files: import("../game/game.js").Files) => void} addFiles
   */
  constructor(game, addFiles) {
    this.game = game;
    this.addFiles = addFiles;
    const form = make(
      "form",
      { class: "row" },
      make("code", {}, "rulec"),
      this.box,
      make("button", {}, "Run"),
      this.job.status.element,
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.run(this.box.value);
    });
    this.box.addEventListener("keydown", ({ key }) => {
      const step = Number(key === "ArrowDown") - Number(key === "ArrowUp");
      const from = this.history.indexOf(this.box.value);
      if (step) this.box.value = this.history[(from < 0 ? this.history.length : from) + step] ?? this.box.value;
    });
    this.element = make("div", { class: "terminal" }, form, this.job.result);
  }

  end() {
    this.job.end();
  }

  shown() {
    this.box.placeholder = `describe ${this.game.edition.main}`;
  }

  /** @param {string} line */
  run(line) {
    this.box.value = line.replace(/^\W*rulec\s+/, "") || this.box.placeholder;
    this.history = [...this.history.filter((old) => old !== this.box.value), this.box.value];
    const { edition } = this.game;
    this.job.run(edition, "Running…", async (task) => {
      const words = wordsOf(this.box.value);
      if (words.some((word) => word.startsWith("--ask")))
        throw new Error("A command cannot ask you here. Give --choices, or play under Odds.");
      const { status, output, written } = await runLine(task, words);
      const offers = make(
        "div",
        { class: "row" },
        `It wrote ${written.size === 1 ? [...written.keys()][0] : counted(written.size, "file")}.`,
        button("Add to the game", () => this.addFiles(written)),
        button("Download", () => downloadZip(`${stemOf(edition)}_output`, written)),
      );
      return [
        make(
          "pre",
          { class: status !== 0 && "wrapped" },
          output || (status ? "It failed." : "Done, with nothing to report."),
        ),
        written.size && offers,
      ];
    });
  }
}
