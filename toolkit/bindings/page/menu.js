// Which of a ruleset's entries a player is offered.

import { make } from "./dom.js";
import { titled } from "./values.js";

/** @typedef {import("./values.js").Entry} Entry */

const ENTRY_KINDS = { resolver: "Procedures", formula: "Formulas", modifier: "Modifiers", table: "Tables" };

/**
 * Higher for what is more like a battle.
 * @param {Entry} entry
 */
function likeness({ kind, rolls, result, parameters }) {
  const hasTwoSides = parameters.length > 1 && parameters[0].type.name === parameters[1].type.name;
  const isFilledIn = parameters.every((field) => "default" in field);
  const changes = parameters.some((field) => field.var);
  const merits = [kind === "resolver", rolls, hasTwoSides, result !== null, isFilledIn, changes];
  return merits.reduce((sum, merit) => 2 * sum + Number(merit), 0);
}

/**
 * The page opens on the first. Each entry comes after all that it calls, so of equals the later is preferred.
 * @param {Entry[]} entries
 */
export function offered(entries) {
  const named = entries.filter(({ played }) => played).sort((a, b) => Number(a.played) - Number(b.played));
  const ranked = [...entries].reverse().sort((a, b) => likeness(b) - likeness(a));
  const games = ranked.filter(({ kind, rolls, chooses }) => kind === "resolver" && (rolls || chooses));
  const ready = games.filter((entry, i) => i === 0 || entry.parameters.every((field) => "default" in field));
  return [named, ready].find((some) => some.length) || ranked;
}

/**
 * @param {Entry[]} entries
 * @param {Entry} current It is listed, even if it is a helper.
 * @param {boolean} showsAll
 */
export function menuOptions(entries, current, showsAll) {
  const first = offered(entries);
  /** @param {Entry} entry */
  const option = (entry) => make("option", { value: entry.name, selected: entry === current }, titled(entry.name));
  const rest = entries
    .filter((entry) => !first.includes(entry) && (showsAll || entry === current))
    .sort((a, b) => a.name.localeCompare(b.name));
  const groups = Object.entries(ENTRY_KINDS).map(([kind, label]) =>
    make("optgroup", { label }, ...rest.filter((entry) => entry.kind === kind).map(option)),
  );
  return [...first.map(option), ...groups.filter((group) => group.childElementCount)];
}
