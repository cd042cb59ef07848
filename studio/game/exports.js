// What a game can leave the studio as.

import { zipSync } from "fflate";
import { make } from "../../toolkit/bindings/page/dom.js";
import { pack, writeLink } from "./packet.js";

/** @typedef {import("./game.js").Edition} Edition */

/**
 * The game's name, as every system would take it for a file.
 * @param {Edition} edition
 */
export function stemOf({ name }) {
  return name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "_").replace(/^_|_$/g, "") || "game";
}

/**
 * @param {string} name
 * @param {Uint8Array | string} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (content)], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @param {string} folder It holds the files, and names the zip.
 * @param {import("./game.js").Files} files
 */
export function downloadZip(folder, files) {
  download(
    `${folder}.zip`,
    zipSync(Object.fromEntries([...files].map(([path, bytes]) => [`${folder}/${path}`, bytes]))),
  );
}

/**
 * This page as it was built, with a game inside.
 * @param {Edition} edition
 * @param {boolean} players
 */
export function pageWith(edition, players) {
  const page = document.implementation.createHTMLDocument();
  page.documentElement.lang = "en";
  page.body.className = document.body.className;
  page.head.append(...[...document.querySelectorAll("[data-built]")].map((part) => part.cloneNode(true)));
  const packet = pack(edition, { players }).replace(/</g, "\\u003c");
  page.head.append("\n", make("script", { id: "game", type: "application/json" }, packet));
  // eslint-disable-next-line no-restricted-properties -- It is only read.
  return `<!DOCTYPE html>\n${page.documentElement.outerHTML}\n`;
}

/**
 * A page on the designer's own disk has an address that is of no use to others, and says who they are.
 * @param {Edition} edition
 */
export async function linkTo(edition) {
  const page = location.protocol === "file:" ? "studio.html" : location.href.replace(/#.*/, "");
  return `${page}#link=${await writeLink(edition)}`;
}
