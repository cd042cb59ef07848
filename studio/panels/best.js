// Best play, for what the table is set up for: what it is worth, the options that never pay, and the charts.

import { percent } from "../../toolkit/bindings/page/charts.js";
import { button, dropDown, make, paged, refill } from "../../toolkit/bindings/page/dom.js";
import { likelyAim, measuresOf } from "../../toolkit/bindings/page/measures.js";
import { hasStatus, Task } from "../../toolkit/bindings/page/task.js";
import { rounded, titled, worded } from "../../toolkit/bindings/page/values.js";
import { rowsOf } from "../editor/cells.js";
import { Runner } from "../engine/runner.js";
import { download } from "../game/exports.js";
import { Job } from "./job.js";

/** @typedef {import("./live.js").Question} Question */
/** @typedef {import("../../toolkit/bindings/page/types.js").Message} Message */
/** @typedef {{ option: string, prompt: string, by?: string }} Remark */

const MEMORY = 1 << 30;
const GAMES_TO_FIND_SIDES = 5;
const ESTIMATE_TRIALS = 200;
const CHART_ROWS = 15;
const YES_OR_NO = new Map([
  ["true", "yes"],
  ["false", "no"],
]);

/**
 * The rules do not list who chooses, so a few games are played to see.
 * @param {Task} task
 * @param {Question} question
 */
async function sidesThatChoose(task, { desk }) {
  /** @type {Set<string>} */
  const sides = new Set();
  for (let seed = 1; seed <= GAMES_TO_FIND_SIDES; seed++) {
    const { watch } = await task.ask(
      { command: "run", name: desk.entry.name, arguments: desk.values, seed, watch: true },
      2,
    );
    for (const { by } of watch.answers) if (by) sides.add(by);
  }
  return [...sides];
}

/** @param {{ prompt: string, by?: string }} choice */
function choiceName({ prompt, by }) {
  return `${by ? `${titled(by)}: ` : ""}${prompt}`;
}

/** @param {{ prompt: string, by?: string, csv: string }} chart */
function chartView(chart) {
  const [head, ...rows] = rowsOf(chart.csv, ",").map((cells) => cells.map(({ value }) => value));
  const body = make("tbody");
  const more = paged(body, rows, (row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell))), CHART_ROWS);
  const table = make(
    "table",
    {},
    make("thead", {}, make("tr", {}, ...head.map((name) => make("th", {}, titled(name))))),
    body,
  );
  const save = button("Save as CSV", () => download("best_play.csv", chart.csv), { class: "quiet" });
  const heading = make("div", { class: "heading" }, make("h3", {}, choiceName(chart)), save);
  return make("section", { class: "sheet panel figures" }, heading, make("div", { class: "scroller" }, table), more);
}

/**
 * @param {Message} best As `serve` gives it.
 * @param {(figure: number) => string} worth
 * @param {string} basis
 */
function reportOf({ value, defaults, never = [], always = [], charts = [] }, worth, basis) {
  /** @type {(remarks: Remark[], name: string, words: string) => Node | false} */
  function listed(remarks, name, words) {
    const own = remarks.filter(
      (each) => choiceName(each) === name && !(YES_OR_NO.has(each.option) && remarks === never),
    );
    const options = own.map(({ option }) => YES_OR_NO.get(option) ?? worded(option));
    return options.length > 0 && make("p", { class: "doc" }, `${words}: ${options.join("; ")}.`);
  }
  const remarks = [...new Set([...always, ...never].map(choiceName))].map((name) =>
    make("li", {}, name, listed(always, name, "Taken whenever it is offered"), listed(never, name, "Never taken")),
  );
  const summary = make(
    "section",
    { class: "sheet panel" },
    make("h3", {}, `Best play: ${worth(value)}`),
    make("p", {}, defaults !== undefined && `As the rules suggest: ${worth(defaults)}.`),
    make("ul", {}, ...remarks),
    make("p", { class: "basis" }, basis),
  );
  return [summary, ...charts.map(chartView)];
}

export class BestPlay {
  job = new Job();
  scout = new Runner();
  scouting = new Task(this.scout);
  form = make("div", { class: "panel" });
  element = make("div", { class: "rulec-table panel" }, this.form, this.job.warning, this.job.result);
  /** `goal` is as `--best` takes it. */
  wanted = { goal: "", as: "", against: "" };

