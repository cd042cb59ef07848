// A game: its name, its files, and which of them is the ruleset to play.

/** @typedef {Map<string, Uint8Array>} Files By path, with `/` between the parts. Bytes are replaced, never changed. */
/** @typedef {{ name: string, main: string, files: Files }} Edition A game as it stood at one time. */
/** @typedef {{ name?: string, main?: string, files?: Map<string, Uint8Array | null> }} Patch Null removes a file. */
/** @typedef {{ paths: string[], changesList: boolean, author: unknown }} Change */

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const RULESET = /^\ufeff?[ \t]*ruleset[ \t]+(\S+)(?:[ \t]+extends[ \t]*["“„]([^"”“\n]*))?/m;

/**
 * Null for a file that is not UTF-8, such as a workbook. Any byte order mark is kept.
 * @param {Uint8Array} bytes
 */
export function textOf(bytes) {
  try {
    return bytes.includes(0) ? null : UTF8.decode(bytes);
  } catch (_) {
    return null;
  }
}

/** @param {string} text */
export function bytesOf(text) {
  return new TextEncoder().encode(text);
}

/**
 * @param {Uint8Array | null | undefined} a
 * @param {Uint8Array | null | undefined} b
 */
export function areSame(a, b) {
  return a && b ? a.length === b.length && a.every((byte, i) => byte === b[i]) : !a && !b;
}

/** @param {string} path */
export function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * Throws unless each path could be a file's, inside one folder, on any computer.
 * @param {string[]} paths
 */
export function checkPaths(paths) {
  const all = new Set(paths);
  for (const path of paths) {
    const parts = path.split("/");
    if (parts.some((part) => /^\.{0,2}$|[\p{Cc}\\]|^[a-z]:/iu.test(part) || bytesOf(part).length > 255))
      throw new Error(`“${path}” cannot name a file of a game.`);
    const folder = parts.map((_, i) => parts.slice(0, i).join("/")).find((start) => all.has(start));
    if (folder) throw new Error(`“${folder}” cannot be both a file and a folder.`);
  }
}

/**
 * `path`, or if that is taken, the same with a number.
 * @param {Files} files
 * @param {string} path
 */
export function freePath(files, path) {
  let free = path;
  for (let i = 2; files.has(free); i++) free = path.replace(/(\.[^./]*)?$/, `_${i}$1`);
  return free;
}

/**
 * The files that can be played. Whole games come before settings, and those nearer the top first.
 * @param {Files} files
 */
export function rulesets(files) {
  const found = [...files].flatMap(([path, bytes]) => {
    const line = /\.rules$/i.test(path) && RULESET.exec(textOf(bytes) ?? "");
    return line ? [{ path, name: line[1], isSetting: line[2] !== undefined }] : [];
  });
  return found.sort(
    (a, b) => Number(a.isSetting) - Number(b.isSetting) || a.path.split("/").length - b.path.split("/").length,
  );
}

/**
 * A file may be named by the way that it was reached, as in `units/../troops.csv`.
 * @param {string} path
 */
export function plainPath(path) {
  return decodeURIComponent(new URL(path.split("/").map(encodeURIComponent).join("/"), "file:///").pathname.slice(1));
}

/**
 * The file that the main one extends, if it is a setting.
 * @param {Edition} edition
 */
export function baseOf({ main, files }) {
  const named = RULESET.exec(textOf(files.get(main) ?? new Uint8Array()) ?? "")?.[2];
  return named ? plainPath(`${main}/../${named}`) : null;
}

export class Game {
  /** @param {Edition} edition */
  constructor(edition) {
    this.edition = edition;
    /** @type {Set<(change: Change) => void>} */
    this.listeners = new Set();
  }

  get files() {
    return this.edition.files;
  }

  /** @param {(change: Change) => void} listener */
  listen(listener) {
    this.listeners.add(listener);
  }

  /**
   * Gives the patch that would undo it.
   * @param {Patch} patch
   * @param {unknown} [author] So that whoever made a change can pass over the news of it.
   * @returns {Patch}
   */
  change(patch, author) {
    const old = this.edition;
    const files = new Map(old.files);
    const changed = [...(patch.files ?? [])].filter(([path, bytes]) => !areSame(files.get(path), bytes));
    for (const [path, bytes] of changed) {
      if (bytes) files.set(path, bytes);
      else files.delete(path);
    }
    const paths = changed.map(([path]) => path);
    const changesList = paths.some((path) => files.has(path) !== old.files.has(path));
    if (changesList) checkPaths([...files.keys()]);
    const { name = old.name, main: wanted = old.main } = patch;
    const main = files.has(wanted) ? wanted : (rulesets(files)[0]?.path ?? "");
    if (paths.length || name !== old.name || main !== old.main) {
      this.edition = { name, main, files };
      for (const listener of this.listeners) listener({ paths, changesList, author });
    }
    return { main: old.main, files: new Map(paths.map((path) => [path, old.files.get(path) ?? null])) };
  }
}
