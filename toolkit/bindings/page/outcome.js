// Shows the result of a call.

import { make, paged } from "./dom.js";
import { alike, capitalised, present, runsOf, titled } from "./values.js";

/** @typedef {import("./values.js").Schema} Schema */

const LONGEST_HEADLINE = 60;

/**
 * A record's first field is its headline, and the others stand below.
 * @param {Schema} schema
 * @param {import("./values.js").Entry} entry
 * @param {any} result
 * @returns {HTMLElement[]}
 */
export function resultView(schema, entry, result) {
  /** @type {(label: string, text: string) => HTMLElement[]} */
  const headline = (label, text) => [
    make("p", { class: "eyebrow" }, label),
    make("p", { class: text.length > LONGEST_HEADLINE ? "" : "headline" }, capitalised(text)),
  ];
  if (!entry.result) return headline(titled(entry.name), "Played out");
  const type = schema.whole(result === null ? entry.result : present(entry.result));
  if (type.kind === "list" && ["record", "unit"].includes(type.item.kind) && result.length) {
    const list = make("ul");
    const more = paged(list, runsOf(result), (run) => make("li", {}, schema.runText(type.item, run)));
    return [make("p", { class: "eyebrow" }, "Result"), list, more];
  }
  if (type.kind !== "record" || !type.fields.length) return headline("Result", schema.text(type, result));
  const [first, ...others] = type.fields;
  const facts = others
    .filter((field) => !alike(result[field.name], field.default))
    .flatMap(({ name, type }) => [make("dt", {}, titled(name)), make("dd", {}, schema.brief(type, result[name]))]);
  return [
    ...headline(titled(first.name), schema.brief(first.type, result[first.name])),
    make("dl", { class: "facts" }, ...facts),
  ];
}
