// Each row of a roster against each other, as a heat map that fills as it is worked out.

import { button, dropDown, foldout, make, tickList } from "./dom.js";
import { measuresOf } from "./measures.js";
import { figureIn, moveMark } from "./moves.js";
import { marginOf, ODDS_MEMORY } from "./odds.js";
import { hasStatus } from "./task.js";
import { captionOf, rounded, worded } from "./values.js";

/** @typedef {import("./types.js").Stage} Stage */
/** @typedef {import("./types.js").Message} Message */
/** @typedef {import("./measures.js").Measure} Measure */

const MOST_ROWS_AT_FIRST = 16;
const CELL_SECONDS = 1.5;
const CELL_MILLISECONDS = 25;
const MOST_SLOW_CELLS = 3;
const FEWEST_TRIALS = 50;
const MOST_TRIALS = 3200;

/**
 * The first two parameters that take one kind of unit, alone or in a list; or null if there is nothing to map.
 * @param {import("./values.js").Schema} schema
 * @param {import("./values.js").Entry} entry
 */
export function opponentsOf(schema, entry) {
  const holders = entry.parameters.flatMap(({ name, type, doc }) => {
    const unit = type.kind === "list" ? type.item : type;
    return unit?.kind === "unit"
      ? [{ name, ...captionOf({ name, doc }), unit: schema.whole(unit), isList: unit !== type }]
      : [];
  });
  const sides = holders
    .map(({ unit }) => holders.filter((other) => other.unit === unit))
    .find((same) => same.length > 1);
  return sides &&
    (entry.result || !sides[0].isList) &&
    sides[0].unit.labels.length > 1 &&
    measuresOf(schema, entry).length
    ? sides.slice(0, 2)
    : null;
}

/**
 * Works out cells exactly until that proves slow, and from then on by simulation.
 * @param {Stage} stage
 * @param {Measure} measure
 */
function cellWorker({ task, desk }, { path, value }) {
  let slowCells = 0;
  /** @param {Message} values */
  async function figure(values) {
    const question = { name: desk.entry.name, arguments: values, of: [path] };
    let answer = worker.trials
      ? null
      : await task.attempt({ ...question, command: "odds", memory_limit: ODDS_MEMORY }, CELL_SECONDS);
    slowCells = task.milliseconds > 8 * CELL_MILLISECONDS ? slowCells + 1 : 0;
    if (answer && slowCells === MOST_SLOW_CELLS) worker.trials = MOST_TRIALS;
    for (let trials = worker.trials || FEWEST_TRIALS; !answer; trials *= 2) {
      const tried = await task.ask({ ...question, command: "sim", trials, seed: 1 });
      if (!worker.trials && trials < MOST_TRIALS && task.milliseconds < CELL_MILLISECONDS) continue;
      [answer, worker.trials] = [tried, trials];
    }
    return { figure: figureIn(answer.summary[0], value).figure, mark: moveMark(answer.summary[0], value) };
  }
  const worker = { trials: 0, figure };
  return worker;
}

/**
 * A chance runs from one side's colour, through none at evens, to the other's. A mean runs from pale to dark.
 * @param {{ element: HTMLElement, figure: number }[]} cells
 * @param {boolean} isChance
 */
function shade(cells, isChance) {
  const figures = cells.map(({ figure }) => figure);
  const [low, high] = [Math.min(...figures), Math.max(...figures)];
  for (const { element, figure } of cells) {
    const heat = isChance ? 2 * figure - 1 : (figure - low) / (high - low || 1);
    element.className = `side-${heat < 0 ? 1 : 0}${Math.abs(heat) > 0.72 ? " hot" : ""}`;
    element.style.setProperty("--heat", `${Math.round(90 * Math.abs(heat))}%`);
  }
}

