// The table at one moment: its figures, its map and its armies.

import { boardView } from "./board.js";
import { armyCards, figureTiles } from "./cards.js";
import { make } from "./dom.js";
import { armiesAt } from "./pieces.js";
import { boardsOf, countersAt } from "./scene.js";

/**
 * @param {import("./types.js").Stage} stage
 * @param {import("./types.js").Message} values
 * @param {import("./timeline.js").Timeline} timeline
 * @param {number} page As for `momentOf`. The changes in that chapter are shown as changes.
 * @param {Partial<import("./board.js").Scene>} additions
 */
export function fieldView({ schema, desk: { entry } }, values, timeline, page, additions = {}) {
  const [moment, since] = [page, page - 1].map((each) => timeline.momentOf(each));
  const armies = armiesAt(schema, entry, timeline, moment, since);
  const counters = countersAt(schema, armies, timeline, moment);
  return make(
    "div",
    { class: "spread" },
    figureTiles(schema, timeline, moment, since),
    boardView(schema, { boards: boardsOf(schema, entry, values), counters, ...additions }),
    armyCards(schema, armies, additions.active || []),
  );
}
