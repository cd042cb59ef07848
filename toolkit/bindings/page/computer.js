// The computer's side, and its advice: best play where a game can be solved in time, and else a look ahead.

import { hasStatus } from "./task.js";

/** @typedef {import("./types.js").Message} Message */
/** @typedef {{ best: number, worths: (number | undefined)[], playouts?: number }} Advice */

const SOLVING_MEMORY = 48 << 20;
const THINKING_SECONDS = 3;
/** How long a look ahead should take, for the computer's own choice and for advice. */
const MILLISECONDS_TO_PLAY = 250;
const MILLISECONDS_TO_ADVISE = 1000;
const FIRST_PLAYOUTS = 16;
const MOST_PLAYOUTS = 2000;

/**
 * What has been learnt of how hard a battle is.
 * @type {WeakMap<Message, { isSolvable: boolean, playoutsPerMillisecond: number, isHopeless: boolean }>}
 */
const efforts = new WeakMap();

/**
 * @param {import("./types.js").Stage} stage
 * @param {Message} request The run that stopped at the question.
 * @param {string} side
 * @returns {Promise<Advice | null>} Null if the side has no aim, or the game is too long to look through.
 */
export async function consider({ task, desk: { seats } }, request, side) {
  const seat = seats.get(side);
  const effort = efforts.get(request.arguments) || { isSolvable: true, playoutsPerMillisecond: 0, isHopeless: false };
  efforts.set(request.arguments, effort);
  if (!seat?.aim) return null;
  const rivals = [...seats].filter(([other, { aim }]) => side && other && aim && aim !== seat.aim);
  let against = rivals.length === 1 ? rivals[0][0] : undefined;
  while (!effort.isHopeless) {
    const affordable = effort.playoutsPerMillisecond * (seat.computer ? MILLISECONDS_TO_PLAY : MILLISECONDS_TO_ADVISE);
    const playouts = Math.round(Math.max(FIRST_PLAYOUTS, Math.min(MOST_PLAYOUTS, affordable)));
    const limits = { playouts, memory_limit: effort.isSolvable ? SOLVING_MEMORY : 1 };
    const goal = { best: seat.aim, as: side || undefined, against, advise: true };
    try {
      const answer = await task.attempt({ ...request, watch: false, ...goal, ...limits }, THINKING_SECONDS);
      const wasSolvable = effort.isSolvable;
      effort.isHopeless = !answer && !wasSolvable;
      effort.isSolvable = Boolean(answer && !answer.playouts);
      if (!answer) continue;
      if (!wasSolvable) effort.playoutsPerMillisecond = playouts / Math.max(1, task.milliseconds);
      // The first estimates only find the pace.
      if (answer.playouts && (wasSolvable || !affordable)) continue;
      const { best, advice } = answer.question;
      return advice
        ? { best, worths: advice.map((/** @type {Message} */ each) => each.worth), playouts: answer.playouts }
        : null;
    } catch (error) {
      if (hasStatus(error, "cancelled")) throw error;
      // Best play fails if the rival never chooses, or if some option leads to a fault. The battle itself may not.
      effort.isHopeless = !against;
      against = undefined;
    }
  }
  return null;
}
