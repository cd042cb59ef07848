// The odds of a desk: exact if that is quick, and else from ever larger simulations.

import { chart } from "./charts.js";
import { button, foldout, make, tickList } from "./dom.js";
import { partTitle } from "./measures.js";
import { amountOf, captionOf, isNumeric, outcomeFields, worded } from "./values.js";

/** @typedef {import("./types.js").Stage} Stage */
/** @typedef {import("./types.js").Message} Message */
/** @typedef {import("./values.js").Type} Type */
/** @typedef {import("../javascript/common.js").Summary} Summary */

/** Little enough for a phone. */
export const ODDS_MEMORY = 400 << 20;
const EXACT_SECONDS = 3;
const LONGER_SECONDS = 60;
/** A simulation that takes this long is not followed by a larger one. */
const SIM_MILLISECONDS = 1000;
const TRIALS = [100, 400, 1500, 5000, 20000, 80000, 250000, 1000000];
const MOST_ARMY_CHARTS = 2;

/**
 * What is charted unless the player says otherwise. Each further part makes exact odds harder.
 * @param {{ path: string, type: Type }[]} parts
 */
function usualParts(parts) {
  const simple = parts.filter(({ path, type }) => path === "result" || !["list", "per"].includes(type.kind));
  const plain = simple.filter(({ path }) => path.startsWith("result.") || !path.includes("."));
  const armies = parts.filter(({ type }) => type.item?.kind === "unit");
  const hasResult = plain.some(({ path }) => path.split(".")[0] === "result");
  const usual = hasResult ? plain : armies.length ? armies : [simple, parts].find((some) => some.length);
  return (usual || []).map(({ path }) => path);
}

/**
 * The spread of some figure of each value.
 * @param {string} field
 * @param {Summary["values"]} chances
 * @param {(value: any) => number} figure
 * @returns {Summary}
 */
function spreadOf(field, chances, figure) {
  /** @type {Map<number, number>} */
  const sums = new Map();
  for (const { value, probability } of chances) sums.set(figure(value), (sums.get(figure(value)) || 0) + probability);
  const values = [...sums].sort(([a], [b]) => a - b).map(([value, probability]) => ({ value, probability }));
  return { field, values, mean: values.reduce((sum, { value, probability }) => sum + value * probability, 0) };
}

/**
 * A whole army is no use as the label of a bar. It is charted by its size, and by the totals that vary in it.
 * @param {import("./values.js").Whole} item
 * @param {Summary} summary
 */
function armySpreads(item, { field, values }) {
  const totals = item.fields
    .filter(({ type }) => type.kind === "bool" || (isNumeric(type) && (type.clamps || type.low !== 1)))
    .map(({ name, type }) => {
      /** @type {(army: Message[]) => number} */
      const total = (army) =>
        Math.round(
          army.reduce((sum, unit) => sum + (type.kind === "bool" ? Number(unit[name]) : amountOf(unit[name])), 0),
        );
      return {
        type,
        spread: spreadOf(`${field}: ${type.kind === "bool" ? "how many" : "total"} ${worded(name)}`, values, total),
      };
    })
    .filter(({ spread }) => spread.values.length > 1);
  const size = spreadOf(`${field}: how many are left`, values, (army) => army.length);
  // In an army that shrinks every total varies, but only a track says anything new.
  if (size.values.length > 1)
    return [size, ...totals.filter(({ type }) => type.clamps).map(({ spread }) => spread)].slice(0, MOST_ARMY_CHARTS);
  return totals.length ? totals.slice(0, MOST_ARMY_CHARTS).map(({ spread }) => spread) : [size];
}

/**
 * @param {import("./values.js").Schema} schema
 * @param {{ path: string, type: Type }[]} parts
 * @param {Summary[]} summary
 */
