// The names that a map prints in its hexes, as in runtime/numbering.h. The engine reads them back.

/** @typedef {import("../javascript/common.js").Hex} Hex */

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

export class Hexes {
  /** @param {import("../javascript/common.js").Description} description */
  constructor({ layout, numbering }) {
    this.isFlat = layout.endsWith("q");
    this.isOdd = layout.startsWith("odd");
    this.least = numbering ? 0 : 1;
    this.numbering = numbering || { column: 1, row: 1 };
  }

  /**
   * How far the layout shifts a row or column, counted from 0.
   * @param {number} line
   */
  shift(line) {
    return (this.isOdd ? line - (line & 1) : line + (line & 1)) / 2;
  }

  /**
   * The hex in a cell of a board, counted from 0.
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    return this.isFlat ? { q: x, r: y - this.shift(x) } : { q: x - this.shift(y), r: y };
  }

  /**
   * Where a hex is drawn, if each is 52 across its flats.
   * @param {Hex} hex
   */
  centre({ q, r }) {
    return this.isFlat ? { x: 45 * q, y: 52 * r + 26 * q } : { x: 52 * q + 26 * r, y: 45 * r };
  }

  /**
   * The column and the row that are printed, with A as 1.
   * @param {Hex} hex
   */
  printed({ q, r }) {
    const { column, row, slant, columns_descend, rows_descend } = this.numbering;
    const line = this.isFlat ? q : r;
    const lead = !slant ? this.shift(line) : slant < 0 ? line : 0;
    const [across, down] = this.isFlat ? [q, r + lead] : [q + lead, r];
    return [column + (columns_descend ? -across : across), row + (rows_descend ? -down : down)];
  }

  /**
   * Empty for a number that has none.
   * @param {number} number
   */
  letters(number) {
    const [laps, last] = [Math.floor((number - 1) / 26), ALPHABET[(number - 1) % 26]];
    if (!last || laps > (this.numbering.doubled_letters ? 3 : 26)) return "";
    return this.numbering.doubled_letters ? last.repeat(laps + 1) : ALPHABET.charAt(laps - 1) + last;
  }

  /** @param {Hex} hex */
  name(hex) {
    const { lettered, rows_first, padded } = this.numbering;
    const [column, row] = this.printed(hex);
    const [first, second] = rows_first ? [row, column] : [column, row];
    /** @type {(number: number) => string} */
    const twoDigits = (number) => String(number).padStart(2, "0");
    if (!(first >= (lettered ? 1 : this.least) && second >= this.least)) return `hex(${hex.q}, ${hex.r})`;
    if (lettered && this.letters(first) && second < 1e4)
      return this.letters(first) + (padded ? twoDigits(second) : second);
    return !lettered && first < 100 && second < 100 ? twoDigits(first) + twoDigits(second) : `cell(${column}, ${row})`;
  }

  /**
   * A board's rows without the margins along its top and left, if it has those that the map prints.
   * @param {string[][]} rows
   */
  withoutMargins(rows) {
    /** @type {(text: string, number: number) => boolean} */
    const heads = (text, number) =>
      text !== "" && (Number(text) === number || text.toUpperCase() === this.letters(number));
    const [top, ...rest] = rows;
    const hasTop = top.slice(1).every((text, x) => heads(text, this.printed(this.at(x, 0))[0]));
    const hasLeft = rest.every(([text], y) => heads(text, this.printed(this.at(0, y))[1]));
    return !top[0] && top.length > 2 && rest.length > 1 && hasTop && hasLeft ? rest.map((row) => row.slice(1)) : rows;
  }
}
