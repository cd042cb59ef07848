// What there is to say of each piece at a moment: its side, its bars, and what has become of it.

import { START } from "./timeline.js";
import { alike, amountOf, captionOf, isNumeric, present, titled, worded } from "./values.js";

/** @typedef {import("./values.js").Schema} Schema */
/** @typedef {import("./values.js").Whole} Whole */
/** @typedef {import("./timeline.js").Timeline} Timeline */
/** @typedef {import("./timeline.js").State} State */
/** @typedef {{ label: string, value: number, was: number, most: number }} Bar */

/**
 * @typedef {object} Piece
 * @property {number} thing
 * @property {string} name
 * @property {Whole} type
 * @property {State} state
 * @property {State} before
 * @property {Bar[]} bars
 * @property {string[]} badges
 * @property {boolean} isOut
 */

/** @typedef {{ title: string, colour: number, pieces: Piece[] }} Army */

const SIDE_FIELDS = ["side", "player", "owner", "team", "faction", "army", "nation"];
/** In the order of the colours in table.css. */
const SIDE_COLOURS = ["red", "blue", "green", "yellow", "purple", "grey"];
const MOST_BARS_ON_CARD = 3;
const MOST_BADGES = 3;

/** @param {Whole} type */
export function sideField(type) {
  return type.fields.find(({ name }) => SIDE_FIELDS.includes(name));
}

/**
 * A side that is named after a colour has it, and the others have those that are left.
 * @param {string[]} titles
 */
export function coloursOf(titles) {
  const named = titles.map((title) => SIDE_COLOURS.findIndex((word) => title.toLowerCase().split(" ").includes(word)));
  const left = [...SIDE_COLOURS.keys()].filter((colour) => !named.includes(colour));
  return named.map((colour, i) => (colour >= 0 ? colour : (left.shift() ?? i % SIDE_COLOURS.length)));
}

/**
 * Every value that a field, or a formula that players see, has had.
 * @param {Timeline} timeline
 * @param {number} thing
 * @param {"value" | "seen"} part
 * @param {string} name
 */
function amountsOf(timeline, thing, part, name) {
  return timeline.histories[thing].flatMap((change) =>
    change[part]?.[name] === undefined ? [] : amountOf(change[part][name]),
  );
}

/**
 * What the rules name; or else the tracks that start above 0, and the figures that only fall.
 * @param {Schema} schema
 * @param {Timeline} timeline
 * @param {Whole} type
 * @returns {{ part: "value" | "seen", name: string, type: import("./values.js").Type }[]}
 */
function gaugesOf(schema, timeline, type) {
  const seen = schema.description.entries
    .filter((entry) => entry.seen && entry.parameters[0].type.name === type.name)
    .sort((a, b) => Number(a.seen) - Number(b.seen));
  if (seen.length) return seen.map(({ name, result }) => ({ part: "seen", name, type: result || type }));
  const things = [...timeline.watch.things.keys()].filter((i) => timeline.watch.things[i].type.name === type.name);
  return type.fields
    .filter((field) => isNumeric(field.type))
    .filter(({ name, type: { clamps } }) => {
      const histories = things.map((thing) => amountsOf(timeline, thing, "value", name));
      if (clamps) return histories.some(([start]) => start > 0);
      const falls = histories.some(([start, next]) => start > 0 && next < start);
      return falls && histories.every((amounts) => amounts.every((amount) => amount <= amounts[0]));
    })
    .slice(0, MOST_BARS_ON_CARD)
    .map((field) => ({ part: "value", name: field.name, type: field.type }));
}

/**
 * @param {Schema} schema
 * @param {{ name: string, type: import("./values.js").Type }} field
 * @param {unknown} value
 */
function badgeOf(schema, { name, type }, value) {
  if (type.kind === "bool") return value ? [titled(name)] : [];
  return value === null || value === undefined ? [] : [`${titled(name)}: ${schema.brief(type, value)}`];
}

/**
 * The fields that have changed. Beside a bar, a plain figure is most likely the rules' own book-keeping.
 * @param {Schema} schema
 * @param {Whole} type
 * @param {State} start
 * @param {State} state
 * @param {string[]} barred
 */
