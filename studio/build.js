// usage: node studio/build.js MODULE NOTICES OUTPUT
// Joins the studio into one page. MODULE is Emscripten's JavaScript, beside its WebAssembly. NOTICES are those of the C.

import { buildSync } from "esbuild";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { pack } from "./game/packet.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const PAGE_STYLES = "toolkit/bindings/page";
const TEMPLATES = ["skirmish", "symbols", "armies", "hex", "risk"];
const FIRST_PAGES = ["studio.md", "tutorial.md", "language.md"];
const [emscriptenModule, noticesOfC, output] = process.argv.slice(2).map((path) => resolve(path));

/** @param {...string} parts */
function read(...parts) {
  return readFileSync(resolve(ROOT, ...parts), "utf8");
}

/** @param {string} folder */
function list(folder) {
  return readdirSync(join(ROOT, folder)).sort();
}

/** @type {Set<string>} The folders of the npm packages that have been joined in. */
const packages = new Set();

/** @param {string} entry */
function bundle(entry) {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [entry],
    absWorkingDir: ROOT,
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    legalComments: "none",
    target: "es2022",
    alias: { "rulec-module": emscriptenModule },
    logLevel: "error",
  });
  for (const input of Object.keys(metafile.inputs)) {
    const folder = /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input);
    if (folder) packages.add(folder[0]);
  }
  // Inside a script, HTML would still take this for the start of a comment.
  return outputFiles[0].text.replaceAll("<!--", "\\x3C!--");
}

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version } = JSON.parse(read(folder, "package.json"));
  const licences = list(folder).filter((file) => /^licen[cs]e/i.test(file));
  if (!licences.length) throw new Error(`${name} has no licence to pass on`);
  return `\n==== ${name} ${version} ====\n\n${licences.map((file) => read(folder, file)).join("\n")}`;
}

/**
 * @param {string} id
 * @param {string} folder
 * @param {string} group
 */
function gameIn(id, folder, group) {
  const main = `${id}.rules`;
  const files = new Map(list(folder).map((file) => [file, readFileSync(join(ROOT, folder, file))]));
  // The studio does unasked what the commands in a game's opening comment do.
  files.set(main, Buffer.from(read(folder, main).replace(/^(#\n)?(# {3}rulec .*\n)+/m, "")));
  const comment = read(folder, main)
    .split(/^ruleset /m)[0]
    .replace(/\s*^# ?/gm, " ");
  const about = comment.trim().split(/(?<=\.) /)[0];
  return { id, group, about, packet: JSON.parse(pack({ name: id, main, files })) };
}

/** @returns {import("./engine/parts.js").Library} */
function library() {
  const ids = new Set([...TEMPLATES, ...list("rulesdefs").filter((name) => !name.includes("."))]);
  const pages = new Set([...FIRST_PAGES, ...list("docs").filter((name) => name.endsWith(".md"))]);
  const images = list("docs/images").filter((name) => name.endsWith(".svg"));
  return {
    games: [
      gameIn("new_game", "compiler/commands/templates", "template"),
      ...[...ids].map((id) => gameIn(id, `rulesdefs/${id}`, TEMPLATES.includes(id) ? "template" : "system")),
    ],
    pages: Object.fromEntries([...pages].map((name) => [name, read("docs", name)])),
    images: Object.fromEntries(
      images.map((name) => [`images/${name}`, `data:image/svg+xml,${encodeURIComponent(read("docs/images", name))}`]),
    ),
  };
}

/** @param {string | Uint8Array} content */
function packed(content) {
  return gzipSync(content, { level: 9 }).toString("base64");
}

const [script, worker] = ["studio/main.js", "studio/engine/worker.js"].map(bundle);
const styles = list(PAGE_STYLES)
  .filter((name) => name.endsWith(".css"))
  .sort((a, b) => Number(b === "table.css") - Number(a === "table.css"));
/** @type {Record<string, string>} */
const parts = {
  HASH: createHash("sha256").update(script).digest("base64"),
  STYLES: [...styles.map((name) => read(PAGE_STYLES, name)), read("studio/studio.css")].join("\n"),
  NOTICES: read(noticesOfC) + [...packages].sort().map(noticeOf).join(""),
  WASM: packed(readFileSync(emscriptenModule.replace(/js$/, "wasm"))),
  LIBRARY: packed(JSON.stringify(library())),
  WORKER: worker,
  SCRIPT: script,
};
writeFileSync(
  output,
  read("studio/index.html").replace(/@([A-Z]+)@/g, (_, name) => parts[name]),
);
