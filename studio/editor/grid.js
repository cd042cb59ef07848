// A sheet as a grid. It is only a view of the sheet's text, whose editor has the history of both.

import { redo, undo } from "@codemirror/commands";
import { button, make, paged, refill } from "../../toolkit/bindings/page/dom.js";
import { changesToPut, rowsOf, separatorOf } from "./cells.js";

/** @typedef {{ row: number, column: number }} Place */

const MOST_CELLS_AT_FIRST = 3000;
const WIDEST_COLUMN = 32;

/**
 * @param {number} column
 * @returns {string}
 */
function letterOf(column) {
  return (column >= 26 ? letterOf(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

export class Grid {
  /** @type {Place} */
  place = { row: 1, column: 0 };
  /** @type {import("./cells.js").Cell[][]} */
  rows = [];
  /** @type {(HTMLInputElement | HTMLTextAreaElement)[][]} */
  boxes = [];
  separator = ",";
  width = 0;
  isTyping = false;
  /** For Escape to put back. */
  valueOnEntry = "";

  /** @param {import("@codemirror/view").EditorView} view */
  constructor(view) {
    this.view = view;
    this.element = make("div", { class: "grid", onkeydown: (event) => this.pressed(event) });
    this.tools = [
      button("Insert row", () => this.insertRow()),
      button("Delete row", () => this.deleteRow()),
      button("Delete column", () => this.deleteColumn()),
      button("Undo", () => undo(view)),
    ];
  }

  /** There is always a spare row and a spare column, to type more in. */
  refresh() {
    const text = this.view.state.doc.toString();
    const [oldHeight, oldWidth] = [this.rows.length, this.width];
    if (!this.isTyping) this.separator = separatorOf(text);
    this.rows = rowsOf(text, this.separator);
    this.width = this.rows.reduce((most, cells) => Math.max(most, cells.length), 0);
    if (this.isTyping && this.rows.length === oldHeight && this.width === oldWidth) return;

    const hadFocus = this.element.contains(document.activeElement);
    const { scrollTop, scrollLeft } = this.element;
    const columns = Array.from({ length: this.width + 1 }, (_, column) => {
      const longest = this.rows.reduce((most, cells) => Math.max(most, cells[column]?.value.length ?? 0), 4);
      return make(
        "th",
        { scope: "col", style: `min-width: ${Math.min(longest, WIDEST_COLUMN) + 3}ch` },
        letterOf(column),
      );
    });
    const body = make("tbody");
    this.boxes = [];
    const shown = Math.max(this.place.row + 2, Math.ceil(MOST_CELLS_AT_FIRST / columns.length));
    const more = paged(body, [...this.rows, []], (_, row) => this.rowView(row), shown);
    refill(this.element, make("table", {}, make("thead", {}, make("tr", {}, make("td"), ...columns)), body), more);
    this.element.scrollTo(scrollLeft, scrollTop);
    if (hadFocus) this.focus(this.place, !this.isTyping);
  }

  /** @param {number} row */
  rowView(row) {
    this.boxes[row] = Array.from({ length: this.width + 1 }, (_, column) => {
      const value = this.rows[row]?.[column]?.value ?? "";
      const box = make(value.includes("\n") ? "textarea" : "input", {
        "aria-label": `${this.rows[0]?.[column]?.value || letterOf(column)}, row ${row + 1}`,
        autocomplete: "off",
        spellcheck: "false",
        onfocus: () => {
          this.place = { row, column };
          if (!this.isTyping) this.valueOnEntry = box.value;
        },
        // As in a spreadsheet, typing replaces a cell that has just been clicked.
        onmousedown: (event) => {
          if (document.activeElement === box) return;
          event.preventDefault();
          this.focus({ row, column });
        },
        oninput: () => this.typed(box.value),
        onpaste: (event) => this.pasted(event),
      });
      box.value = value;
      return box;
    });
    const cells = this.boxes[row].map((box) => make("td", {}, box));
    return make("tr", {}, make("th", { scope: "row" }, String(row + 1)), ...cells);
  }

  /** @param {Place} place */
  focus({ row, column }, selects = true) {
    const line = this.boxes[Math.max(0, Math.min(row, this.boxes.length - 1))];
    const box = line[Math.max(0, Math.min(column, this.width))];
    box.focus();
    box.setSelectionRange(selects ? 0 : box.value.length, box.value.length);
  }

  /** @param {number} offset In the text. */
  placeAt(offset) {
    const row = this.rows.findLastIndex((cells) => cells[0].from <= offset);
    return { row, column: this.rows[row]?.findLastIndex(({ from }) => from <= offset) ?? 0 };
  }

  /** @param {number} offset */
  goTo(offset) {
    this.place = this.placeAt(offset);
    this.refresh();
    this.focus(this.place);
  }

  /** @param {{ offset: number, text: string }[]} faults */
  mark(faults) {
    for (const box of this.element.querySelectorAll("[aria-invalid]"))
      for (const name of ["aria-invalid", "title"]) box.removeAttribute(name);
    for (const { offset, text } of faults) {
      const { row, column } = this.placeAt(offset);
      const box = this.boxes[row]?.[column];
      if (box) Object.assign(box, { title: text, ariaInvalid: "true" });
    }
  }

  /**
   * @param {string[][]} block
   * @param {string} userEvent
   */
  put(block, userEvent) {
    const changes = changesToPut(this.view.state.doc.toString(), this.separator, this.place, block);
    this.view.dispatch({ changes, userEvent });
  }

  /** @param {string} value */
  typed(value) {
    this.isTyping = true;
    this.put([[value.trim()]], "input.type");
    this.isTyping = false;
  }

  /** @param {ClipboardEvent} event A spreadsheet copies cells with tabs between them. */
  pasted(event) {
    const text = event.clipboardData?.getData("text/plain").replace(/\r\n?/g, "\n") ?? "";
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    const block = rowsOf(text, "\t").map((cells) => cells.map(({ value }) => value));
    this.put(block, "input.paste");
  }

  /** @param {KeyboardEvent} event */
  pressed(event) {
    const { key, target } = event;
    if (event.isComposing || !(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) return;
    if ((event.ctrlKey || event.metaKey) && /^[yz]$/i.test(key)) {
      event.preventDefault();
      return void (key === "y" || event.shiftKey ? redo : undo)(this.view);
    }
    if (key === "Escape" && target.value !== this.valueOnEntry) this.put([[this.valueOnEntry]], "input");
    const down = Number(key === "ArrowDown" || key === "Enter") - Number(key === "ArrowUp");
    const isLeaving = key === "ArrowLeft" ? !target.selectionStart : target.selectionEnd === target.value.length;
    const right = isLeaving && !event.shiftKey ? Number(key === "ArrowRight") - Number(key === "ArrowLeft") : 0;
    if (!down && !right) return;
    event.preventDefault();
    this.focus({ row: this.place.row + down, column: this.place.column + right });
  }

  insertRow() {
    const from = this.rows[this.place.row]?.[0].from;
    if (from !== undefined)
      this.view.dispatch({ changes: { from, insert: `${this.separator.repeat(this.width - 1)}\n` } });
    this.focus(this.place);
  }

  deleteRow() {
    const [from, to = this.view.state.doc.length] = [0, 1].map((i) => this.rows[this.place.row + i]?.[0].from);
    if (from !== undefined) this.view.dispatch({ changes: { from, to } });
    this.focus(this.place);
  }

  deleteColumn() {
    const { column } = this.place;
    const changes = this.rows.flatMap((cells) => {
      const [before, cell, after] = [cells[column - 1], cells[column], cells[column + 1]];
      return cell ? [{ from: after || !before ? cell.from : before.to, to: after?.from ?? cell.to }] : [];
    });
    this.view.dispatch({ changes });
    this.focus(this.place);
  }
}
