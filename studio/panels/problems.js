// Checks each edition of a game, runs its examples, and lists what is wrong.

import { make, paged, refill } from "../../toolkit/bindings/page/dom.js";
import { hasStatus, Task } from "../../toolkit/bindings/page/task.js";
import { Runner } from "../engine/runner.js";
import { baseOf, plainPath } from "../game/game.js";
import { Status } from "./status.js";

/** @typedef {{ isError: boolean, path: string | null, line: number, column: number, text: string }} Diagnostic */
/** @typedef {{ passed: number, failed: number, diagnostics: Diagnostic[] }} Examples */
/** @typedef {{ edition: import("../game/game.js").Edition, description: import("../../toolkit/bindings/page/types.js").Rules }} SoundRules */

/**
 * @typedef {object} Listener
 * @property {(rules: SoundRules | null) => void} checked Null if there are errors.
 * @property {(diagnostics: Diagnostic[]) => void} found
 * @property {(place: Diagnostic & { path: string }) => void} goTo
 */

const FIRST_PAGE = 30;
const ALL_WELL = "Errors, warnings and examples that fail are listed here, as you type.";

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export class Problems {
  element = make("div", { class: "problems" });
  verdict = make("span", { class: "verdict", role: "status" });
  runner = new Runner();
  task = new Task(this.runner);
  status = new Status(() => this.stop());

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
  }

  end() {
    this.task.end();
    this.runner.cancel();
  }

  stop() {
    this.task.end();
    this.status.say("Stopped until the next edit.");
  }

  /** @param {import("../game/game.js").Edition} edition */
  async check(edition) {
    this.task.end();
    this.task = new Task(this.runner);
    this.runner.edition = edition;
    try {
      if (!edition.main) throw new Error("No file has a line such as `ruleset my_game`, so there is no game to play.");
      await this.work(this.task, edition);
    } catch (error) {
      if (hasStatus(error, "cancelled")) return;
      this.show([{ isError: true, path: null, line: 0, column: 0, text: Object(error).message }]);
      this.listener.checked(null);
    }
    this.status.say("");
  }

  /**
   * @param {Task} task
   * @param {import("../game/game.js").Edition} edition
   */
  async work(task, edition) {
    this.status.say("Checking…", true);
    /** @type {Diagnostic[]} */
    const diagnostics = (await task.ask({ command: "check" })).diagnostics;
    if (diagnostics.some(({ isError }) => isError)) {
      this.show(diagnostics);
      return this.listener.checked(null);
    }
    const description = /** @type {SoundRules["description"]} */ (
      await task.ask({ command: "describe", boards: true })
    );
    this.listener.checked({ edition, description });
    this.status.say("Running the examples…", true);
    const slowly = setTimeout(() => task.isOver || this.show(diagnostics), 100);
    this.show(diagnostics, await this.test(task, edition).finally(() => clearTimeout(slowly)));
  }

  /**
   * A setting does not run its base's examples, but an edit of the base may break them, so those are run too.
   * @param {Task} task
   * @param {import("../game/game.js").Edition} edition
   * @returns {Promise<Examples>}
   */
  async test(task, edition) {
    this.runner.edition = edition;
    const { passed, failed, diagnostics } = await task.ask({ command: "test" });
    const main = baseOf(edition);
    if (!main) return { passed, failed, diagnostics };
    const base = await this.test(task, { ...edition, main });
    return {
      passed: passed + base.passed,
      failed: failed + base.failed,
      diagnostics: [...diagnostics, ...base.diagnostics],
    };
  }

  /**
   * @param {Diagnostic[]} checked
   * @param {Examples} [examples]
   */
  show(checked, { passed, failed, diagnostics: failures } = { passed: 0, failed: 0, diagnostics: [] }) {
    const errors = checked.filter(({ isError }) => isError).length;
    const parts = [
      errors ? counted(errors, "error") : "No errors",
      checked.length > errors && counted(checked.length - errors, "warning"),
      failed && `${failed} of ${counted(passed + failed, "example")} failed`,
      !failed && passed && `${counted(passed, "example")} passed`,
    ];
    this.verdict.textContent = parts.filter(Boolean).join(" · ");
    this.verdict.classList.toggle("faulty", errors + failed > 0);
    const all = [...failures, ...checked].map((each) => ({ ...each, path: each.path && plainPath(each.path) }));
    const list = make("div");
    const more = paged(list, all, (each) => this.itemFor(each), FIRST_PAGE);
    refill(this.element, all.length ? list : make("p", { class: "hint" }, ALL_WELL), more);
    this.listener.found(all);
  }

  /** @param {Diagnostic} diagnostic */
  itemFor(diagnostic) {
    const { path, text, isError } = diagnostic;
    const [head, ...rest] = text.trimEnd().split("\n");
    const onclick = () => path && this.listener.goTo({ ...diagnostic, path });
    const heading = make("button", { type: "button", class: isError ? "faulty" : "warned", onclick }, head);
    return make("div", {}, heading, make("pre", {}, rest.join("\n")));
  }
}
