// The controls for a value of each type. A value that is no use, as from a damaged link, is shown as it is or left
// empty, so that the player is told of it and nothing is guessed.

import { boardEditor } from "./board_editor.js";
import { changed, grouped, labelled, labelMenu, numberBox } from "./controls.js";
import { button, checkBox, foldout, make } from "./dom.js";
import { suggestion } from "./suggestions.js";
import { alike, captionOf, prose, runsOf, worded } from "./values.js";

/** @typedef {import("./values.js").Schema} Schema */
/** @typedef {import("./values.js").Whole} Whole */
/** @typedef {import("./values.js").Type} Type */
/** @typedef {import("./controls.js").Slot} Slot */
/** @typedef {import("./controls.js").Editor} Editor */

const MOST_IN_LIST = 65535;

/** @type {(slot: Slot) => Editor} */
function boolEditor({ label, value, doc }) {
  const { box, element } = checkBox(label, value === true);
  const about = doc && make("p", { class: "doc" }, prose(doc));
  return { element: make("div", { class: doc ? "field wide" : "field" }, element, about), value: () => box.checked };
}

/** @type {(slot: Slot) => Editor} */
function intEditor(slot) {
  const box = numberBox(slot.value, { min: slot.type.low, max: slot.type.high });
  return { element: labelled(slot, box), value: () => Number(box.value) };
}

/** @type {(slot: Slot) => Editor} */
function textEditor(slot) {
  const placeholder = slot.type.kind === "dice" ? "2d6+1" : "3, 1.5 or 7/2";
  const box = make("input", { value: String(slot.value), placeholder, required: true, autocapitalize: "off" });
  return { element: labelled(slot, box), value: () => (box.value === String(slot.value) ? slot.value : box.value) };
}

/** @type {(slot: Slot) => Editor} */
function wordsEditor(slot) {
  const box = make("input", { value: String(slot.value) });
  return { element: labelled(slot, box), value: () => box.value };
}

/**
 * Its button asks, by the event `pickhex`, for the box to be filled from a map.
 * @type {(slot: Slot) => Editor}
 */
function hexEditor(slot) {
  const name = slot.value ? slot.schema.text(slot.type, slot.value) : "";
  const box = make("input", { value: name, required: true, autocapitalize: "characters" });
  const pick = () => box.dispatchEvent(new CustomEvent("pickhex", { bubbles: true, detail: slot.label }));
  const element = labelled(slot, box);
  const pair = make("div", { class: "pair" });
  box.replaceWith(pair);
  pair.append(box, button("Map", pick, { class: "on-map", "aria-label": `${slot.label}: choose on the map` }));
  return { element, value: () => (box.value === name ? slot.value : box.value) };
}

/** @type {(slot: Slot) => Editor} */
function enumEditor(slot) {
  const select = labelMenu(slot.type.labels, slot.value, slot.type.titles);
  return { element: labelled(slot, select), value: () => select.value };
}

/**
 * The values of a tag, for each time that it is borne.
 * @param {Slot} slot The set.
 * @param {import("../javascript/common.js").FieldDescription} tag
 * @returns {Editor}
 */
function instancesEditor({ schema, value }, { name, type }) {
  const given = [value].flat().flatMap((member) => (Object.keys(Object(member)).includes(name) ? [member[name]] : []));
  const { limit, item } = schema.whole(type);
  const shape = limit === 1 ? item : type;
  const start = given.length ? (limit === 1 ? given[0] : given) : null;
  const optional = /** @type {Whole} */ ({ kind: "optional", item: shape });
  const inner = editor({ schema, type: optional, value: start, label: worded(name) });
  return { element: inner.element, value: () => [inner.value() || []].flat().map((values) => ({ [name]: values })) };
}

