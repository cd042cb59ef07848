// A form for `rulec tune`: what may change, and to what end. What it finds can be kept as a setting.

import { button, dropDown, make, refill } from "../../toolkit/bindings/page/dom.js";
import { opponentsOf } from "../../toolkit/bindings/page/matchups.js";
import { measuresOf } from "../../toolkit/bindings/page/measures.js";
import { isNumeric, ownValues, titled } from "../../toolkit/bindings/page/values.js";
import { bytesOf, fileName, freePath, textOf } from "../game/game.js";
import { Job, runLine } from "./job.js";

/** @typedef {import("./live.js").Question} Question */
/** @typedef {"aim" | "examples" | "steps"} Purpose */

const STATE = ".state.json";
const FOUND = ".found.rules";

/** @type {[Purpose, string][]} */
const PURPOSES = [
  ["aim", "Figures for an aim"],
  ["steps", "What each step is worth"],
  ["examples", "Figures for the examples"],
];

/**
 * Each column of numbers in a roster, as `--vary` names it.
 * @param {Question} question
 */
function columnsOf({ description }) {
  const units = description.types.filter(({ kind }) => kind === "unit");
  return units.flatMap(({ name, fields = [] }) =>
    fields.filter(({ type }) => isNumeric(type)).map((field) => `${name}.${field.name}`),
  );
}

export class Tuning {
  job = new Job();
  form = make("form", { class: "panel", novalidate: true });
  element = make("div", { class: "rulec-table panel" }, this.form, this.job.warning, this.job.result);
  wanted = { purpose: "aim", goal: "", aim: "", cases: "all", method: "exact", effort: "5" };
  /** @type {{ figure: string, values: string }[]} */
  varied = [];

