// Panels of which one is shown at a time.

import { button, make } from "../../toolkit/bindings/page/dom.js";

/** @typedef {{ element: HTMLElement, shown?(): void }} Panel */

export class Tabs {
  current = "";

  /**
   * @param {string} label
   * @param {Record<string, Panel>} panels By the words on their tabs.
   */
  constructor(label, panels) {
    this.panels = panels;
    this.buttons = Object.keys(panels).map((name) => button(name, () => this.show(name)));
    this.bar = make("div", { class: "strip", role: "group", "aria-label": label }, ...this.buttons);
    this.pages = Object.values(panels).map(({ element }) => make("div", { class: "page" }, element));
    this.element = make("section", { class: "tabbed" }, this.bar, ...this.pages);
  }

  /** @param {string} name */
  show(name) {
    this.current = name;
    Object.keys(this.panels).forEach((own, i) => {
      this.buttons[i].ariaPressed = String(own === name);
      this.pages[i].hidden = own !== name;
    });
    this.refresh();
  }

  refresh() {
    this.panels[this.current].shown?.();
  }
}