/** @type {(slot: Slot) => Editor} */
function setEditor(slot) {
  const { labels, valued = [] } = slot.schema.whole(slot.type.key);
  const { fields = [] } = slot.type;
  const instances = new Map(fields.map((tag) => [tag.name, instancesEditor(slot, tag)]));
  const given = [slot.value].flat().flatMap((member) => (typeof member === "object" ? [] : [String(member)]));
  /** @type {(member: string) => string} */
  const labelOf = (member) => (labels.includes(member) ? member : member.replace(/ -?\d+$/, ""));
  const members = [...new Set([...labels, ...given.map(labelOf)])].map((label) => {
    const own = instances.get(label);
    if (own) return { elements: [own.element], value: own.value };
    const member = given.find((text) => labelOf(text) === label);
    const { box, element } = checkBox(worded(label), member !== undefined);
    const amount =
      valued.includes(label) && numberBox(member ? member.slice(label.length + 1) : 1, { "aria-label": label });
    if (amount) {
      amount.hidden = !box.checked;
      box.addEventListener("input", () => (amount.hidden = !box.checked));
    }
    const text = () => (amount ? `${label} ${amount.value}` : label);
    return { elements: amount ? [element, amount] : [element], value: () => (box.checked ? [text()] : []) };
  });
  return {
    element: grouped(slot, "", make("div", { class: "chips" }, ...members.flatMap((member) => member.elements))),
    value: () => members.flatMap((member) => member.value()),
  };
}

/**
 * @param {Schema} schema
 * @param {{ name: string, type: Type, doc?: string }[]} fields
 * @param {any} values
 * @returns {Editor}
 */
export function fieldsEditor(schema, fields, values) {
  const editors = fields.map(({ name, type, doc }) =>
    editor({ schema, type: schema.whole(type), value: Object(values)[name], ...captionOf({ name, doc }) }),
  );
  return {
    element: make("div", { class: "fields" }, ...editors.map(({ element }) => element)),
    value: () => Object.fromEntries(fields.map(({ name }, i) => [name, editors[i].value()])),
  };
}

/** @type {(slot: Slot) => Editor} */
function recordEditor(slot) {
  const { schema, type } = slot;
  const fields =
    type.kind === "per" ? schema.whole(type.key).labels.map((name) => ({ name, type: type.item })) : type.fields;
  const { element, value } = fieldsEditor(schema, fields, slot.value);
  const isLong = fields.length > 3 && !slot.bare;
  const shown = isLong ? make("details", {}, make("summary", {}, "Adjust"), element) : element;
  return { element: grouped(slot, "group", shown), value };
}

/**
 * A menu of the roster. The value is a row's name, with only the fields that differ from that row.
 * @type {(slot: Slot) => Editor}
 */
function unitEditor(slot) {
  const { schema, type } = slot;
  let given = typeof slot.value === "string" ? { name: slot.value } : Object(slot.value);
  const select = labelMenu(type.labels, given.name, type.titles);
  select.setAttribute("aria-label", slot.label);
  /** @type {Editor | null} */
  let fields = null;

  function differences() {
    const row = schema.row(type, select.value);
    const all = Object.entries(fields ? fields.value() : given);
    return Object.fromEntries(all.filter(([name, value]) => name !== "name" && !alike(value, row[name])));
  }
  function adjuster() {
    fields = null;
    const names = Object.keys(differences()).map(worded).join(", ");
    return foldout(names ? `Adjusted: ${names}` : "Adjust", () => {
      fields = fieldsEditor(schema, type.fields.slice(1), { ...schema.row(type, select.value), ...given });
      return fields.element;
    });
  }
  let details = adjuster();
  select.addEventListener("input", () => {
    given = {};
    const old = details;
    details = adjuster();
    details.open = old.open;
    old.replaceWith(details);
  });
  return {
    element: grouped(slot, "group", select, details),
    value: () => (Object.keys(differences()).length ? { name: select.value, ...differences() } : select.value),
  };
}

