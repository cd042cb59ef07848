// What the page knows of a ruleset's types, and how it words their values.

import { Hexes } from "./hexes.js";

/** @typedef {import("../javascript/common.js").TypeDescription} Type */
/** @typedef {import("./types.js").Rules} Rules */
/** @typedef {import("../javascript/common.js").EntryDescription} Entry */
/** @typedef {Required<Type>} Whole A type with whichever members its kind has. */

/**
 * `stop_at` becomes "Stop at", and `a.strength` "A › strength".
 * @param {string} name
 */
export function titled(name) {
  return capitalised(name.replace(/_/g, " ").replace(/\./g, " › "));
}

/**
 * A label that was written as a name reads better without its underscores.
 * @param {string} label
 */
export function worded(label) {
  return label.replace(/(\S)_(?=\S)/g, "$1 ");
}

/**
 * A label or a phrase, to stand alone.
 * @param {string} text
 */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A comment as players read it, without the paragraphs that list commands for the designer.
 * @param {string | undefined} doc
 */
export function prose(doc) {
  const paragraphs = (doc || "").split(/\n\s*\n/).filter((paragraph) => !/^\s*rulec /.test(paragraph));
  return paragraphs.join(" ").replace(/`([^`\n]+)`/g, (_, name) => worded(name));
}

/**
 * A name such as `a` tells a player nothing, so it gives way to its comment, if that is short.
 * @param {{ name: string, doc?: string }} field
 * @returns {{ label: string, doc?: string }}
 */
export function captionOf({ name, doc }) {
  const words = prose(doc).replace(/\.$/, "");
  return name.length === 1 && words && words.length <= 24 ? { label: words } : { label: titled(name), doc };
}

/** @param {number | string} value A whole number, or a fraction such as "7/2". */
export function amountOf(value) {
  const [over, under = 1] = String(value).split("/");
  return Number(over) / Number(under);
}

/** @param {number} figure */
export function rounded(figure) {
  return figure.toLocaleString("en", { maximumFractionDigits: 2 });
}

/** @param {Type} type */
export function isNumeric(type) {
  return type.kind === "int" || type.kind === "number";
}

/**
 * What an optional holds, or else the type itself.
 * @param {Type} type
 */
export function present(type) {
  return type.kind === "optional" && type.item ? type.item : type;
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
export function alike(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * Those that are not their fields' defaults.
 * @param {Entry["parameters"]} fields
 * @param {{ [name: string]: unknown }} values
 */
export function ownValues(fields, values) {
  const changed = fields.filter((field) => !alike(values[field.name], field.default));
  return Object.fromEntries(changed.map(({ name }) => [name, values[name]]));
}

/**
 * Runs of equal items, as an army list has them.
 * @param {any[]} items
 */
export function runsOf(items) {
  /** @type {{ count: number, item: any }[]} */
  const runs = [];
  for (const item of items) {
    const last = runs[runs.length - 1];
    if (last && alike(last.item, item)) last.count++;
    else runs.push({ count: 1, item });
  }
  return runs;
}

export class Schema {
  /** @param {Rules} description */
  constructor(description) {
    this.description = description;
    this.hexes = new Hexes(description);
    this.declared = new Map(description.types.map((type) => [type.name, type]));
  }

  /**
   * An enum, record or unit is only named where it is used.
   * @param {Type} type
   */
  whole(type) {
    const isNamed = ["enum", "record", "unit"].includes(type.kind);
    return /** @type {Whole} */ ((isNamed && this.declared.get(type.name)) || type);
  }

  /**
   * The row of the roster that a unit starts from.
   * @param {Whole} unit
   * @param {any} value
   * @returns {{ [field: string]: any }}
   */
  row(unit, value) {
    return unit.rows[unit.labels.indexOf(typeof value === "string" ? value : value && value.name)] || {};
  }

  /**
   * @param {Type} named
   * @param {any} value
   * @returns {string}
   */
  text(named, value) {
    if (value === null || value === undefined) return "nothing";
    const type = this.whole(named);
    if (present(type).kind === "text") return String(value);
    /** @type {(parts: string[]) => string} */
    const listed = (parts) => parts.join(", ") || "none";
    switch (typeof value === "object" ? type.kind : typeof value) {
      case "boolean":
        return value ? "yes" : "no";
      case "optional":
        return this.text(type.item, value);
      case "hex":
        return this.hexes.name(value);
      case "set":
        return listed(value.map((/** @type {any} */ member) => this.memberText(type, member)));
      case "list":
        return listed(runsOf(value).map((run) => this.runText(type.item, run)));
      case "per":
        return listed(Object.entries(value).map(([key, item]) => `${worded(key)} ${this.text(type.item, item)}`));
      case "record":
        return listed(this.fieldTexts(type, value, {}));
      case "unit": {
        const changed = this.fieldTexts(type, value, this.row(type, value));
        return worded(value.name) + (changed.length ? ` (${changed.join(", ")})` : "");
      }
      case "map":
        return `a board of ${value.length} rows`;
      case "edges":
        return `${value.length} hexsides`;
      default:
        return typeof value === "object" ? JSON.stringify(value) : worded(String(value));
    }
  }

  /**
   * As `text`, but each unit goes by its name alone.
   * @param {Type} named
   * @param {any} value
   * @returns {string}
   */
  brief(named, value) {
    const type = this.whole(present(named));
    if (value === null || typeof value !== "object") return this.text(named, value);
    if (type.kind === "unit") return worded(value.name);
    if (type.kind === "record") {
      const said = type.fields.filter((field) => !alike(value[field.name], field.default));
      return (
        said.map((field) => `${worded(field.name)} ${this.brief(field.type, value[field.name])}`).join(", ") ||
        "as usual"
      );
    }
    if (type.kind !== "list") return this.text(named, value);
    const runs = runsOf(value.map((/** @type {unknown} */ item) => this.brief(type.item, item)));
    return (
      runs
        .map(({ count, item }) => (count > 1 ? `${count} × ${item}` : item))
        .join(type.item.kind === "record" ? "; " : ", ") || "none"
    );
  }

  /**
   * @param {Whole} set
   * @param {any} member A label, or a tag with a record of its values.
   */
  memberText(set, member) {
    if (typeof member === "string") return worded(member);
    const [[name, values]] = Object.entries(member);
    const [instances] = set.fields.filter((field) => field.name === name);
    const { fields } = this.whole(this.whole(instances.type).item);
    return `${worded(name)} (${fields.map((field) => this.text(field.type, values[field.name])).join(", ")})`;
  }

  /**
   * @param {Type} type
   * @param {{ count: number, item: any }} run
   */
  runText(type, { count, item }) {
    return (count > 1 ? `${count} × ` : "") + this.text(type, item);
  }

  /**
   * Each field that differs from `base`, with its name.
   * @param {Whole} type
   * @param {any} value
   * @param {any} base
   */
  fieldTexts(type, value, base) {
    return type.fields
      .filter(({ name }) => name in value && !alike(value[name], base[name]))
      .map((field) => `${worded(field.name)} ${this.text(field.type, value[field.name])}`);
  }

  /**
   * The parts of a value whose odds can be charted.
   * @param {string} path
   * @param {Type} named
   * @returns {{ path: string, type: Type }[]}
   */
  parts(path, named) {
    const type = this.whole(named);
    if (type.kind === "record" || type.kind === "unit") {
      return type.fields.flatMap((field) => this.parts(`${path}.${field.name}`, field.type));
    }
    return type.kind === "map" || type.kind === "edges" ? [] : [{ path, type }];
  }
}

/**
 * The `result` and the `var` parameters.
 * @param {Entry} entry
 * @returns {{ name: string, type: Type }[]}
 */
export function outcomeFields(entry) {
  const changed = entry.parameters.filter((parameter) => parameter.var);
  return entry.result ? [{ name: "result", type: entry.result }, ...changed] : changed;
}
