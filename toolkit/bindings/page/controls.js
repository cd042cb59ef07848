// The parts that every editor is made of.

import { make } from "./dom.js";
import { prose, worded } from "./values.js";

/** @typedef {import("./values.js").Schema} Schema */
/** @typedef {import("./values.js").Whole} Whole */
/** @typedef {{ element: HTMLElement, value: () => any }} Editor */

/**
 * @typedef {object} Slot What is being edited.
 * @property {Schema} schema
 * @property {Whole} type
 * @property {any} value
 * @property {string} label
 * @property {string} [doc]
 * @property {boolean} [bare] The label is for screen readers alone.
 */

let idCount = 0;

/**
 * Tells the form of a change that no control reports.
 * @param {HTMLElement} element
 */
export function changed(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * @param {Slot} slot
 * @param {HTMLElement} control
 */
export function labelled({ label, doc, bare }, control) {
  control.id = `control-${++idCount}`;
  const about = doc && make("p", { class: "doc", id: `${control.id}-doc` }, prose(doc));
  if (about) control.setAttribute("aria-describedby", about.id);
  const caption = make("label", { for: control.id, class: bare ? "unseen" : undefined }, label);
  return make("div", { class: doc && doc.length > 40 ? "field wide" : "field" }, caption, control, about);
}

/**
 * @param {Slot} slot
 * @param {string} style
 * @param {...import("./dom.js").Child} children
 */
export function grouped({ label, doc, bare }, style, ...children) {
  const legend = make("legend", { class: bare ? "unseen" : undefined }, label);
  return make("fieldset", { class: style }, legend, doc && make("p", { class: "doc" }, prose(doc)), ...children);
}

/**
 * @param {any} value
 * @param {{ [name: string]: string | number | undefined }} attributes
 */
export function numberBox(value, attributes) {
  return make("input", { type: "number", step: 1, required: true, value: String(value), ...attributes });
}

/**
 * @param {string[]} labels
 * @param {any} value
 * @param {string[]} [titles]
 */
export function labelMenu(labels, value, titles = []) {
  const all = labels.includes(value) ? labels : [String(value), ...labels];
  const select = make("select");
  all.forEach((label, i) => {
    const title = all === labels && titles[i];
    select.append(
      make("option", { value: label, selected: label === value }, title ? `${title} (${label})` : worded(label)),
    );
  });
  return select;
}
