// A whole game as text: inside a page, or in a link. Those are kept and shared, so every format must always open.
//
//   {"format": 1, "name": NAME, "main": PATH, "files": [[PATH, BYTES], ...]}
//
// BYTES has one character for each byte. In a page, `"players": true` leaves out the editor.

import { strFromU8, strToU8 } from "fflate";
import { checkPaths } from "./game.js";

/** @typedef {import("./game.js").Edition} Edition */

export const FORMAT = 1;
/** Browsers take far more, but mail and chat programs may not. */
export const LONGEST_LINK = 32000;

/** @param {Uint8Array} bytes */
export function spellBytes(bytes) {
  return strFromU8(bytes, true);
}

/** @param {string} spelt */
export function readBytes(spelt) {
  return strToU8(spelt, true);
}

/** @param {unknown} format */
export function checkFormat(format) {
  if (format !== FORMAT) throw new Error("This game was saved by a newer studio. Open it with that one.");
}

/**
 * @param {Edition} edition
 * @param {{ players?: boolean }} extra
 */
export function pack({ name, main, files }, extra = {}) {
  const spelt = [...files].map(([path, bytes]) => [path, spellBytes(bytes)]);
  return JSON.stringify({ format: FORMAT, name, main, files: spelt, ...extra });
}

/**
 * @param {any} packet Parsed JSON, from anyone.
 * @returns {Edition}
 */
export function unpack(packet) {
  const { format, name, main, files } = Object(packet);
  if (format > FORMAT) checkFormat(format);
  const isWhole = Array.isArray(files) && files.every((file) => Array.isArray(file) && file.length === 2);
  if (format !== FORMAT || !isWhole || [name, main, ...files.flat()].some((text) => typeof text !== "string"))
    throw new Error("This is not a game from the studio, or it is damaged.");
  checkPaths(files.map(([path]) => path));
  return { name, main, files: new Map(files.map(([path, spelt]) => [path, readBytes(spelt)])) };
}

/**
 * @param {BlobPart} bytes
 * @param {CompressionStream | DecompressionStream} stream
 */
export function piped(bytes, stream) {
  return new Blob([bytes]).stream().pipeThrough(stream);
}

/** @param {string} base64 */
export function fromBase64(base64) {
  return /** @type {Uint8Array<ArrayBuffer>} */ (readBytes(atob(base64)));
}

/**
 * What follows `#link=`.
 * @param {Edition} edition
 */
export async function writeLink(edition) {
  const packed = await new Response(piped(pack(edition), new CompressionStream("deflate"))).arrayBuffer();
  const link = btoa(spellBytes(new Uint8Array(packed)))
    .replace(/=/g, "")
    .replace(/[+/]/g, (sign) => (sign === "+" ? "-" : "_"));
  if (link.length > LONGEST_LINK) throw new Error("This game is too large for a link. Send the zip instead.");
  return link;
}

/** @param {string} link */
export async function readLink(link) {
  if (link.length > LONGEST_LINK) throw new Error("This link is longer than any that the studio makes.");
  let packet;
  try {
    const packed = fromBase64(link.replace(/[-_]/g, (sign) => (sign === "-" ? "+" : "/")));
    packet = await new Response(piped(packed, new DecompressionStream("deflate"))).json();
  } catch (_) {
    throw new Error("This link is damaged, or was cut short on its way. Ask for it again, or for a zip.");
  }
  return unpack(packet);
}