function chartsOf(schema, parts, summary) {
  const all = summary.flatMap((part) => {
    const type = parts.find(({ path }) => path === part.field)?.type || { kind: "", name: "" };
    const named = { ...part, field: partTitle(part.field) };
    const item = type.kind === "list" && type.item && schema.whole(type.item);
    if (!item || !item.fields || item.kind === "set") return [{ spread: named, type }];
    return armySpreads(item, named).map((spread) => ({ spread, type: { kind: "int", name: "" } }));
  });
  const varying = all.filter(({ spread }) => spread.values.length > 1);
  const charts = (varying.length ? varying : all).map(({ spread, type }) =>
    chart(spread, (value) => schema.brief(type, value)),
  );
  return make("div", { class: "charts" }, ...charts);
}

/**
 * Says what the odds are of, for when the set-up is folded away.
 * @param {Stage} stage
 */
function setupLine({ schema, desk: { entry, values } }) {
  const shown = entry.parameters.filter(({ type }) => !["map", "edges"].includes(type.kind));
  const words = shown.map((field) => `${captionOf(field).label}: ${schema.brief(field.type, values[field.name])}`);
  return make("p", { class: "doc set-up-line" }, words.join(" · "));
}

/** @param {number} trials */
export function marginOf(trials) {
  return (98 / Math.sqrt(trials)).toPrecision(2); // The widest that a 95% interval can be, in points.
}

/** @param {Stage} stage */
export async function showOdds(stage) {
  const { schema, task, desk } = stage;
  const parts = outcomeFields(desk.entry).flatMap((field) => schema.parts(field.name, field.type));
  const of = desk.charted?.length ? desk.charted : usualParts(parts);
  const question = { name: desk.entry.name, arguments: desk.values, of };
  const chooser = foldout(
    "What to chart",
    () =>
      tickList(
        parts.map(({ path }) => [path, partTitle(path)]),
        of,
        (charted) => stage.go({ charted }),
      ),
    document.activeElement?.closest(".stage .chips") instanceof Element,
  );
  /** @type {(answer: Message, ...notice: import("./dom.js").Child[]) => void} */
  const show = ({ summary }, ...notice) =>
    stage.show(
      setupLine(stage),
      chartsOf(schema, parts, summary),
      make("p", { class: "basis" }, ...notice),
      parts.length > 1 && chooser,
    );
  const byRules = desk.entry.chooses ? " Each choice is made as the rules suggest." : "";

  /** @param {number} seconds */
  async function solve(seconds) {
    stage.say("Working out the exact odds…", true);
    const exact = await task.attempt({ ...question, command: "odds", memory_limit: ODDS_MEMORY }, seconds);
    if (exact) show(exact, make("b", {}, "Exact odds."), byRules);
    stage.say("");
    return exact;
  }

  /**
   * @param {Message} answer
   * @param {import("./dom.js").Child} more
   */
  function showSimulated(answer, more) {
    const words = ` It was played ${answer.trials.toLocaleString("en")} times, so each percentage is likely to be within ${marginOf(answer.trials)} points.`;
    show(answer, make("b", {}, "Simulated."), words, byRules, " ", more);
  }

  /** @param {Message} answer It stays on the screen meanwhile. */
  async function tryLonger(answer) {
    showSimulated(answer, null);
    if (await solve(LONGER_SECONDS)) return;
    showSimulated(answer, make("b", { role: "status" }, "The exact odds proved too large to work out here."));
  }

  if (await solve(EXACT_SECONDS)) return;
  for (const trials of TRIALS) {
    stage.say("Simulating…", true);
    // One seed, so that a link shows what its sender saw, as nearly as the two machines' speeds allow.
    const answer = await task.ask({ ...question, command: "sim", trials, seed: 1 });
    const isLast = trials === TRIALS[TRIALS.length - 1] || task.milliseconds > SIM_MILLISECONDS;
    showSimulated(
      answer,
      isLast && button("Try longer for exact odds", () => stage.attend(tryLonger(answer)), { class: "quiet" }),
    );
    if (isLast) break;
  }
  stage.say("");
}
