// A board, or its edges, typed or pasted as CSV.

import { changed, labelled } from "./controls.js";
import { make } from "./dom.js";

/** @typedef {import("./controls.js").Slot} Slot */
/** @typedef {import("./controls.js").Editor} Editor */

/**
 * Reads CSV, or cells pasted from a spreadsheet.
 * @param {string} text
 */
function readCells(text) {
  const separator = ["\t", ";"].find((candidate) => text.includes(candidate)) || ",";
  const cell = new RegExp(`(?:^|${separator}) *(?:"((?:[^"]|"")*)" *(?=${separator}|$)|([^${separator}]*))`, "g");
  return text
    .replace(/^\uFEFF|[\r\n]+$/g, "")
    .split(/\r\n?|\n/)
    .map((line) =>
      [...` ${line}`.matchAll(cell)].map(([, quoted, bare]) =>
        (quoted === undefined ? bare : quoted.replace(/""/g, '"')).trim(),
      ),
    );
}

/** @param {string[][]} rows */
function writeCells(rows) {
  /** @type {(text: string) => string} */
  const cell = (text) => (/[",]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text);
  return rows.map((row) => row.map(cell).join(",")).join("\n");
}

/** @type {(slot: Slot) => Editor} */
export function boardEditor(slot) {
  const { schema, type } = slot;
  const isMap = type.kind === "map";
  /** @type {(value: any) => string} */
  const plain = (value) => (value === null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value));
  /** @type {(text: string) => any} */
  const parsed = (text) => {
    try {
      return /^[[{]/.test(text) ? JSON.parse(text) : text || null;
    } catch (_) {
      return text;
    }
  };
  /** @type {(row: any) => string[]} */
  const cells = (row) => {
    const { a, b, value } = Object(row);
    return isMap
      ? [row].flat().map(plain)
      : [...[a, b].map((hex) => schema.text({ kind: "hex", name: "" }, hex)), plain(value)];
  };
  const area = make(
    "textarea",
    { rows: 6, spellcheck: "false", wrap: "off" },
    writeCells([slot.value].flat().map(cells)),
  );
  const file = make("input", {
    type: "file",
    accept: ".csv,text/csv",
    "aria-label": `Read ${slot.label} from a CSV file`,
  });
  file.addEventListener("change", async () => {
    if (file.files && file.files[0]) area.value = await file.files[0].text();
    changed(area);
  });
  const form = isMap
    ? "A line for each row of the board; an empty cell is off it."
    : `A line for each hexside: ${[0, 1].map((x) => schema.hexes.name(schema.hexes.at(x, 0)))},value`;
  const element = labelled({ ...slot, doc: [slot.doc, form].filter(Boolean).join(" ") }, area);
  element.classList.add("wide");
  element.append(file);
  function value() {
    const rows = readCells(area.value);
    if (isMap) return schema.hexes.withoutMargins(rows).map((row) => row.map(parsed));
    return rows
      .filter((row) => row.some(Boolean) && row[0].toLowerCase() !== "a")
      .map(([a, b, text]) => ({ a, b, value: parsed(text) }));
  }
  return { element, value };
}