function changesOf(schema, type, start, state, barred) {
  return type.fields
    .filter(({ name }) => !barred.includes(name) && !alike(start.value[name], state.value[name]))
    .filter(
      ({ type }) => ["bool", "enum"].includes(present(type).kind) || type.clamps || (isNumeric(type) && !barred.length),
    )
    .flatMap((field) => badgeOf(schema, field, state.value[field.name]))
    .slice(0, MOST_BADGES);
}

/**
 * @param {Schema} schema
 * @param {Timeline} timeline
 * @param {number} moment
 * @param {number} since What has changed since this moment is shown as a change.
 * @returns {Piece[]}
 */
function piecesAt(schema, timeline, moment, since) {
  /** @type {Map<string, ReturnType<typeof gaugesOf>>} */
  const known = new Map();
  return timeline.watch.things.flatMap(({ name, group, type: named }, thing) => {
    const state = group === null ? null : timeline.stateOf(thing, moment);
    if (!state) return [];
    const type = schema.whole(named);
    const gauges = known.get(type.name) || gaugesOf(schema, timeline, type);
    known.set(type.name, gauges);
    const before = timeline.stateOf(thing, since) || state;
    /** @type {(state: State, gauge: (typeof gauges)[0]) => number} */
    const level = (state, { part, name }) => (state.isGone ? 0 : amountOf(state[part][name] ?? 0));
    const bars = gauges
      .filter((gauge) => isNumeric(gauge.type))
      .map((gauge) => ({
        label: titled(gauge.name),
        value: level(state, gauge),
        was: level(before, gauge),
        most: amountsOf(timeline, thing, gauge.part, gauge.name).reduce((a, b) => Math.max(a, b), 0),
      }));
    const isNamed = gauges.some(({ part }) => part === "seen");
    const badges = isNamed
      ? gauges.flatMap((gauge) => (isNumeric(gauge.type) ? [] : badgeOf(schema, gauge, state.seen[gauge.name])))
      : changesOf(
          schema,
          type,
          timeline.stateOf(thing, START) || state,
          state,
          gauges.map((gauge) => gauge.name),
        );
    const isOut = state.isGone || (bars.length > 0 && bars[0].most > 0 && bars[0].value <= 0);
    return [
      { thing, name: worded(name), type, state, before, bars: bars.filter(({ most }) => most > 0), badges, isOut },
    ];
  });
}

/**
 * `war.blue.units` is "Blue" beside `war.red.units`.
 * @param {import("./values.js").Entry} entry
 * @param {string} group
 * @param {string[]} groups
 */
function groupTitle(entry, group, groups) {
  const steps = group.split(".");
  const isShared = groups.some((other) => other !== group && other.endsWith(`.${steps[steps.length - 1]}`));
  const parameter = entry.parameters.find(({ name }) => name === group);
  return parameter ? captionOf(parameter).label : titled(steps[Math.max(0, steps.length - (isShared ? 2 : 1))]);
}

/**
 * Pieces that came as one list are parted by their sides.
 * @param {Schema} schema
 * @param {import("./values.js").Entry} entry
 * @param {Timeline} timeline
 * @param {number} moment
 * @param {number} since
 * @returns {Army[]}
 */
export function armiesAt(schema, entry, timeline, moment, since) {
  const { things } = timeline.watch;
  const groups = [...new Set(things.flatMap(({ group }) => group ?? []))];
  /** @type {Map<string, Piece[]>} */
  const armies = new Map();
  for (const piece of piecesAt(schema, timeline, moment, since)) {
    const group = String(things[piece.thing].group);
    const side = (groups.length === 1 || group.includes(".")) && sideField(piece.type);
    const title = side
      ? titled(schema.brief(side.type, piece.state.value[side.name]))
      : groupTitle(entry, group, groups);
    if (!armies.has(title)) armies.set(title, []);
    armies.get(title)?.push(piece);
  }
  const colours = coloursOf([...armies.keys()]);
  return [...armies].map(([title, pieces], i) => ({ title, colour: colours[i], pieces }));
}
