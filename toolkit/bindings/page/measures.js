// The single figures by which a game can be judged: what the computer plays for, and what a heat map shows.

import { capitalised, isNumeric, outcomeFields, titled, worded } from "./values.js";

/**
 * @typedef {object} Measure
 * @property {string} goal As `--best` takes it.
 * @property {string} path
 * @property {string | boolean} [value] It is the chance of this; or with none, the mean.
 * @property {string} words
 */

/** @param {string} path */
export function partTitle(path) {
  return titled(path.replace(/^result\./, ""));
}

/**
 * Those of the result come first.
 * @param {import("./values.js").Schema} schema
 * @param {import("./values.js").Entry} entry
 * @returns {Measure[]}
 */
export function measuresOf(schema, entry) {
  const parts = outcomeFields(entry).flatMap((field) => schema.parts(field.name, field.type));
  return parts.flatMap(({ path, type }) => {
    const lead = path === "result" ? "" : `${partTitle(path)}: `;
    const isResult = path.split(".")[0] === "result";
    if (isNumeric(type) && (isResult || type.clamps || !path.includes(".") || !entry.result)) {
      return [{ goal: path, path, words: partTitle(path) }];
    }
    if (!isResult || !["enum", "bool"].includes(type.kind)) return [];
    /** @type {(string | boolean)[]} */
    const values = type.kind === "bool" ? [true, false] : schema.whole(type).labels;
    return values.map((value) => ({
      goal: `${path} == ${JSON.stringify(value)}`,
      path,
      value,
      words: capitalised(lead + schema.text(type, value)),
    }));
  });
}

/**
 * The outcome that bears a side's name, such as "Blue holds the wreck"; or "" if there is none.
 * @param {Measure[]} measures
 * @param {string} side
 */
export function likelyAim(measures, side) {
  /** @type {(text: string) => string} */
  const spaced = (text) => ` ${worded(text).toLowerCase()} `;
  const named = measures.filter(
    ({ value }) => side && typeof value === "string" && spaced(value).includes(spaced(side)),
  );
  const good = named.filter(
    ({ path, value }) =>
      !/\b(los[est]+r?|retreats?|routs?|routed|flees?|destroyed)\b/.test(spaced(`${partTitle(path)} ${value}`)),
  );
  return good[0]?.goal ?? "";
}
