// Shows what an edit moved: each answer comes with the one that the same question had before it.

import { Runner } from "./runner.js";

/** @typedef {import("../../toolkit/bindings/page/types.js").Message} Message */

/** Rules that last no longer than this were only on the way to others, as 1 is to 12. */
const PASSING_MILLISECONDS = 1500;

export class RunnerWithHindsight extends Runner {
  /** @type {Map<string, unknown>} Summaries, by request. */
  before = new Map();
  /** @type {Map<string, unknown>} */
  now = new Map();
  hash = "";
  since = 0;

  /**
   * @param {import("../game/game.js").Edition} edition
   * @param {string} hash As `describe` gives it.
   */
  turnTo(edition, hash) {
    this.edition = edition;
    if (hash === this.hash) return;
    if (!this.before.size || performance.now() - this.since > PASSING_MILLISECONDS) this.before = this.now;
    this.now = new Map();
    this.hash = hash;
    this.since = performance.now();
  }

  /** @param {Message} request */
  async send(request) {
    const { before, now } = this;
    const key = JSON.stringify(request);
    const answer = await super.send(request);
    if (answer.summary) now.set(key, answer.summary);
    return { ...answer, earlier: before.get(key) };
  }
}
