// One piece of long work at a time, in a worker of its own, with its progress, a stop button and its result.

import { make, refill } from "../../toolkit/bindings/page/dom.js";
import { faultNotice } from "../../toolkit/bindings/page/faults.js";
import { Fault, hasStatus, Task } from "../../toolkit/bindings/page/task.js";
import { alike } from "../../toolkit/bindings/page/values.js";
import { Runner } from "../engine/runner.js";
import { Status } from "./status.js";

/** @typedef {import("../../toolkit/bindings/page/dom.js").Child} Child */
/** @typedef {import("../../toolkit/bindings/page/types.js").Desk} Desk */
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
  /** @type {Desk | null} Likewise, if it depends on the set-up. */
  desk = null;
  warning = make("p", { class: "faulty", role: "status" });

  end() {
    this.task.end();
    this.runner.cancel();
  }

  stop() {
    this.end();
    this.edition = null;
    this.status.say("Stopped.");
  }

  /**
   * Marks a result that is out of date.
   * @param {import("../game/game.js").Edition} edition The newest.
   * @param {Desk} desk Likewise.
   */
  compareWith(edition, desk) {
    const isSameSetup = desk.entry.name === this.desk?.entry.name && alike(desk.values, this.desk.values);
    if (!this.edition || (edition === this.edition && isSameSetup)) return;
    this.result.classList.add("stale");
    this.warning.textContent = `The ${edition === this.edition ? "set-up has" : "rules have"} changed since this was asked.`;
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
    this.edition = edition;
    refill(this.warning);
    refill(this.result).classList.remove("stale");
    const children = await work(this.task).catch((error) => {
      if (hasStatus(error, "cancelled")) return null;
      return [error instanceof Fault ? faultNotice(error) : make("pre", { class: "wrapped faulty" }, error.message)];
    });
    if (!children) return;
    refill(this.result, ...children);
    this.result.scrollIntoView({ block: "nearest" });
    this.status.say("");
  }
}
