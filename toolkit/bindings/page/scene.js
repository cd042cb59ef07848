// Finds what there is to draw on a map: the boards that an entry uses, its counters, and the hexes in a value.

import { coloursOf, sideField } from "./pieces.js";
import { present, titled } from "./values.js";

/** @typedef {import("./values.js").Schema} Schema */
/** @typedef {import("./values.js").Type} Type */
/** @typedef {import("./types.js").Counter} Counter */
/** @typedef {import("../javascript/common.js").Hex} Hex */
/** @typedef {{ name: string, type: Type, value: any[] }} Board */

const PLACE_FIELDS = ["at", "hex", "position", "pos", "location", "place"];

/**
 * @param {any} value
 * @returns {value is Hex}
 */
export function isHex(value) {
  return Number.isInteger(value?.q) && Number.isInteger(value?.r);
}

/**
 * Every hex in a value, but for those inside a unit.
 * @param {any} value
 * @returns {Hex[]}
 */
export function hexesIn(value) {
  if (isHex(value)) return [value];
  return value && typeof value === "object" && !("tags" in value) ? Object.values(value).flatMap(hexesIn) : [];
}

/**
 * The maps and edges among the arguments, and then the constant ones.
 * @param {Schema} schema
 * @param {import("./values.js").Entry} entry
 * @param {import("./types.js").Message} values
 * @returns {Board[]}
 */
export function boardsOf(schema, entry, values) {
  const given = entry.parameters
    .filter(({ name, type }) => ["map", "edges"].includes(type.kind) && Array.isArray(values[name]))
    .map(({ name, type }) => ({ name, type, value: values[name] }));
  return [...given, ...(schema.description.boards || []).filter(({ readers }) => readers.includes(entry.name))];
}

/**
 * The field that says where a unit or record stands, as for `run --plot`.
 * @param {import("./values.js").Whole} type
 */
function placeField(type) {
  const hexes = type.fields.filter((field) => present(field.type).kind === "hex");
  return hexes.find(({ name }) => PLACE_FIELDS.includes(name)) || (hexes.length === 1 ? hexes[0] : undefined);
}

/**
 * The records that stand in a hex, within a figure.
 * @param {Schema} schema
 * @param {Type} named
 * @param {any} value
 * @returns {{ name: string, side: string, at: Hex }[]}
 */
function recordsOnMap(schema, named, value) {
  const type = schema.whole(present(named));
  if (value === null) return [];
  if (type.kind === "list" || type.kind === "per") {
    return Object.values(value).flatMap((item) => recordsOnMap(schema, type.item, item));
  }
  if (type.kind !== "record" && type.kind !== "unit") return [];
  const [place, side] = [placeField(type), sideField(type)];
  if (!place) return type.fields.flatMap((field) => recordsOnMap(schema, field.type, value[field.name]));
  const naming = type.fields.find((field) => field !== side && ["text", "unit", "enum"].includes(field.type.kind));
  /** @type {(field: typeof side, otherwise: string) => string} */
  const said = (field, otherwise) => titled(field ? schema.brief(field.type, value[field.name]) : otherwise);
  return isHex(value[place.name])
    ? [{ name: said(naming, type.name), side: said(side, ""), at: value[place.name] }]
    : [];
}

/**
 * @param {Schema} schema
 * @param {import("./pieces.js").Army[]} armies
 * @param {import("./timeline.js").Timeline} timeline
 * @param {number} moment
 * @returns {Counter[]}
 */
export function countersAt(schema, armies, timeline, moment) {
  const pieces = armies.flatMap(({ colour, pieces }) =>
    pieces.flatMap(({ thing, name, type, state, before, bars: [bar], isOut }) => {
      const place = placeField(type)?.name;
      if (!place || isOut || !isHex(state.value[place])) return [];
      const from = before.value[place] ?? undefined;
      return [{ name, thing, colour, at: state.value[place], from, share: bar && bar.value / bar.most }];
    }),
  );
  const records = timeline.watch.things.flatMap(({ group, type }, thing) =>
    group === null ? recordsOnMap(schema, type, timeline.stateOf(thing, moment)?.value ?? null) : [],
  );
  const sides = [...new Set(records.map(({ side }) => side))].sort();
  const colours = coloursOf(sides);
  return [...pieces, ...records.map(({ name, side, at }) => ({ name, at, colour: colours[sides.indexOf(side)] }))];
}
