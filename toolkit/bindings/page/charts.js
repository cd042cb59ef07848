// Shows odds: bars for a few values, and a histogram for many numbers.

import { foldout, make, paged } from "./dom.js";
import { moveMark } from "./moves.js";
import { capitalised, rounded } from "./values.js";

/** @typedef {import("./moves.js").Compared} Summary */
/** @typedef {Summary["values"]} Chances */

const MOST_BARS = 12;
const LONGEST_SIDE_LABEL = 24;
const MOST_COLUMNS = 48;
const MOST_TICKS = 8;
/** A histogram leaves out this much of each tail, which would be too low to see. */
const TAIL = 0.0002;

/**
 * What is merely unlikely never shows as 0%, nor what is merely likely as 100%.
 * @param {number} chance
 */
export function percent(chance) {
  if (chance < 0.00005) return chance > 0 ? "< 0.01%" : "0%";
  if (chance > 0.99995) return chance < 1 - 1e-12 ? "> 99.99%" : "100%";
  return `${(chance * 100).toFixed(2)}%`;
}

/**
 * @param {Chances} chances
 * @param {(value: unknown) => string} text
 * @param {Summary} summary
 */
function bars(chances, text, summary) {
  const top = chances.reduce((most, { probability }) => Math.max(most, probability), 0);
  const body = make("tbody");
  const more = paged(body, chances, ({ value, probability }) => {
    const bar = make("div", { class: "bar", style: `width: ${(100 * probability) / top}%` });
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, capitalised(text(value))),
      make("td", {}, bar),
      make("td", {}, moveMark(summary, value), percent(probability)),
    );
  });
  const isWordy = chances.slice(0, MOST_BARS).some(({ value }) => text(value).length > LONGEST_SIDE_LABEL);
  return make("div", {}, make("table", { class: isWordy ? "bars wordy" : "bars" }, body), more);
}

/**
 * The least of 1, 2, 5, 10, 20 and so on that is at least `size`.
 * @param {number} size
 */
function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(Math.max(size, 1)));
  return power * ([1, 2, 5].find((factor) => factor * power >= size) || 10);
}

/** @param {{ value: number, probability: number }[]} chances Whole numbers, ascending. */
function histogram(chances) {
  let below = 0;
  const seen = chances.filter(({ probability }) => (below += probability) > TAIL && below - probability < 1 - TAIL);
  const width = roundStep((seen[seen.length - 1].value - seen[0].value + 1) / MOST_COLUMNS);
  const [first, last] = [seen[0], seen[seen.length - 1]].map(({ value }) => Math.floor(value / width));
  const sums = Array(last - first + 1).fill(0);
  for (const { value, probability } of chances) {
    const column = Math.floor(value / width) - first;
    if (column in sums) sums[column] += probability;
  }
  const top = Math.max(...sums);
  const every = roundStep(sums.length / MOST_TICKS);
  const columns = sums.map((sum, i) => {
    const start = (first + i) * width;
    return make(
      "div",
      { class: "column", title: `${start}${width > 1 ? ` to ${start + width - 1}` : ""}: ${percent(sum)}` },
      make("div", { style: `height: ${(100 * sum) / top}%` }),
      i === sums.indexOf(top) && make("span", { class: "peak" }, percent(sum)),
      (first + i) % every === 0 && make("span", { class: "tick" }, String(start)),
    );
  });
  const chart = make(
    "div",
    { class: "columns", role: "img", "aria-label": "A histogram of the figures below" },
    ...columns,
  );
  return make("div", {}, chart, width > 1 && make("p", { class: "doc" }, `Each column covers ${width} values.`));
}

/** @param {Chances} chances */
function figures(chances) {
  let above = 0;
  const atLeast = [...chances]
    .reverse()
    .map(({ probability }) => (above += probability))
    .reverse();
  const head = make("tr", {}, ...["Value", "Exactly", "At least"].map((title) => make("th", { scope: "col" }, title)));
  const body = make("tbody");
  const more = paged(body, chances, ({ value, probability }, i) =>
    make("tr", {}, ...[String(value), percent(probability), percent(atLeast[i])].map((cell) => make("td", {}, cell))),
  );
  return make("div", {}, make("table", {}, make("thead", {}, head), body), more);
}

/**
 * @param {Summary} summary Its `field` is the title.
 * @param {(value: unknown) => string} text
 */
export function chart(summary, text) {
  const { field: title, values, mean, deviation } = summary;
  const isWhole = values.every(({ value }) => typeof value === "number");
  const spread = deviation ? `, give or take ${rounded(deviation)}` : "";
  const average = mean !== undefined && typeof values[0].value !== "boolean" && `Average ${rounded(mean)}${spread}`;
  const heading = make(
    "div",
    { class: "heading" },
    make("h3", {}, title),
    make("p", { class: "doc" }, average && moveMark(summary), average),
  );
  const panel = make("section", { class: "panel" }, heading);
  if (values.length <= MOST_BARS) {
    panel.append(bars(values, text, summary));
  } else if (isWhole) {
    panel.append(
      histogram(/** @type {any} */ (values)),
      foldout("All the figures", () => figures(values)),
    );
  } else {
    const likeliest = [...values].sort((a, b) => b.probability - a.probability);
    const rest = likeliest.splice(MOST_BARS);
    panel.append(
      bars(likeliest, text, summary),
      foldout(`${rest.length.toLocaleString("en")} less likely`, () => bars([...likeliest, ...rest], text, summary)),
    );
  }
  return panel;
}
