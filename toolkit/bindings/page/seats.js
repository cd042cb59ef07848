// Who plays each side, and for what.

import { dropDown, make } from "./dom.js";
import { likelyAim, measuresOf } from "./measures.js";
import { titled } from "./values.js";

/** @typedef {import("./types.js").Stage} Stage */

/**
 * Gives a seat to each side that has none. A person has the first that can win, and the computer the rest.
 * @param {Stage} stage
 * @param {(string | undefined)[]} sides
 */
export function seatSides({ schema, desk: { entry, seats } }, sides) {
  const measures = measuresOf(schema, entry);
  for (const seat of seats.values()) if (!measures.some(({ goal }) => goal === seat.aim)) seat.aim = "";
  /** @type {(side: string) => number} */
  const order = (side) => [...measures.map(({ goal }) => goal), ""].indexOf(likelyAim(measures, side));
  const newcomers = [...new Set(sides.map((side = "") => side))].filter((side) => !seats.has(side));
  for (const side of newcomers.sort((a, b) => order(a) - order(b))) {
    seats.set(side, { computer: seats.size > 0, aim: likelyAim(measures, side) });
  }
}

/**
 * @param {Stage} stage
 * @param {() => void} changed
 */
export function seatsView({ schema, desk: { entry, seats } }, changed) {
  const measures = measuresOf(schema, entry);
  /** @type {[string, string][]} */
  const aims = measures.map(({ goal, value, words }) => [goal, value === undefined ? `Most: ${words}` : words]);
  const rows = [...seats].flatMap(([side, seat]) => {
    const name = side ? titled(side) : "Choices";
    /** @type {(label: string) => import("./dom.js").Attributes} */
    const called = (label) => ({ "aria-label": label, "data-key": label });
    /** @type {(change: Partial<typeof seat>) => void} */
    const set = (change) => {
      Object.assign(seat, change);
      changed();
    };
    return [
      make("b", {}, name),
      dropDown(
        [
          ["person", "You"],
          ["computer", "Computer"],
        ],
        seat.computer ? "computer" : "person",
        (who) => set({ computer: who === "computer" }),
        called(`${name}: played by`),
      ),
      dropDown([["", "As the rules suggest"], ...aims], seat.aim, (aim) => set({ aim }), called(`${name}: plays for`)),
    ];
  });
  const heads = ["Side", "Played by", "Plays for"].map((words) => make("span", { class: "what" }, words));
  return make("div", { class: "seats" }, ...heads, ...rows);
}
