// What build.js packed into the page, in scripts that are never run.

import { fromBase64, piped } from "../game/packet.js";

/**
 * @typedef {object} Library
 * @property {{ id: string, group: string, about: string, packet: unknown }[]} games
 * @property {Record<string, string>} pages The manual, as Markdown, by file name.
 * @property {Record<string, string>} images As addresses that hold their data, by path from the manual.
 */

/** @param {string} id */
export function builtText(id) {
  return document.getElementById(id)?.textContent ?? "";
}

/** @param {string} id Of a part that is gzipped, in base64. */
export function unpacked(id) {
  return piped(fromBase64(builtText(id)), new DecompressionStream("gzip"));
}

/** @type {Promise<Library> | undefined} */
let loaded;

/** @returns {Promise<Library>} */
export function library() {
  return (loaded ??= new Response(unpacked("library")).json());
}
