// The games that this browser keeps. Each file has a key of its own, so two tabs can work on one game:
//
//   rulec-studio/ID        {"format": 1, "name": NAME, "main": PATH, "time": MILLISECONDS}
//   rulec-studio/ID/PATH   The file's bytes, a character each.

import { areSame, freePath } from "./game.js";
import { checkFormat, FORMAT, readBytes, spellBytes } from "./packet.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {{ id: string, format: number, name: string, main: string, time: number }} Label */

const PREFIX = "rulec-studio/";

/**
 * What follows `start`, in each key that has it. With storage barred there are none.
 * @param {string} start
 */
function keysAfter(start) {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(start) ? [key.slice(start.length)] : []));
  } catch (_) {
    return [];
  }
}

/**
 * @param {string} id
 * @returns {Label}
 */
function labelOf(id) {
  return { ...JSON.parse(String(localStorage.getItem(PREFIX + id))), id };
}

/** The last to be changed comes first. */
export function keptGames() {
  const ids = keysAfter(PREFIX).filter((key) => !key.includes("/"));
  return ids.map(labelOf).sort((a, b) => b.time - a.time);
}

/**
 * @param {string} id
 * @returns {import("./game.js").Edition}
 */
export function takeDown(id) {
  const label = keptGames().find((each) => each.id === id);
  if (!label) throw new Error("That game is not kept in this browser. To send a game, use Export.");
  checkFormat(label.format);
  const folder = `${PREFIX}${id}/`;
  const paths = keysAfter(folder).sort();
  const files = new Map(paths.map((path) => [path, readBytes(String(localStorage.getItem(folder + path)))]));
  return { name: label.name, main: label.main, files };
}

/**
 * The label goes first, which tells other tabs not to follow the rest.
 * @param {string} id
 */
export function discard(id) {
  localStorage.removeItem(PREFIX + id);
  for (const path of keysAfter(`${PREFIX}${id}/`)) localStorage.removeItem(`${PREFIX}${id}/${path}`);
}

/** Stores each change to a game as it is made, and takes in those that other tabs store. */
export class Keeper {
  /**
   * @param {Game} game
   * @param {string | null} id With none, the game is first stored when it is changed, and under a new one.
   * @param {(news?: string) => void} report Called when `isKept` or `trouble` may have changed.
   * @param {AbortSignal} signal
   */
  constructor(game, id, report, signal) {
    this.game = game;
    this.id = id ?? Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
    this.report = report;
    this.isKept = id !== null;
    /** @type {string | null} Why there is work that is not stored. */
    this.trouble = null;
    /** The files as this tab last saw them in storage. */
    this.stored = new Map(this.isKept ? game.files : []);
    game.listen(({ author }) => author === this || this.keep());
    addEventListener("storage", (event) => this.follow(event), { signal });
    addEventListener("beforeunload", (event) => this.trouble && event.preventDefault(), { signal });
  }

  keep() {
    try {
      if (localStorage.getItem(PREFIX + this.id) === null) this.forget();
      this.storeFiles();
      const { name, main } = this.game.edition;
      localStorage.setItem(PREFIX + this.id, JSON.stringify({ format: FORMAT, name, main, time: Date.now() }));
      this.isKept = true;
      this.trouble = null;
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      this.trouble = isFull ? "this browser's storage is full" : "this browser bars the page from its storage";
      if (isFull && !this.isKept) discard(this.id);
    }
    this.report();
  }

  forget() {
    this.isKept = false;
    this.stored.clear();
  }

  /** New files are stored before old ones go, so a renamed file is never missing. */
  storeFiles() {
    for (const path of new Set([...this.game.files.keys(), ...this.stored.keys()])) {
      const bytes = this.game.files.get(path);
      if (bytes === this.stored.get(path)) continue;
      const key = `${PREFIX}${this.id}/${path}`;
      const there = localStorage.getItem(key);
      const theirs = there === null ? null : readBytes(there);
      if (theirs && !areSame(theirs, this.stored.get(path)) && !areSame(theirs, bytes)) this.setAside(path, theirs);
      if (bytes) localStorage.setItem(key, spellBytes(bytes));
      else localStorage.removeItem(key);
      this.remember(path, bytes);
    }
  }

  /**
   * @param {string} path
   * @param {Uint8Array | null | undefined} bytes
   */
  remember(path, bytes) {
    if (bytes) this.stored.set(path, bytes);
    else this.stored.delete(path);
  }

  /**
   * Another tab has changed a file too, and the news has not reached this one. Both versions stay.
   * @param {string} path
   * @param {Uint8Array} theirs
   */
  setAside(path, theirs) {
    const copy = freePath(this.game.files, path);
    localStorage.setItem(`${PREFIX}${this.id}/${copy}`, spellBytes(theirs));
    this.remember(copy, theirs);
    this.game.change({ files: new Map([[copy, theirs]]) }, this);
    this.report(`Another tab changed ${path} too. Its version is now ${copy}.`);
  }

  /** @param {StorageEvent} event */
  follow({ key }) {
    const own = PREFIX + this.id;
    if (!this.isKept || (key !== null && key !== own && !key.startsWith(`${own}/`))) return;
    if (key === null || localStorage.getItem(own) === null) {
      this.forget();
      this.trouble = "it was deleted in another tab";
      return this.report();
    }
    if (key === own) {
      const { name, main } = labelOf(this.id);
      return void this.game.change({ name, main }, this);
    }
    const path = key.slice(own.length + 1);
    // A change of ours that could not be stored stays here, and meets theirs when it can be.
    if (this.game.files.get(path) !== this.stored.get(path)) return;
    const spelt = localStorage.getItem(key);
    this.game.change({ files: new Map([[path, spelt === null ? null : readBytes(spelt)]]) }, this);
    this.remember(path, this.game.files.get(path));
  }
}
