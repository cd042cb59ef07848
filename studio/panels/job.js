// One piece of long work at a time, in a worker of its own, with its progress, a stop button and its result.

import { make, refill } from "../../toolkit/bindings/page/dom.js";
import { faultNotice } from "../../toolkit/bindings/page/faults.js";
import { hasStatus, Task } from "../../toolkit/bindings/page/task.js";
import { Runner } from "../engine/runner.js";
import { Status } from "./status.js";

/** @typedef {import("../../toolkit/bindings/page/dom.js").Child} Child */
/** @typedef {{ status: number, output: string, written: import("../game/game.js").Files }} Ending Of a command. */

/**
 * Runs a command line of rulec among the game's files, which it does not change.
 * @param {Task} task
 * @param {string[]} words
 * @param {[string, Uint8Array][]} inputs Further files for it to read.
 */
export async function runLine(task, words, inputs = []) {
  return /** @type {Ending} */ (await task.ask({ command: "line", words, inputs }));
}

/**
 * The files that a command wrote in a folder, by their paths within it.
 * @param {Ending} ending
 * @param {string} folder
 */
export function writtenIn({ status, output, written }, folder) {
  if (status) throw new Error(output);
  return new Map([...written].map(([path, bytes]) => [path.slice(folder.length + 1), bytes]));
}

export class Job {
  status = new Status(() => this.stop());
  runner = new Runner((done) => this.status.advance(done));
  task = new Task(this.runner);
  result = make("div", { class: "panel result" });
  /** @type {import("../game/game.js").Edition | null} That of the result. */
  edition = null;

  end() {
    this.task.end();
    this.runner.cancel();
  }

  stop() {
    this.end();
    this.status.say("Stopped.");
  }

  /** @param {import("../game/game.js").Edition} edition The newest. */
  compareWith(edition) {
    if (this.edition && edition !== this.edition && this.status.element.ariaBusy !== "true")
      this.status.say("The rules have changed since this was worked out.");
  }

  /**
   * @param {import("../game/game.js").Edition} edition
   * @param {string} words
   * @param {(task: Task) => Promise<Child[]>} work
   */
  async run(edition, words, work) {
    this.task.end();
    this.task = new Task(this.runner);
    this.runner.edition = edition;
    this.status.say(words, true);
    this.result.classList.add("stale");
    const children = await work(this.task).catch((error) =>
      hasStatus(error, "cancelled") ? null : [faultNotice(error)],
    );
    if (!children) return;
    refill(this.result, ...children).classList.remove("stale");
    this.result.scrollIntoView({ block: "nearest" });
    this.edition = edition;
    this.status.say("");
  }
}
