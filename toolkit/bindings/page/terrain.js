// A colour for each kind of cell or hexside.

import { amountOf, isNumeric, present } from "./values.js";

/** Words that maps have a colour for: a tint, a second for another such kind, and a strong colour for a hexside. */
const MAP_CONVENTIONS = /** @type {const} */ ([
  [/\b(water|sea|ocean|lake|river|stream|ford|coast|canal)s?\b/, "#a9cfe8", "#88b7dc", "#1f6fc0"],
  [/\b(marsh|swamp|bog|fen|mud)(e?s)?\b/, "#b5d3c7", "#97bdb0", "#2f8572"],
  [/\b(forest|wood|jungle|tree|orchard|hedge)s?\b/, "#a3c794", "#82b07e", "#2c7a33"],
  [/\b(mountain|peak|cliff|rock)s?\b/, "#b9a89c", "#a08f84", "#5d4037"],
  [/\b(hill|rough|ridge|slope|crest)s?\b/, "#dbbd96", "#c9a578", "#96621f"],
  [/\b(road|track|trail|bridge|rail|railway)s?\b/, "#f3e0a3", "#e8cd7f", "#b07d00"],
  [/\b(city|town|village|fort|castle|wall|building|ruin)s?\b/, "#cfc0cb", "#b5a4b2", "#55505c"],
  [/\b(desert|sand|beach|dune)s?\b/, "#f7e7b4", "#ecd48e", "#b8962e"],
  [/\b(snow|ice)\b/, "#f6fafd", "#dcebf5", "#7aa7c7"],
  [/\b(clear|plain|open|grass|grassland|field|meadow)s?\b/, "#eef0d8", "#dfe8bd", "#7d9440"],
]);

/**
 * @param {import("./values.js").Schema} schema
 * @param {import("./values.js").Type} item
 * @param {any[]} values
 * @param {boolean} isStrong
 * @returns {{ labelOf: (value: any) => string, colours: Map<string, string> }}
 */
export function terrainKey(schema, item, values, isStrong) {
  const type = schema.whole(present(item));
  const kind = type.kind === "record" && type.fields.find((field) => ["enum", "unit"].includes(field.type.kind));
  /** @type {(value: any) => string} */
  const labelOf = (value) => (kind ? schema.brief(kind.type, value[kind.name]) : schema.brief(type, value));
  const labels = [...new Set(values.map(labelOf))].sort((a, b) =>
    isNumeric(type) ? amountOf(a) - amountOf(b) : a.localeCompare(b),
  );
  const uses = new Map();
  const colours = labels.map((label, i) => {
    const found = MAP_CONVENTIONS.find(([words]) => words.test(label.toLowerCase()));
    const use = uses.get(found) || 0;
    uses.set(found, use + 1);
    if (found && use < (isStrong ? 1 : 2)) return found[isStrong ? 3 : use ? 2 : 1];
    if (isNumeric(type) && !isStrong) return `hsl(38 45% ${92 - (32 * i) / labels.length}%)`;
    return `hsl(${(20 + 137 * i) % 360} ${isStrong ? "60% 38%" : "32% 82%"})`;
  });
  return { labelOf, colours: new Map(labels.map((label, i) => [label, colours[i]])) };
}
