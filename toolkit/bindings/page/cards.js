// Armies as cards with bars, and the figures that stand beside them.

import { foldout, make } from "./dom.js";
import { alike, amountOf, capitalised, isNumeric, rounded, titled } from "./values.js";

/** @typedef {import("./values.js").Schema} Schema */
/** @typedef {import("./pieces.js").Piece} Piece */

/** In an army of more than this, pieces that look alike share a card. */
const MOST_SINGLE_CARDS = 16;
const LONGEST_FIGURE_TEXT = 40;

/** @param {import("./pieces.js").Bar} bar */
function gauge({ label, value, was, most }) {
  /** @type {(amount: number) => string} */
  const width = (amount) => `width: ${Math.max(0, Math.min(100, (100 * amount) / most))}%`;
  const change = value !== was && `${value > was ? "+" : "−"}${rounded(Math.abs(value - was))}`;
  return make(
    "span",
    { class: "gauge" },
    make("span", { class: "what" }, label),
    change && make("span", { class: "change" }, change),
    make("b", {}, rounded(value)),
    make(
      "span",
      { class: "track" },
      make("i", { class: "lost", style: width(was) }),
      make("i", { style: width(value) }),
    ),
  );
}

/**
 * @param {Schema} schema
 * @param {Piece} piece
 */
function datasheet(schema, { type, state }) {
  const shown = type.fields
    .slice(1)
    .filter(({ name }) => ![null, false, []].some((idle) => alike(idle, state.value[name])));
  const rows = shown.flatMap(({ name, type }) => [
    make("dt", {}, titled(name)),
    make("dd", {}, schema.brief(type, state.value[name])),
  ]);
  return make("dl", { class: "facts" }, ...rows);
}

/**
 * It unfolds to show all the piece's fields.
 * @param {Schema} schema
 * @param {Piece} piece
 * @param {string} name
 * @param {boolean} isActive
 */
function card(schema, piece, name, isActive) {
  const details = foldout("", () => datasheet(schema, piece));
  details.className = `piece${piece.isOut ? " out" : ""}${isActive ? " active" : ""}`;
  details.firstElementChild?.append(
    make("span", { class: "name" }, name, piece.isOut && make("span", { class: "unseen" }, ", out")),
    ...piece.bars.map(gauge),
    ...(piece.isOut ? [] : piece.badges.map((badge) => make("span", { class: "badge" }, badge))),
  );
  return details;
}

/** @param {Piece[]} pieces */
function stacksOf(pieces) {
  /** @type {Map<unknown, Piece[]>} */
  const stacks = new Map();
  for (const piece of pieces) {
    const { state, bars, badges, isOut } = piece;
    const key = pieces.length > MOST_SINGLE_CARDS ? JSON.stringify([state.value.name, bars, badges, isOut]) : piece;
    stacks.set(key, [...(stacks.get(key) || []), piece]);
  }
  return [...stacks.values()];
}

/**
 * @param {Schema} schema
 * @param {import("./pieces.js").Army[]} armies
 * @param {number[]} active The things that a question is about.
 */
export function armyCards(schema, armies, active) {
  const sections = armies.map(({ title, colour, pieces }) => {
    const left = pieces.filter(({ isOut }) => !isOut).length;
    const count = pieces.length > 1 && (left < pieces.length ? `${left} of ${pieces.length}` : String(left));
    const cards = stacksOf(pieces).map((stack) => {
      const [piece] = stack;
      const name = stack.length > 1 ? `${stack.length} × ${schema.brief(piece.type, piece.state.value)}` : piece.name;
      return card(
        schema,
        piece,
        name,
        stack.some(({ thing }) => active.includes(thing)),
      );
    });
    return make(
      "section",
      { class: `army side-${colour}`, "aria-label": title },
      make("h3", {}, title, count && make("span", {}, count)),
      make("div", { class: "pieces" }, ...cards),
    );
  });
  return sections.length > 0 && make("div", { class: "armies" }, ...sections);
}

/**
 * A number that runs down, or a short track, has a bar. What is empty, or too long to read at a glance, is left out.
 * @param {Schema} schema
 * @param {import("./timeline.js").Timeline} timeline
 * @param {number} moment
 * @param {number} since
 */
export function figureTiles(schema, timeline, moment, since) {
  let bars = 0;
  const hasPieces = timeline.watch.things.some(({ group }) => group !== null);
  const tiles = timeline.watch.things.map(({ name, group, type }, thing) => {
    const state = group === null && timeline.stateOf(thing, moment);
    if (!state || state.value === null || alike(state.value, [])) return null;
    const label = titled(name.replace(/.*\./, ""));
    const amounts = isNumeric(type) ? timeline.histories[thing].map(({ value }) => amountOf(value)) : [];
    const isShortTrack = type.clamps && Number(type.high) <= 100;
    if (isShortTrack || (amounts[0] > 1 && amounts.every((amount) => amount <= amounts[0]))) {
      const was = amountOf((timeline.stateOf(thing, since) || state).value);
      const most = isShortTrack ? Number(type.high) : amounts[0];
      const style = hasPieces ? "figure" : `figure large side-${bars++ % 2}`;
      return make("div", { class: style }, gauge({ label, value: amountOf(state.value), was, most }));
    }
    const text =
      type.kind === "list" && state.value.length > 3 ? `${state.value.length} left` : schema.brief(type, state.value);
    if (
      (hasPieces && (state.value === 0 || type.kind === "record")) ||
      (hasPieces && text.length > LONGEST_FIGURE_TEXT)
    )
      return null;
    return make(
      "div",
      { class: "figure plain" },
      make("span", { class: "what" }, label),
      make("b", {}, capitalised(text)),
    );
  });
  return tiles.some(Boolean) && make("div", { class: "figures" }, ...tiles);
}