  /** @param {import("./live.js").Live} live */
  constructor(live) {
    this.live = live;
  }

  end() {
    this.job.end();
    this.scout.cancel();
  }

  async shown() {
    const question = this.live.question();
    this.scouting.end();
    if (!question?.desk.entry.chooses || !measuresOf(question.schema, question.desk.entry).length) {
      const words = "Best play needs a resolver that makes a choice, and a result to play for. Pick one under Odds.";
      return void refill(this.form, make("p", { class: "hint" }, words));
    }
    this.job.compareWith(question.edition, question.desk);
    this.scout.edition = question.edition;
    this.scouting = new Task(this.scout);
    const sides = await sidesThatChoose(this.scouting, question).catch((error) =>
      hasStatus(error, "cancelled") ? null : [],
    );
    if (sides) this.showForm(question, sides);
  }

  /**
   * @param {Question} question
   * @param {string[]} sides
   */
  showForm(question, sides) {
    const { wanted } = this;
    const measures = measuresOf(question.schema, question.desk.entry);
    /** @type {[string, string][]} */
    const goals = measures.flatMap(({ goal, value, words }) =>
      value === undefined
        ? [
            [goal, `Most: ${words}`],
            [`-${goal}`, `Least: ${words}`],
          ]
        : [[goal, words]],
    );
    if (!sides.includes(wanted.as)) wanted.as = sides[0] ?? "";
    if (!goals.some(([goal]) => goal === wanted.goal)) wanted.goal = likelyAim(measures, wanted.as) || goals[0][0];
    const rivals = sides.filter((side) => side !== wanted.as);
    if (!rivals.includes(wanted.against)) wanted.against = "";
    /** @type {(label: string, key: keyof typeof wanted, options: [string, string][]) => Node} */
    const field = (label, key, options) =>
      make(
        "label",
        { class: "field" },
        label,
        dropDown(options, wanted[key], (value) => {
          wanted[key] = value;
          if (key !== "as") return;
          wanted.goal = "";
          this.showForm(question, sides);
        }),
      );
    /** @type {(side: string) => [string, string]} */
    const rival = (side) => [side, `${titled(side)} at its best`];
    refill(
      this.form,
      make("p", { class: "doc" }, `For ${titled(question.desk.entry.name)}, as it is set up under Odds.`),
      make(
        "div",
        { class: "questions" },
        sides.length > 0 &&
          field(
            "Side",
            "as",
            sides.map((side) => [side, titled(side)]),
          ),
        field("Plays for", "goal", goals),
        rivals.length > 0 && field("Against", "against", [["", "What the rules suggest"], ...rivals.map(rival)]),
      ),
      make(
        "div",
        { class: "tools" },
        button("Find the best play", () => this.solve(question), { class: "primary" }),
        this.job.status.element,
      ),
    );
  }

  /** @param {Question} question */
  solve({ edition, desk }) {
    const { goal, as, against } = this.wanted;
    const sides = { as: as || undefined, against: against || undefined };
    const request = { name: desk.entry.name, arguments: desk.values, best: goal, of: [goal], ...sides, mean: true };
    /** @type {(figure: number) => string} */
    const worth = (figure) =>
      goal.includes("==") ? percent(figure) : rounded(goal.startsWith("-") ? -figure : figure);
    this.job.desk = desk;
    this.job.run(edition, "Solving…", async (task) => {
      const exact = await task.attempt({ ...request, command: "odds", chart: true, memory_limit: MEMORY }, Infinity);
      if (exact)
        return reportOf(exact.best, worth, "Exact. A margin is the least by which the option beats the next best.");
      this.job.status.say("It is too large to solve. Playing it with a look ahead…", true);
      const { best } = await task.ask({
        ...request,
        command: "sim",
        trials: ESTIMATE_TRIALS,
        seed: 1,
        memory_limit: 1,
      });
      return reportOf(
        best,
        worth,
        `An estimate, from ${ESTIMATE_TRIALS} games with a look ahead. True best play may do better.`,
      );
    });
  }
}
