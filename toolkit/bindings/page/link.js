// A desk as the text of a link: ENTRY?NAME=VALUE&..., with each value in JSON, or bare if it is a label. Names that
// start with `$` are the page's own. Links are shared and kept, so this form only ever grows.

import { offered } from "./menu.js";
import { initial } from "./suggestions.js";
import { ownValues, runsOf } from "./values.js";

/** @typedef {import("./types.js").Desk} Desk */
/** @typedef {import("./types.js").Message} Message */

const MOST_DEFAULTS_IN_A_ROW = 100000;

/** @param {string} text */
function fromAddress(text) {
  try {
    return JSON.parse(text);
  } catch (_) {
    return text;
  }
}

/** @param {unknown} value */
function toAddress(value) {
  return typeof value === "string" && fromAddress(value) === value ? value : JSON.stringify(value);
}

/**
 * Choices in a row that were left to the rules are written as `{"$": 12}`.
 * @param {any[]} choices
 */
function packedChoices(choices) {
  return runsOf(choices).flatMap(({ count, item }) => (item === "default" ? [{ $: count }] : Array(count).fill(item)));
}

/** @param {any[]} packed */
function unpackedChoices(packed) {
  return packed.flatMap((item) => {
    const count = Object(item).$;
    return Number.isInteger(count) && count > 0 && count <= MOST_DEFAULTS_IN_A_ROW
      ? Array(count).fill("default")
      : [item];
  });
}

/**
 * @param {import("./values.js").Schema} schema
 * @param {string} text
 * @returns {{ desk: Desk, stray?: string }} `stray` is a name in it that the rules lack.
 */
export function readLink(schema, text) {
  const [path, ...rest] = text.split("?");
  const query = new URLSearchParams(rest.join("?"));
  const given = Object.fromEntries([...query].map(([key, value]) => [key, fromAddress(value)]));
  const wanted = new URLSearchParams(`entry=${path}`).get("entry");
  const { entries } = schema.description;
  const entry = entries.find(({ name }) => name === wanted) || offered(entries)[0];
  const isFound = !wanted || wanted === entry.name;
  const values = Object.fromEntries(
    entry.parameters.map((field, i) => [
      field.name,
      isFound && query.has(field.name) ? given[field.name] : initial(schema, field, i),
    ]),
  );
  const stray = isFound ? [...query.keys()].find((key) => !key.startsWith("$") && !(key in values)) : wanted;
  /** @type {(key: string) => string[] | null} */
  const names = (key) => (query.has(key) ? [given[key]].flat().map(String) : null);
  const seed = String(typeof given.$seed === "string" ? given.$seed : (query.get("$seed") ?? ""));
  const choices = unpackedChoices([given.$choices ?? []].flat());
  const seats = Object.entries(Object(given.$seats)).map(
    ([side, seat]) =>
      /** @type {const} */ ([side, { computer: seat?.computer === true, aim: String(seat?.aim ?? "") }]),
  );
  const isRolled = given.$view === "roll" && !stray && (entry.rolls || entry.chooses);
  /** @type {Desk} */
  const desk = {
    entry,
    view: ["odds", "matchups"].includes(given.$view) ? given.$view : "play",
    values,
    seed: given.$view === "roll" ? "" : seed,
    battle: isRolled ? { values, seed: seed || "0", choices, asks: given.$ask === true } : null,
    seats: new Map(seats),
    charted: names("$of"),
    measure: query.has("$measure") ? String(given.$measure) : null,
    rows: names("$rows"),
  };
  return { desk, stray };
}

/**
 * @param {Desk} desk
 * @returns {Message}
 */
function viewKeys({ view, battle, seed, seats, charted, measure, rows }) {
  if (view === "odds") return { $view: view, $of: charted };
  if (view === "matchups") return { $view: view, $measure: measure, $rows: rows };
  const $seats = seats.size ? Object.fromEntries(seats) : null;
  if (!battle) return { $seed: seed || null, $seats };
  const $choices = battle.choices.length ? packedChoices(battle.choices) : null;
  return { $view: "roll", $seed: battle.seed, $choices, ...(battle.asks && { $ask: true, $seats }) };
}

/** @param {Desk} desk */
export function writeLink(desk) {
  const { entry, view, battle } = desk;
  const values = view === "play" && battle ? battle.values : desk.values;
  const own = Object.entries(viewKeys(desk)).filter(([, value]) => value !== null);
  const pairs = [...Object.entries(ownValues(entry.parameters, values)), ...own];
  const query = new URLSearchParams(pairs.map(([name, value]) => [name, toAddress(value)]));
  return `${encodeURIComponent(entry.name)}?${query}`.replace(/%24/g, "$");
}
