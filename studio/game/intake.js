// Files that are dropped or picked: a game of their own, or more for the game that is open.

import { unzipSync } from "fflate";
import { checkPaths, fileName, rulesets, textOf } from "./game.js";
import { readBytes, unpack } from "./packet.js";

/** @typedef {import("./game.js").Files} Files */
/** @typedef {{ path: string, file: File }} Arrival */

const MOST_MEGABYTES = 64;
const MOST_FILES = 2000;
/** What systems and programs leave beside a designer's files. */
const CLUTTER = /(^|\/)(\.(?!\.?\/)|~\$|__MACOSX\/|(Thumbs\.db|desktop\.ini)$)|\/$/;
const PICTURE = /\.(png|jpe?g|gif|webp|bmp|psd|pdf)$/i;

/** Says which files to take, and throws once they are too much. */
class Sieve {
  bytes = 0;
  count = 0;
  pictures = 0;

  /**
   * @param {string} path
   * @param {number} size
   */
  takes(path, size) {
    if (CLUTTER.test(path)) return false;
    if (PICTURE.test(path)) return !++this.pictures;
    this.bytes += size;
    if (this.bytes > MOST_MEGABYTES << 20 || ++this.count > MOST_FILES)
      throw new Error(`The studio takes up to ${MOST_FILES} files, of ${MOST_MEGABYTES} MB in all.`);
    return true;
  }
}

/**
 * @param {FileSystemEntry} entry
 * @returns {AsyncGenerator<Arrival>}
 */
async function* filesUnder(entry) {
  const path = entry.fullPath.slice(1);
  if (CLUTTER.test(path)) return;
  if (entry.isFile) {
    yield { path, file: await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends)) };
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length;)
    for (const each of some) yield* filesUnder(each);
}

/**
 * Must be called while the event lasts.
 * @param {DataTransfer} drop
 */
export function droppedFiles(drop) {
  const folders = [...drop.items].flatMap((item) => item.webkitGetAsEntry() ?? []).filter((entry) => entry.isDirectory);
  const loose = pickedFiles(drop.files).filter(({ path }) => !folders.some(({ name }) => name === path));
  return (async function* () {
    yield* loose;
    for (const folder of folders) yield* filesUnder(folder);
  })();
}

/**
 * @param {FileList} list
 * @returns {Arrival[]}
 */
export function pickedFiles(list) {
  return [...list].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/**
 * A Mac parts each accent from its letter, and its zips do not say that their names are UTF-8.
 * @param {string} path
 */
function tidyPath(path) {
  const decoded = /[\u0100-\uffff]/.test(path) ? path : (textOf(readBytes(path)) ?? path);
  return decoded
    .normalize()
    .replace(/\\/g, "/")
    .replace(/^(\.\/)+/, "");
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 * @param {Sieve} sieve
 */
function unzipped(name, bytes, sieve) {
  try {
    return Object.entries(unzipSync(bytes, { filter: (file) => sieve.takes(tidyPath(file.name), file.originalSize) }));
  } catch (error) {
    if (!Object.hasOwn(Object(error), "code")) throw error;
    throw new Error(`${name} is damaged, or has a password. Unpack it, and drop its files here.`, { cause: error });
  }
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
function gameInPage(name, bytes) {
  const packet = /<script id="game" type="application\/json">(\{[^<]*)</.exec(textOf(bytes) ?? "");
  if (!packet) throw new Error(`${name} is not a page from the studio with a game inside.`);
  return unpack(JSON.parse(packet[1]));
}

/**
 * @param {Files} files
 * @returns {Files}
 */
function withoutOuterFolders(files) {
  const tops = new Set([...files.keys()].map((path) => path.slice(0, path.indexOf("/") + 1)));
  const [top] = tops;
  if (tops.size !== 1 || !top) return files;
  return withoutOuterFolders(new Map([...files].map(([path, bytes]) => [path.slice(top.length), bytes])));
}

/**
 * A zip, a page, or files with a ruleset that `present` lacks make a `game`. Any others are `files` to add.
 * @param {Iterable<Arrival> | AsyncIterable<Arrival>} arrivals
 * @param {Files} present
 * @returns {Promise<{ game?: import("./game.js").Edition, files: Files, pictures: number }>}
 */
export async function takeIn(arrivals, present) {
  const sieve = new Sieve();
  /** @type {Files} */
  const files = new Map();
  /** That of a zip or a folder. */
  let title = "";
  for await (const { path, file } of arrivals) {
    if (!sieve.takes(path, file.size)) continue;
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (/^[^/]*\.html?$/i.test(path)) return { game: gameInPage(path, bytes), files, pictures: 0 };
    const isZip = /^[^/]*\.zip$/i.test(path);
    if (isZip || path.includes("/")) title = path.replace(/\.zip$|\/.*/i, "");
    for (const [own, content] of isZip ? unzipped(path, bytes, sieve) : [/** @type {const} */ ([path, bytes])]) {
      if (files.has(tidyPath(own))) throw new Error(`Two of these files are named ${tidyPath(own)}.`);
      files.set(tidyPath(own), content);
    }
  }
  checkPaths([...files.keys()]);
  const { pictures } = sieve;
  const inner = withoutOuterFolders(files);
  const [first] = rulesets(inner);
  if (first && (title || !(first.isSetting || present.has(first.path))))
    return { game: { name: title || first.name, main: first.path, files: inner }, files: inner, pictures };

  /** @type {(path: string) => string} A new copy of a file goes where the old one is. */
  function place(path) {
    const namesakes = [...present.keys()].filter((own) => fileName(own).toLowerCase() === fileName(path).toLowerCase());
    return !path.includes("/") && namesakes.length === 1 ? namesakes[0] : path;
  }
  return { files: new Map([...files].map(([path, bytes]) => [place(path), bytes])), pictures };
}
