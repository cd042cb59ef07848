// A run of requests that is called off as one, as when the player turns to something else.

/** @typedef {import("./types.js").Engine} Engine */
/** @typedef {import("./types.js").Message} Message */

/** Engines that were cancelled, and so may be slow to start. */
const coldEngines = new WeakSet();

/** An `error` of the engine's, or of the status "cancelled" or "too_slow". */
export class Fault extends Error {
  /** @param {{ status: string, message?: string, hint?: string, file?: string, line?: number }} error */
  constructor({ status, message = status, hint, file, line }) {
    super(message);
    this.status = status;
    this.hint = hint;
    this.place = file && `${file}, line ${line}`;
  }
}

/**
 * @param {unknown} error
 * @param {...string} statuses
 */
export function hasStatus(error, ...statuses) {
  return error instanceof Fault && statuses.includes(error.status);
}

export class Task {
  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    this.isOver = false;
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
    /** @type {((status: string) => void) | null} Ends the request that is running. */
    this.abandon = null;
    /** How long the last request took. */
    this.milliseconds = 0;
  }

  /** Whoever waits for an answer gets the status "cancelled". */
  end() {
    this.isOver = true;
    this.abandon?.("cancelled");
  }

  /**
   * @param {Message} request
   * @param {number} seconds After these it fails with the status "too_slow".
   * @returns {Promise<Message>}
   */
  ask(request, seconds = Infinity) {
    const answer = this.queue.then(async () => {
      if (coldEngines.delete(this.engine)) await this.send({ command: "describe" }, Infinity);
      return this.send(request, seconds);
    });
    this.queue = answer.catch(() => {});
    return answer;
  }

  /**
   * As `ask`, but with null for a job that is too large.
   * @param {Message} request
   * @param {number} seconds
   */
  attempt(request, seconds) {
    return this.ask(request, seconds).catch((error) => {
      if (hasStatus(error, "too_slow", "no_memory")) return null;
      throw error;
    });
  }

  /**
   * @param {Message} request
   * @param {number} seconds
   * @returns {Promise<Message>}
   */
  async send(request, seconds) {
    if (this.isOver) throw new Fault({ status: "cancelled" });
    const start = performance.now();
    const timer = seconds < Infinity ? setTimeout(() => this.abandon?.("too_slow"), seconds * 1000) : undefined;
    try {
      const answer = await new Promise((resolve, reject) => {
        this.abandon = (status) => {
          this.abandon = null;
          this.engine.cancel();
          coldEngines.add(this.engine);
          reject(new Fault({ status }));
        };
        this.engine.send(request).then(resolve, reject);
      });
      if (this.isOver) throw new Fault({ status: "cancelled" });
      if (!answer.ok) throw new Fault(answer.error);
      return answer;
    } finally {
      clearTimeout(timer);
      this.abandon = null;
      this.milliseconds = performance.now() - start;
    }
  }
}
