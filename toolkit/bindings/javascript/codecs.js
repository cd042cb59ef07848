// Values to and from the library's words. In JavaScript a value is as `run --json` prints it, so one that is not in
// its usual form goes as JSON, which the library reads or refuses.

import { toJson } from "./engine.js";

/** @typedef {{ words: Int32Array, at: number }} Reply */

/**
 * @typedef {object} Codec
 * @property {(reply: Reply) => any} read
 * @property {(out: number[], value: any) => boolean} fits Writes a value that is in its usual form, and no other.
 * @property {Map<string, number>} [places] Of an enum's labels.
 */

const JSON_FOLLOWS = -(2 ** 31);
export const LEFT_OUT = JSON_FOLLOWS + 1;

/** @type {(reply: Reply) => number} */
const next = (reply) => reply.words[reply.at++];

/** @type {(value: any) => boolean} */
export const isPlainObject = (value) =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** @type {(value: unknown, name?: string) => string} */
export const asJson = (value, name = "value") =>
  JSON.stringify(value, (key, part) => toJson(key || name, part)) ?? "null";

/** @type {(out: number[], text: string) => true} */
export function putText(out, text) {
  const start = out.push(0);
  for (const character of text) out.push(character.codePointAt(0) ?? 0);
  out[start - 1] = out.length - start;
  return true;
}

/** @type {(out: number[], codec: Codec, value: unknown, name?: string) => true} */
export function put(out, codec, value, name) {
  const start = out.length;
  if (codec.fits(out, value)) return true;
  out.length = start;
  out.push(JSON_FOLLOWS);
  return putText(out, asJson(value, name));
}

/** @type {(out: number[], word: number) => true} */
const putWord = (out, word) => (out.push(word), true);

// ---- Single values ----

/** @type {Codec} */
export const BOOL = {
  read: (reply) => next(reply) !== 0,
  fits: (out, value) => typeof value === "boolean" && putWord(out, Number(value)),
};

/** @type {Codec} */
export const INT = {
  read: next,
  fits: (out, value) => typeof value === "number" && (value | 0) === value && value > LEFT_OUT && putWord(out, value),
};

/** @type {(reply: Reply) => number | string} */
function readWide(reply) {
  const [low, high] = [next(reply) >>> 0, next(reply)];
  const wide = high * 2 ** 32 + low;
  return Number.isSafeInteger(wide) ? wide : String((BigInt(high) << BigInt(32)) + BigInt(low));
}

/** @type {Codec} */
export const NUMBER = {
  read(reply) {
    reply.at++;
    const [above, below] = [readWide(reply), readWide(reply)];
    return below === 1 ? above : `${above}/${below}`;
  },
  fits: (out, value) => Number.isSafeInteger(value) && out.push(4, value | 0, Math.floor(value / 2 ** 32), 1, 0) > 0,
};

/** @type {Codec} */
export const TEXT = {
  read(reply) {
    let text = "";
    for (let count = next(reply); count > 0; count--) text += String.fromCodePoint(next(reply));
    return text;
  },
  fits: (out, value) => typeof value === "string" && putText(out, value),
};

/** @type {(labels: string[]) => Codec} */
export function enumeration(labels) {
  const places = new Map(labels.map((label, place) => [label, place]));
  return {
    places,
    read: (reply) => labels[next(reply)],
    fits(out, value) {
      const place = places.get(value);
      return place !== undefined && putWord(out, place);
    },
  };
}

// ---- Values with parts ----

/** @typedef {[name: string, codec: Codec][]} Fields */

/**
 * Writes each member of an object, or that it is left out. False if it has others.
 * @type {(out: number[], fields: Fields, value: any) => boolean}
 */
export function putFields(out, fields, value) {
  if (!isPlainObject(value)) return false;
  let found = 0;
  for (const [name, codec] of fields) {
    const isThere = Object.prototype.hasOwnProperty.call(value, name);
    const part = isThere ? value[name] : undefined;
    found += Number(isThere);
    if (part === undefined) out.push(LEFT_OUT);
    else put(out, codec, part, name);
  }
  return found === Object.keys(value).length;
}

/** @type {(fields: Fields) => Codec} */
export function record(fields) {
  // Copies of this have one shape, and even a member named `__proto__` is their own.
  const blank = Object.fromEntries(fields.map(([name]) => [name, null]));
  return {
    read(reply) {
      reply.at++;
      const made = { ...blank };
      for (const [name, codec] of fields) made[name] = codec.read(reply);
      return made;
    },
    fits: (out, value) => putWord(out, fields.length) && putFields(out, fields, value),
  };
}

/** @type {(fields: Fields) => Codec} */
function wholeRecord(fields) {
  const { read, fits } = record(fields);
  return { read, fits: (out, value) => fields.every(([name]) => value?.[name] !== undefined) && fits(out, value) };
}

export const HEX = wholeRecord([
  ["q", INT],
  ["r", INT],
]);

/** @type {(key: Codec) => string[]} */
const labelsOf = (key) => [...(key.places?.keys() ?? [])];

/** @type {(key: Codec, item: Codec) => Codec} */
export const per = (key, item) => wholeRecord(labelsOf(key).map((label) => [label, item]));

/** @type {(item: Codec) => Codec} */
export const optional = (item) => ({
  read: (reply) => (next(reply) ? item.read(reply) : null),
  fits(out, value) {
    if (value === null) return putWord(out, 0);
    const maySayNothing = typeof value === "string" && !item.places;
    return !maySayNothing && putWord(out, 1) && item.fits(out, value);
  },
});

/** @type {(item: Codec) => Codec} */
export const list = (item) => ({
  read(reply) {
    const items = [];
    for (let count = next(reply); count > 0; count--) items.push(item.read(reply));
    return items;
  },
  fits(out, value) {
    if (!Array.isArray(value)) return false;
    out.push(value.length);
    for (const each of value) put(out, item, each);
    return true;
  },
});

/**
 * A tag with an int is `"brutal 2"`, and one with other values is `{hardy: {...}}`.
 * @type {(key: Codec, valued: Record<number, Codec>) => Codec}
 */
export function set(key, valued) {
  const labels = labelsOf(key);
  return list({
    read(reply) {
      const tag = next(reply);
      const [label, codec] = [labels[tag], valued[tag]];
      return !codec ? label : codec === INT ? `${label} ${next(reply)}` : { [label]: codec.read(reply) };
    },
    fits(out, value) {
      const tag = key.places?.get(value);
      return tag !== undefined && !valued[tag] && putWord(out, tag);
    },
  });
}

/** @type {(item: Codec) => Codec} */
export function board(item) {
  /** @type {Codec["fits"]} */
  const fits = (out, cell) => (cell === null ? putWord(out, 0) : putWord(out, 1) && put(out, item, cell));
  const rows = list(list({ read: optional(item).read, fits }));
  return { ...rows, fits: (out, value) => Array.isArray(value) && value.every(Array.isArray) && rows.fits(out, value) };
}

/** @type {(item: Codec) => Codec} */
export function edges(item) {
  const side = record([
    ["a", HEX],
    ["b", HEX],
    ["value", item],
  ]);
  return { read: list(side).read, fits: () => false };
}
