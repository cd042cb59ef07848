// Says what a panel is working on, with its progress and a button that stops it.

import { button, make } from "../../toolkit/bindings/page/dom.js";

export class Status {
  words = make("span", { role: "status" });
  bar = make("progress", { "aria-label": "Progress" });

  /** @param {() => void} stop */
  constructor(stop) {
    this.element = make("span", { class: "working" }, this.words, this.bar, button("Stop", stop));
    this.say("");
  }

  /** @param {string} words */
  say(words, isBusy = false) {
    this.words.textContent = words;
    this.element.ariaBusy = String(isBusy);
    this.bar.removeAttribute("value");
  }

  /** @param {number} done */
  advance(done) {
    if (done > 0) this.bar.value = done;
  }
}
