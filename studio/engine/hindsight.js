// Shows what an edit moved: each summary comes with the one that the same question had before it.

import { ownValues } from "../../toolkit/bindings/page/values.js";
import { Runner } from "./runner.js";

/** @typedef {import("../../toolkit/bindings/page/types.js").Message} Message */
/** @typedef {import("../../toolkit/bindings/javascript/common.js").Summary} Summary */

/** Rules that last no longer than this were only on the way to others, as 1 is to 12. */
const PASSING_MILLISECONDS = 1500;

export class RunnerWithHindsight extends Runner {
  /** @type {Map<string, Summary[]>} Summaries, by request. */
  before = new Map();
  /** @type {Map<string, Summary[]>} */
  now = new Map();
  /** @type {import("../../toolkit/bindings/page/values.js").Entry[]} */
  entries = [];
  hash = "";
  since = 0;

  /**
   * @param {import("../game/game.js").Edition} edition
   * @param {import("../../toolkit/bindings/page/types.js").Rules} description
   */
  turnTo(edition, { hash, entries }) {
    this.edition = edition;
    this.entries = entries;
    if (hash === this.hash) return;
    if (!this.before.size || performance.now() - this.since > PASSING_MILLISECONDS) this.before = this.now;
    this.now = new Map();
    this.hash = hash;
    this.since = performance.now();
  }

  /** @param {Message} request */
  async send(request) {
    const { before, now } = this;
    // A default is the same question, even if the edit has changed it.
    const { parameters = [] } = this.entries.find(({ name }) => name === request.name) ?? {};
    const key = JSON.stringify({ ...request, arguments: ownValues(parameters, request.arguments ?? {}) });
    const answer = await super.send(request);
    /** @type {Summary[] | undefined} */
    const summary = answer.summary;
    if (!summary) return answer;
    now.set(key, summary);
    /** @type {(part: Summary) => Summary | undefined} */
    const earlier = (part) => before.get(key)?.find(({ field }) => field === part.field);
    return { ...answer, summary: summary.map((part) => ({ ...part, earlier: earlier(part) })) };
  }
}
