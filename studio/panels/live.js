// The players' table beside the text, on the last rules that had no errors. Under its odds is the match-up map.

import { button, make, refill } from "../../toolkit/bindings/page/dom.js";
import { faultNotice } from "../../toolkit/bindings/page/faults.js";
import { readLink, writeLink } from "../../toolkit/bindings/page/link.js";
import { opponentsOf, showMatchups } from "../../toolkit/bindings/page/matchups.js";
import { mountTable } from "../../toolkit/bindings/page/table.js";
import { hasStatus, Task } from "../../toolkit/bindings/page/task.js";
import { ownValues, Schema, worded } from "../../toolkit/bindings/page/values.js";
import { RunnerWithHindsight } from "../engine/hindsight.js";
import { baseOf } from "../game/game.js";
import { Status } from "./status.js";
import { remakeSteadily } from "./steady.js";

/** @typedef {import("./problems.js").SoundRules} SoundRules */
/** @typedef {import("../../toolkit/bindings/page/types.js").Desk} Desk */
/** @typedef {SoundRules & { schema: Schema, desk: Desk }} Question What the table is set up for. */

export class Live {
  /** @type {SoundRules | null} */
  rules = null;
  /** @type {SoundRules | null} Those on the table, which are brought up to date only while it can be seen. */
  mounted = null;
  /** @type {ReturnType<typeof mountTable> | null} */
  table = null;
  link = "?$view=odds";
  tellTable = () => {};
  /** @type {Partial<Desk>} */
  mapSettings = {};

  tableRunner = new RunnerWithHindsight();
  mapRunner = new RunnerWithHindsight();
  mapTask = new Task(this.mapRunner);
  mapStatus = new Status(() => {
    this.mapTask.end();
    this.mapStatus.say("Stopped.");
  });

  /** It stands over every tool. */
  caution = make("p", { class: "behind", hidden: true });
  basis = make("div", { class: "row hint" });
  tableHolder = make("div", { class: "steady" });
  mapHolder = make("div", { class: "steady" });
  mapSection = make(
    "section",
    { class: "rulec-table map", hidden: true },
    make("div", { class: "heading" }, make("h3", {}, "Match-ups"), this.mapStatus.element),
    this.mapHolder,
  );
  element = make("div", { class: "live" }, this.basis, this.tableHolder, this.mapSection);

  end() {
    this.table?.unmount();
    this.mapTask.end();
    this.tableRunner.cancel();
    this.mapRunner.cancel();
  }

  /** @param {SoundRules | null} rules Null if the newest have errors. */
  take(rules) {
    this.caution.hidden = Boolean(rules);
    this.caution.textContent = this.rules
      ? "The rules have an error. This is how they last stood."
      : "The odds will be here once the rules have no error.";
    this.rules = rules ?? this.rules;
  }

  /** @returns {Question | null} */
  question() {
    if (!this.rules?.description.entries.length) return null;
    const schema = new Schema(this.rules.description);
    return { ...this.rules, schema, desk: readLink(schema, this.link).desk };
  }

  shown() {
    if (!this.rules || this.rules === this.mounted) return;
    const { edition, description } = (this.mounted = this.rules);
    for (const runner of [this.tableRunner, this.mapRunner]) runner.turnTo(edition, description);
    /** @type {import("../../toolkit/bindings/page/types.js").Address} */
    const address = {
      read: () => this.link,
      write: (link) => {
        this.link = link;
        this.showBasis();
        this.showMap();
      },
      listen: (changed) => (this.tellTable = changed),
    };
    const remake = () => {
      if (this.table) this.table.remount(description);
      else this.table = mountTable(this.tableHolder, { engine: this.tableRunner, description, address });
    };
    remakeSteadily(this.tableHolder, remake, () => !this.tableHolder.firstElementChild?.querySelector(".stale"));
    this.showBasis();
    this.showMap();
  }

  /** Says what stands between the text and the odds, and so may hide an edit. */
  showBasis() {
    const { edition, desk } = this.question() ?? {};
    const base = edition && baseOf(edition);
    const overridden = desk?.entry.parameters.filter((field) => "default" in field) ?? [];
    const names = Object.keys(ownValues(overridden, desk?.values ?? {}));
    const reset = () =>
      desk &&
      this.go(desk, {
        values: { ...desk.values, ...Object.fromEntries(overridden.map((field) => [field.name, field.default])) },
      });
    refill(
      this.basis,
      base && `This is the setting ${edition.main}, whose figures stand over those of ${base}. `,
      names.length && `The set-up has its own ${names.map(worded).join(", ")}.`,
      names.length && button("Use the rules' defaults", reset),
    );
  }

  showMap() {
    this.mapTask.end();
    const { schema, desk } = this.question() ?? {};
    this.mapSection.hidden = !schema || desk?.view !== "odds" || !opponentsOf(schema, desk.entry);
    if (!schema || !desk || this.mapSection.hidden) return void refill(this.mapHolder);
    const task = (this.mapTask = new Task(this.mapRunner));
    const view = make("div", { class: "stage" });
    /** @type {import("../../toolkit/bindings/page/types.js").Stage} */
    const stage = {
      schema,
      desk: { ...desk, ...this.mapSettings },
      task,
      show: (...children) => refill(view, ...children),
      say: (words, isBusy) => task.isOver || this.mapStatus.say(words, isBusy),
      go: (change) => this.go(desk, change),
      record() {},
      attend: (work) =>
        work.catch((error) => {
          if (!hasStatus(error, "cancelled")) refill(view, faultNotice(error));
          stage.say("");
        }),
    };
    const remake = () => {
      refill(this.mapHolder, view);
      stage.attend(showMatchups(stage));
    };
    remakeSteadily(this.mapHolder, remake, () => this.mapStatus.element.ariaBusy !== "true");
  }

  /**
   * A cell of the map opens on the table. Any other change is the map's own.
   * @param {Desk} desk
   * @param {Partial<Desk>} change
   */
  go(desk, change) {
    if (!change.values) {
      Object.assign(this.mapSettings, change);
      return this.showMap();
    }
    this.link = writeLink({ ...desk, ...change });
    this.tellTable();
    this.showBasis();
    if (change.view === undefined) this.showMap();
    this.tableHolder.scrollIntoView({ block: "nearest" });
  }
}
