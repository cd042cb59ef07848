// A file's bytes as an editor's text, and back, with its line ends and byte order mark as they were.

import { Text } from "@codemirror/state";
import { bytesOf, textOf } from "../game/game.js";

const LINE_END = /\r\n?|\n/;

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 * @returns {"rules" | "sheet" | "text" | "bytes"}
 */
export function kindOf(path, bytes) {
  if (textOf(bytes) === null) return "bytes";
  return /\.rules$/i.test(path) ? "rules" : /\.[ct]sv$/i.test(path) ? "sheet" : "text";
}

/** @param {Uint8Array} bytes */
export function docOf(bytes) {
  return Text.of(new TextDecoder().decode(bytes).split(LINE_END));
}

/**
 * @param {Uint8Array} old
 * @param {Text} doc
 */
export function withText(old, doc) {
  const text = textOf(old) ?? "";
  return bytesOf(
    (text.startsWith("\ufeff") ? "\ufeff" : "") + doc.sliceString(0, doc.length, LINE_END.exec(text)?.[0]),
  );
}