  /**
   * @param {import("./live.js").Live} live
   * @param {import("../game/game.js").Game} game
   */
  constructor(live, game) {
    this.live = live;
    this.game = game;
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      const question = live.question();
      if (question) this.tune(question);
    });
  }

  end() {
    this.job.end();
  }

  shown() {
    const question = this.live.question();
    if (!question)
      return void refill(this.form, make("p", { class: "hint" }, "Tuning needs rules that have no error."));
    this.job.compareWith(question.edition, question.desk);
    const { wanted } = this;
    const { schema, desk } = question;
    const measures = measuresOf(schema, desk.entry);
    const measure = measures.find(({ goal }) => goal === wanted.goal) ?? measures[0];
    wanted.goal = measure?.goal ?? "result";
    const columns = columnsOf(question);
    if (!this.varied.length) this.varied.push({ figure: columns[0] ?? "", values: "±2" });

    /** @type {(label: string, key: keyof typeof wanted, options: [string, string][]) => Node} */
    const choice = (label, key, options) => {
      /** @param {string} value */
      const change = (value) => {
        wanted[key] = value;
        this.shown();
        this.form.querySelector(/** @type {"select"} */ (`[name=${key}]`))?.focus();
      };
      return make("label", { class: "field" }, label, dropDown(options, wanted[key], change, { name: key }));
    };
    /** @type {<Key extends string>(label: string, record: Record<Key, string>, key: Key, more: Record<string, string>) => Node} */
    const box = (label, record, key, more) =>
      make(
        "label",
        { class: "field" },
        label,
        make("input", { value: record[key], oninput: ({ target }) => (record[key] = target.value), ...more }),
      );
    const isOfEntry = wanted.purpose !== "examples";
    const addFigure = () => {
      this.varied.push({ figure: "", values: "±2" });
      this.shown();
    };
    refill(
      this.form,
      make(
        "div",
        { class: "questions" },
        choice("Find", "purpose", PURPOSES),
        isOfEntry &&
          choice(
            `In ${titled(desk.entry.name)}, look at`,
            "goal",
            measures.map(({ goal, value, words }) => [goal, `${value === undefined ? "Average" : "Chance"}: ${words}`]),
          ),
        wanted.purpose === "aim" && box("Aim: a figure or a range", wanted, "aim", { placeholder: this.usualAim() }),
        isOfEntry &&
          opponentsOf(schema, desk.entry) &&
          choice("Over", "cases", [
            ["all", "Every match-up"],
            ["one", "The set-up under Odds"],
          ]),
      ),
      ...this.varied.map((each) =>
        make(
          "div",
          { class: "questions" },
          box("Vary this column or figure", each, "figure", { list: "columns", placeholder: "knights.cost" }),
          box("Over these values", each, "values", { placeholder: "±2, ±25% or 4..20" }),
        ),
      ),
      make("datalist", { id: "columns" }, ...columns.map((value) => make("option", { value }))),
      button("Vary another", addFigure, { class: "quiet" }),
      make(
        "div",
        { class: "questions" },
        choice("By", "method", [
          ["exact", "Exact odds"],
          ["2000", "2,000 trials a case"],
          ["20000", "20,000 trials a case"],
        ]),
        wanted.purpose !== "steps" &&
          choice("Search", "effort", [
            ["1", "Briefly"],
            ["5", "For a while"],
            ["60", "For minutes"],
          ]),
      ),
      make("div", { class: "tools" }, make("button", { class: "primary" }, "Tune"), this.job.status.element),
    );
  }

  usualAim() {
    return this.wanted.goal.includes("==") ? "50%" : "0";
  }

  /**
   * What follows the file's name on the command line, and the arguments that are not swept.
   * @param {Question} question
   */
  optionsFor({ schema, desk }) {
    const { purpose, goal, aim, cases, method, effort } = this.wanted;
    const varied = this.varied.filter(({ figure }) => figure.trim());
    const words = varied.map(({ figure, values }) => `--vary=${figure.trim()}${values.trim() && `=${values.trim()}`}`);
    if (method !== "exact") words.push("-n", method, "--seed=1");
    if (purpose !== "steps") words.push(`--effort=${effort}`, `--write=${FOUND}`);
    if (purpose === "examples") return { words, state: {} };
    // No chance is above 1, so such a figure is a percentage.
    const inPercent = goal.includes("==")
      ? aim.replace(/\d+(\.\d+)?%?/g, (figure) => (Number(figure) > 1 ? `${figure}%` : figure))
      : aim;
    if (purpose === "aim") words.push(`--aim=${inPercent.trim() || this.usualAim()}`);
    const sides = (cases === "all" && opponentsOf(schema, desk.entry)) || [];
    words.push(...sides.map(({ name, unit, isList }) => `--for=${name}=${isList ? "1 " : ""}${unit.name}`));
    // A default is left to the rules, since it may name a row whose figures are to vary.
    const given = desk.entry.parameters.filter((field) => !sides.some(({ name }) => name === field.name));
    const state = ownValues(given, desk.values);
    return { words: [desk.entry.name, `--of=${goal}`, `--state=${STATE}`, ...words], state };
  }

  /** @param {Question} question */
  tune(question) {
    const { edition, description, desk } = question;
    const { words, state } = this.optionsFor(question);
    this.job.desk = desk;
    this.job.run(edition, "Tuning…", async (task) => {
      const { output, written } = await runLine(
        task,
        ["tune", `./${edition.main}`, ...words],
        [[STATE, bytesOf(JSON.stringify(state))]],
      );
      const found = written.get(FOUND);
      return [
        make("pre", { class: "sheet wrapped" }, output),
        found && button("Try these figures, as a setting", () => this.keep(edition.main, description.name, found)),
      ];
    });
  }

  /**
   * The designer's own files stay as they are.
   * @param {string} main
   * @param {string} name The ruleset's.
   * @param {Uint8Array} found A file for `--with`.
   */
  keep(main, name, found) {
    const path = freePath(this.game.files, main.replace(/(\.rules)?$/i, "_tuned.rules"));
    const head = `# The game with figures that tuning found.\nruleset ${name}_tuned extends ${JSON.stringify(fileName(main))}\n`;
    this.game.change({ main: path, files: new Map([[path, bytesOf(head + textOf(found)?.replace(/^#.*\n/, ""))]]) });
  }
}