/** @param {Stage} stage */
export async function showMatchups(stage) {
  const { schema, desk } = stage;
  const [first, second] = opponentsOf(schema, desk.entry) || [];
  const { labels, titles = labels } = first.unit;
  const measures = measuresOf(schema, desk.entry);
  const measure = measures.find(({ goal }) => goal === desk.measure) || measures[0];
  const isChance = measure.value !== undefined;
  const rows = desk.rows ? labels.filter((label) => desk.rows?.includes(label)) : labels.slice(0, MOST_ROWS_AT_FIRST);
  /** @type {(label: string) => string} */
  const nameOf = (label) => worded(titles[labels.indexOf(label)]);

  const grid = rows.map((row) =>
    rows.map((column) => {
      const values = {
        ...desk.values,
        [first.name]: first.isList ? [row] : row,
        [second.name]: second.isList ? [column] : column,
      };
      const pair = `${nameOf(row)} against ${nameOf(column)}`;
      const open = () => stage.go({ values, view: desk.entry.rolls ? "odds" : "play", battle: null, charted: null });
      return {
        values,
        pair,
        figure: NaN,
        element: button("", open, { "aria-label": pair, title: pair, tabindex: -1 }),
      };
    }),
  );
  const cells = grid.flat();
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const step = new Map([
      ["ArrowLeft", -1],
      ["ArrowRight", 1],
      ["ArrowUp", -rows.length],
      ["ArrowDown", rows.length],
    ]).get(event.key);
    const from = cells.findIndex(({ element }) => element === event.target);
    if (!step || !cells[from + step]) return;
    event.preventDefault();
    cells[from].element.tabIndex = -1;
    cells[from + step].element.tabIndex = 0;
    cells[from + step].element.focus();
  }
  if (cells.length) cells[0].element.tabIndex = 0;
  const table = make(
    "table",
    { class: "heat", onkeydown },
    make(
      "thead",
      {},
      make(
        "tr",
        {},
        make("td", { class: "what" }, `${second.label} →`, make("br"), `${first.label} ↓`),
        ...rows.map((label) => make("th", { scope: "col" }, make("span", {}, nameOf(label)))),
      ),
    ),
    make(
      "tbody",
      {},
      ...grid.map((line, i) =>
        make(
          "tr",
          {},
          make("th", { scope: "row" }, nameOf(rows[i])),
          ...line.map(({ element }) => make("td", {}, element)),
        ),
      ),
    ),
  );
  /** @type {[string, string][]} */
  const options = measures.map(({ goal, value, words }) => [
    goal,
    value === undefined ? `Average: ${words}` : `Chance, in %: ${words}`,
  ]);
  const basis = make("p", { class: "basis" }, first.isList ? "One unit a side. " : "", "Touch a cell to open it.");
  const chooser = () =>
    tickList(
      labels.map((label) => [label, nameOf(label)]),
      rows,
      (ticked) => stage.go({ rows: ticked }),
    );
  stage.show(
    make(
      "label",
      { class: "measure" },
      "Show",
      dropDown(options, measure.goal, (goal) => stage.go({ measure: goal }), { "data-key": "measure" }),
    ),
    make("div", { class: "scroller sheet" }, table),
    basis,
    foldout(
      `Which units (${rows.length} of ${labels.length})`,
      chooser,
      document.activeElement?.closest(".stage .chips") instanceof Element,
    ),
  );

  const worker = cellWorker(stage, measure);
  let fault = null;
  for (const [i, cell] of cells.entries()) {
    if (i % rows.length === 0) stage.say(`Working out row ${i / rows.length + 1} of ${rows.length}…`, true);
    let mark = null;
    try {
      ({ figure: cell.figure, mark } = await worker.figure(cell.values));
    } catch (error) {
      if (hasStatus(error, "cancelled")) throw error;
      fault = error;
    }
    const isKnown = !Number.isNaN(cell.figure);
    cell.element.textContent = !isKnown
      ? "–"
      : isChance
        ? String(Math.round(100 * cell.figure))
        : rounded(Number(cell.figure.toPrecision(3)));
    cell.element.ariaLabel = `${cell.pair}: ${isKnown ? cell.element.textContent + (isChance ? "%" : "") : "not allowed"}`;
    if (mark) cell.element.append(mark);
    shade(isChance ? (isKnown ? [cell] : []) : cells.filter(({ figure }) => !Number.isNaN(figure)), isChance);
  }
  if (fault && cells.every(({ figure }) => Number.isNaN(figure))) throw fault;
  const margin = isChance ? `, so each is likely to be within ${marginOf(worker.trials)} points. ` : ". ";
  basis.prepend(
    make("b", {}, worker.trials ? "Simulated" : "Exact odds"),
    worker.trials ? ` ${worker.trials.toLocaleString("en")} times a cell${margin}` : ". ",
  );
  stage.say("");
}
