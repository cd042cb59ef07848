// How far a figure has moved since the rules were last edited. Only the studio's engine gives an `earlier` summary.

import { make } from "./dom.js";
import { rounded } from "./values.js";

/** @typedef {import("../javascript/common.js").Summary & { earlier?: Compared }} Compared */

const LEAST_CHANCE_SHOWN = 0.0005;
const LEAST_MEAN_SHOWN = 0.005;

/**
 * The chance of a value, or with none the mean. A simulated figure has a margin.
 * @param {Compared} summary
 * @param {unknown} [value]
 */
export function figureIn(summary, value) {
  /** @type {{ mean?: number, probability?: number, low?: number, high?: number }} */
  const found = value === undefined ? summary : (summary.values.find((each) => each.value === value) ?? {});
  const { mean = NaN, probability = 0, low = 0, high = 0 } = found;
  return { figure: value === undefined ? mean : probability, margin: (high - low) / 2 };
}

/**
 * A mark to stand beside that figure; or null if it has not moved by more than luck would move it.
 * @param {Compared} summary
 * @param {unknown} [value]
 */
export function moveMark(summary, value) {
  if (!summary.earlier || typeof value === "object") return null;
  const [now, before] = [figureIn(summary, value), figureIn(summary.earlier, value)];
  const size = Math.abs(now.figure - before.figure);
  const least = value === undefined ? LEAST_MEAN_SHOWN : LEAST_CHANCE_SHOWN;
  if (!(size > Math.max(least, now.margin + before.margin))) return null;
  const amount = value === undefined ? rounded(size) : (100 * size).toFixed(size < 0.1 ? 1 : 0);
  const was = value === undefined ? rounded(before.figure) : `${(100 * before.figure).toFixed(2)}%`;
  const sign = now.figure > before.figure ? "+" : "−";
  return make("span", { class: "move", title: `Before the last edit: ${was}` }, sign + amount);
}
