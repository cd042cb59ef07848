// A game of turns: orders that are given by touching the map, and the state that one turn leaves for the next.

import { button, make } from "./dom.js";
import { armiesAt } from "./pieces.js";
import { countersAt, isHex } from "./scene.js";
import { initial } from "./suggestions.js";
import { START } from "./timeline.js";
import { alike, present, titled } from "./values.js";

/** @typedef {import("./values.js").Schema} Schema */
/** @typedef {import("./values.js").Entry} Entry */
/** @typedef {import("./types.js").Message} Message */

/**
 * A sheet of orders is a list of records, each of which names a unit and some hexes.
 * @param {Schema} schema
 * @param {Entry} entry
 */
function sheetsOf(schema, entry) {
  return entry.parameters.flatMap((parameter) => {
    const { kind, item } = present(parameter.type);
    if (parameter.var || kind !== "list" || item?.kind !== "record") return [];
    const { fields } = schema.whole(item);
    const unit = fields.find(({ type }) => type.kind === "unit");
    const places = fields.filter(({ type }) => present(type).kind === "hex");
    return unit && places.length ? [{ parameter, fields, unit, places }] : [];
  });
}

/**
 * The arguments from which play goes on, with no orders given yet; or null if the call changed nothing.
 * @param {Schema} schema
 * @param {Entry} entry
 * @param {Message} values
 * @param {Message} outcome
 */
export function nextValues(schema, entry, values, outcome) {
  const changed = entry.parameters.filter((parameter) => parameter.var).map(({ name }) => [name, outcome[name]]);
  const cleared = sheetsOf(schema, entry).map(({ parameter }) => [parameter.name, initial(schema, parameter, 0)]);
  return changed.length ? { ...values, ...Object.fromEntries([...changed, ...cleared]) } : null;
}

/**
 * Lets a counter be touched, and then a hex. Null unless that is all that an order needs.
 * @param {import("./types.js").Stage} stage
 * @param {import("./timeline.js").Timeline} timeline
 * @param {(additions: Partial<import("./board.js").Scene>) => void} redraw
 */
export function orderPad({ schema, desk, go }, timeline, redraw) {
  const [sheet, another] = sheetsOf(schema, desk.entry);
  if (!sheet || another) return null;
  const { parameter, fields, unit, places } = sheet;
  const armies = armiesAt(schema, desk.entry, timeline, START, START);
  const counters = countersAt(schema, armies, timeline, START).filter(
    ({ thing }) => thing !== undefined && timeline.watch.things[thing].type.name === unit.type.name,
  );
  if (!counters.length || fields.some((field) => field !== unit && !places.includes(field) && !("default" in field)))
    return null;

  /** @type {Message[]} */
  const orders = [desk.values[parameter.name] ?? []].flat();
  /** @type {(thing: number) => string} */
  const nameOf = (thing) => timeline.stateOf(thing, START)?.value.name;
  /** @type {(thing: number) => Message | undefined} */
  const orderOf = (thing) => orders.find((order) => (order[unit.name].name ?? order[unit.name]) === nameOf(thing));
  /** @type {(orders: Message[]) => void} */
  const give = (orders) => go({ values: { ...desk.values, [parameter.name]: orders } });
  const arrows = counters.flatMap(({ thing = 0, at, colour }) => {
    const stops = places.map(({ name }) => orderOf(thing)?.[name]);
    return stops.flatMap((to, i) =>
      isHex(to) ? [{ from: stops.slice(0, i).filter(isHex).pop() ?? at, to, colour, isPlain: i === 0 }] : [],
    );
  });
  const element = make("div", { class: "tools", role: "group", "aria-label": "Orders" });

  /**
   * @param {number} [thing]
   * @param {string} place
   */
  function select(thing, place = places[0].name) {
    const clear = orders.length > 0 && button("Clear the orders", () => give([]), { class: "quiet" });
    if (thing === undefined) {
      element.replaceChildren(make("span", { class: "doc" }, "Touch a counter to give it an order."), clear || "");
      redraw({ arrows, pickCounter: { things: counters.map((counter) => Number(counter.thing)), choose: select } });
      return;
    }
    const old = orderOf(thing);
    const blank = {
      ...Object.fromEntries(fields.map((field) => [field.name, initial(schema, field, 0)])),
      [unit.name]: nameOf(thing),
    };
    /** @type {(hex: import("../javascript/common.js").Hex) => void} */
    const choose = (hex) => {
      const order = { ...(old || blank), [place]: alike(old?.[place], hex) ? blank[place] : hex };
      give(old ? orders.map((each) => (each === old ? order : each)) : [...orders, order]);
    };
    const verbs = places.map(({ name }) =>
      button(titled(name), () => select(thing, name), { "aria-pressed": String(name === place) }),
    );
    const { name, at } = counters.find((counter) => counter.thing === thing) || counters[0];
    element.replaceChildren(
      make("b", {}, name),
      ...verbs,
      make("span", { class: "doc" }, "Touch a hex."),
      button("Cancel", () => select(), { class: "quiet" }),
    );
    redraw({ arrows, active: [thing], pick: { hexes: "any", usual: at, choose } });
  }
  select();
  return element;
}
