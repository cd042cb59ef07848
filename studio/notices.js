// What the studio has to tell, in a strip under its heading. It stays until it is closed or replaced.

import { button, make, refill } from "../toolkit/bindings/page/dom.js";

export class Notices {
  element = make("div", { class: "notices", role: "alert" });
  /** @type {Node | null} */
  lastError = null;

  /**
   * @param {string} text
   * @param {string} [label] Of a button.
   * @param {() => unknown} [act]
   */
  say(text, label, act) {
    const offer = label && act && button(label, () => (this.clear(), this.attempt(act)));
    refill(
      this.element,
      make("span", {}, text),
      offer,
      button("Close", () => this.clear()),
    );
  }

  /**
   * The offer lasts until one of the files is changed again, since it would then undo that too.
   * @param {string} text
   * @param {import("./game/game.js").Game} game
   * @param {import("./game/game.js").Patch} undoing
   */
  offerUndo(text, game, undoing) {
    this.say(text, "Undo", () => game.change(undoing));
    const said = this.element.firstChild;
    game.listen(({ paths }) => said?.isConnected && paths.some((path) => undoing.files?.has(path)) && this.clear());
  }

  clear() {
    refill(this.element);
  }

  /**
   * Tells of any error that the work ends in.
   * @param {() => unknown} work
   */
  async attempt(work) {
    if (this.lastError?.isConnected) this.clear();
    try {
      await work();
    } catch (error) {
      this.say(error instanceof Error ? error.message : String(error));
      this.lastError = this.element.firstChild;
    }
  }
}
