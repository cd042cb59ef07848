// One game, open: its files and editor on the left, and on the right what they come to.

import { dropDown, make, refill } from "../toolkit/bindings/page/dom.js";
import { Editors } from "./editor/editors.js";
import { FileList } from "./editor/files.js";
import { rulesets } from "./game/game.js";
import { Aids } from "./panels/aids.js";
import { BestPlay } from "./panels/best.js";
import { Live } from "./panels/live.js";
import { Problems } from "./panels/problems.js";
import { Tabs } from "./panels/tabs.js";
import { Terminal } from "./panels/terminal.js";
import { Tuning } from "./panels/tuning.js";

/** A pause in typing that is this long brings everything up to date. */
const TYPING_MILLISECONDS = 40;

export class Workbench {
  timer = 0;
  pathLabel = make("span", { class: "path" });
  rulesetMenu = make("label", { class: "row" });
  live = new Live();

  /**
   * @param {import("./game/game.js").Game} game
   * @param {{ notices: import("./notices.js").Notices, manual: import("./panels/manual.js").Manual, pickFiles(): void }} studio
   */
  constructor(game, { notices, manual, pickFiles }) {
    this.game = game;
    this.notices = notices;
    this.editors = new Editors(game, notices, () => {
      this.pathLabel.textContent = this.editors.path;
      this.files.refresh();
    });
    this.files = new FileList(game, this.editors, notices, pickFiles);
    this.problems = new Problems({
      checked: (rules) => {
        this.live.take(rules);
        this.tools.refresh();
      },
      found: (diagnostics) => {
        this.files.mark(diagnostics);
        this.editors.mark(diagnostics);
      },
      goTo: (place) => game.files.has(place.path) && this.editors.goTo(place),
    });
    this.terminal = new Terminal(game, (files) => notices.attempt(() => this.addFiles(files)));
    const panels = {
      Odds: this.live,
      "Best play": new BestPlay(this.live),
      Tuning: new Tuning(this.live, game),
      "Player aids": new Aids(this.live),
    };
    this.parts = [this.editors, this.problems, this.terminal, ...Object.values(panels)];
    this.tools = new Tabs("Tools", { ...panels, Manual: manual });
    this.dock = new Tabs("Under the editor", { Problems: this.problems, Command: this.terminal });
    this.tools.element.prepend(this.live.caution);
    this.dock.bar.append(this.problems.status.element, this.problems.verdict);

    const toolbar = make("div", { class: "toolbar" }, this.pathLabel, this.editors.tools);
    const writing = make("div", { class: "writing" }, toolbar, this.editors.element, this.dock.element);
    this.element = make("main", { class: "workbench" }, this.files.element, writing, this.tools.element);
    game.listen(() => {
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => this.follow(), TYPING_MILLISECONDS);
    });
  }

  /** @param {string} tool */
  start(tool) {
    this.tools.show(tool);
    this.dock.show("Problems");
    this.follow();
    this.editors.language.start();
    this.editors.show(this.game.edition.main || [...this.game.files.keys()][0] || "");
  }

  end() {
    clearTimeout(this.timer);
    for (const part of this.parts) part.end();
  }

  follow() {
    const { edition } = this.game;
    this.problems.check(edition);
    if (this.editors.language.client.connected) this.editors.language.client.sync();
    const playable = rulesets(edition.files);
    const menu = dropDown(
      playable.map(({ path }) => [path, path.replace(/\.rules$/i, "")]),
      edition.main,
      (main) => this.game.change({ main }),
    );
    refill(this.rulesetMenu, "Ruleset", menu).hidden = playable.length < 2;
  }

  /** @param {import("./game/game.js").Files} files They replace any of the same names, which can be undone. */
  addFiles(files) {
    const undoing = this.game.change({ files });
    const changed = [...(undoing.files ?? [])];
    if (!changed.length) return this.notices.say("There is nothing new in that for this game.");
    const words = changed.slice(0, 5).map(([path, old]) => `${path} is ${old ? "replaced" : "added"}`);
    const rest = changed.length - words.length;
    this.notices.offerUndo(`${words.join("; ")}${rest ? `; and ${rest} more` : ""}.`, this.game, undoing);
    this.editors.show(changed[0][0]);
  }
}