/** @type {(slot: Slot) => Editor} */
function listEditor(slot) {
  const { schema, type, label } = slot;
  const most = type.limit === undefined ? MOST_IN_LIST : type.limit;
  const list = make("div", { class: "rows" });
  /** @type {Set<() => any[]>} */
  const rows = new Set();
  const counts = () => [...list.children].map((row) => /** @type {HTMLInputElement} */ (row.firstElementChild));
  function checkRoom() {
    const total = counts().reduce((sum, box) => sum + Number(box.value), 0);
    const problem = total > most ? `There is room for ${most} in all, and this makes ${total}.` : "";
    counts().forEach((box, i, all) => box.setCustomValidity(i === all.length - 1 ? problem : ""));
  }
  const add = make("button", { type: "button", class: "quiet", "aria-label": `Add to ${label}` }, "+ Add");

  /** @param {{ count: number, item: any }} run */
  function addRow({ count, item }) {
    const box = numberBox(count, { min: 0, max: most, "aria-label": `How many in ${label}` });
    const one = editor({ schema, type: schema.whole(type.item), value: item, label: `Item of ${label}`, bare: true });
    const items = () => Array(box.validity.valid ? Number(box.value) : 0).fill(one.value());
    const remove = make("button", { type: "button", class: "quiet", "aria-label": `Remove from ${label}` }, "×");
    const row = make("div", { class: "row" }, box, one.element, remove);
    remove.addEventListener("click", () => {
      rows.delete(items);
      row.remove();
      add.focus();
      changed(list);
    });
    rows.add(items);
    list.append(row);
    return box;
  }
  runsOf([slot.value].flat()).forEach(addRow);
  checkRoom();
  list.addEventListener("input", checkRoom);
  add.addEventListener("click", () => {
    addRow({ count: 1, item: suggestion(schema, type.item, rows.size) }).focus();
    changed(list);
  });
  const captioned = { ...slot, label: type.limit === undefined ? label : `${label} (up to ${type.limit})` };
  return { element: grouped(captioned, "group", list, add), value: () => [...rows].flatMap((items) => items()) };
}

/** @type {(slot: Slot) => Editor} */
function optionalEditor(slot) {
  const { schema, value } = slot;
  const type = schema.whole(slot.type.item);
  if (type.kind === "enum") {
    const select = labelMenu(["", ...type.labels], value === null ? "" : value);
    select.options[select.options.length - type.labels.length - 1].text = "(none)";
    return { element: labelled(slot, select), value: () => select.value || null };
  }
  if (["int", "number", "dice", "hex"].includes(type.kind)) {
    const inner = editor({ ...slot, type, value: value ?? "" });
    const box = /** @type {HTMLInputElement} */ (inner.element.querySelector("input"));
    box.required = value !== null && box.value === "";
    box.addEventListener("input", () => (box.required = false));
    box.placeholder = "none";
    return { element: inner.element, value: () => (box.value === "" ? null : inner.value()) };
  }
  const { box, element } = checkBox(slot.label, value !== null);
  const inner = editor({ ...slot, type, value: value === null ? suggestion(schema, type) : value, bare: true });
  const holder = make("fieldset", {}, inner.element);
  const show = () => (holder.hidden = holder.disabled = !box.checked);
  box.addEventListener("input", show);
  show();
  return {
    element: make("div", { class: "field wide" }, element, holder),
    value: () => (box.checked ? inner.value() : null),
  };
}

/** @type {{ [kind: string]: (slot: Slot) => Editor }} */
const EDITORS = {
  bool: boolEditor,
  int: intEditor,
  number: textEditor,
  dice: textEditor,
  text: wordsEditor,
  hex: hexEditor,
  enum: enumEditor,
  set: setEditor,
  record: recordEditor,
  per: recordEditor,
  unit: unitEditor,
  list: listEditor,
  optional: optionalEditor,
  map: boardEditor,
  edges: boardEditor,
};

/** @type {(slot: Slot) => Editor} */
function editor(slot) {
  return EDITORS[slot.type.kind](slot);
}
