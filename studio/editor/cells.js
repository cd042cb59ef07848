// Where each cell stands in a CSV text, so that an edit changes that cell alone and leaves all else as it was typed.

/** @typedef {{ from: number, to: number, value: string }} Cell */

/**
 * That of a `sep=` line, or else the commonest in the first line that has any.
 * @param {string} text
 */
export function separatorOf(text) {
  const line = /^.*[,;\t|].*/m.exec(text.slice(0, 10000).replace(/"[^"]*"/g, ""))?.[0] ?? "";
  /** @type {(sign: string) => number} */
  const count = (sign) => line.split(sign).length;
  return [",", ";", "\t", "|"].reduce((best, sign) => (count(sign) > count(best) ? sign : best));
}

/**
 * @param {string} text Its lines end in \n.
 * @param {string} separator
 * @returns {Cell[][]}
 */
export function rowsOf(text, separator) {
  const cell = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)" *|([^${separator}\\n]*))([${separator}\\n]|$)`, "gy");
  /** @type {Cell[][]} */
  const rows = [];
  let isRowOpen = false;
  for (const { 0: whole, 1: quoted, 2: bare, 3: end, index } of text.matchAll(cell)) {
    if (!whole && !isRowOpen) break;
    if (!isRowOpen) rows.push([]);
    const value = quoted?.replace(/""/g, '"') ?? bare.trim();
    rows[rows.length - 1].push({ from: index, to: index + whole.length - end.length, value });
    isRowOpen = end === separator;
  }
  return rows;
}

/**
 * @param {string} value
 * @param {string} separator
 */
function spelt(value, separator) {
  return value.includes(separator) || /["\n]/.test(value) ? `"${value.replace(/"/g, '""')}"` : value;
}

/**
 * The changes that put a block of values in a sheet, which grows to hold it.
 * @param {string} text
 * @param {string} separator
 * @param {{ row: number, column: number }} corner
 * @param {string[][]} block
 */
export function changesToPut(text, separator, corner, block) {
  const rows = rowsOf(text, separator);
  const width = Math.max(rows[0]?.length ?? 0, corner.column + block[0].length);
  const changes = [];
  let added = "";
  for (let row = Math.min(corner.row, rows.length); row < corner.row + block.length; row++) {
    const [cells, values] = [rows[row], block[row - corner.row] ?? []];
    const own = cells?.map(({ from, to }) => text.slice(from, to)) ?? Array(width).fill("");
    values.forEach((value, i) => {
      if (value !== (cells?.[corner.column + i]?.value ?? "")) own[corner.column + i] = spelt(value, separator);
    });
    const line = Array.from(own, (raw) => raw ?? "").join(separator);
    if (cells) changes.push({ from: cells[0].from, to: cells[cells.length - 1].to, insert: line });
    else added += `${line}\n`;
  }
  if (added)
    changes.push({ from: text.length, to: text.length, insert: /[^\n]$/.test(text.slice(-1)) ? `\n${added}` : added });
  return changes;
}
