// What a form starts from.

/** @typedef {import("./values.js").Schema} Schema */
/** @typedef {import("./values.js").Type} Type */

/**
 * A value to start from, where the rules give no default.
 * @param {Schema} schema
 * @param {Type} named
 * @param {number} turn Varies the row of a roster, so that two sides differ.
 * @returns {any}
 */
export function suggestion(schema, named, turn = 0) {
  const type = schema.whole(named);
  switch (type.kind) {
    case "bool":
      return false;
    case "int":
      if (type.clamps && type.low >= 0 && type.high <= 1000) return type.high;
      return Math.max(type.low, Math.min(type.high, type.low >= 0 && type.high >= 20 ? 10 : 1));
    case "number":
      return 1;
    case "dice":
      return "d6";
    case "text":
      return "";
    case "hex":
      return schema.hexes.at(turn, turn);
    case "enum":
      return type.labels[0];
    case "unit":
      return type.labels[turn % type.labels.length];
    case "record":
      return Object.fromEntries(type.fields.map((field, i) => [field.name, initial(schema, field, turn + i)]));
    case "list":
      return type.limit === 0 ? [] : [suggestion(schema, type.item, turn)];
    case "per":
      return Object.fromEntries(schema.whole(type.key).labels.map((key) => [key, suggestion(schema, type.item)]));
    case "map":
      return Array(8).fill(Array(8).fill(suggestion(schema, type.item)));
    case "optional":
      return null;
    default:
      return [];
  }
}

/**
 * @param {Schema} schema
 * @param {import("../javascript/common.js").FieldDescription} field
 * @param {number} turn
 */
export function initial(schema, field, turn) {
  return "default" in field ? field.default : suggestion(schema, field.type, turn);
}
