// The compiler, away from the page's thread. The first message is its WebAssembly. runner.js sends the rest.

import createRulec from "rulec-module";
import { runMain, takeText, withText } from "../../platforms/wasm/calls.js";
import { areSame } from "../game/game.js";

/** @typedef {import("../../platforms/wasm/module.js").Rulec} Rulec */
/** @typedef {import("../game/game.js").Edition} Edition */
/** @typedef {import("../../toolkit/bindings/page/types.js").Message} Message */

const FOLDER = "/game";
const PROGRESS_MILLISECONDS = 100;
const MOST_OUTPUT_BYTES = 1 << 20;
/** As `LanguageServerState`, in compiler.h. */
const SERVER = { idle: 0, hasMessages: 1, hasWork: 2 };

/** @type {WebAssembly.Module} */
let compiled;
/** @type {Promise<Rulec>} */
let lasting;
/** @type {Edition} */
let edition;
/** @type {Message[] | null} Null until the edition has been checked. */
let diagnostics = null;
let lastProgress = 0;

/** @param {Record<string, unknown>} options */
async function start(options = {}) {
  /** @type {Rulec} */
  const rulec = await createRulec({
    ...options,
    /** @type {(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => object} */
    instantiateWasm(imports, done) {
      WebAssembly.instantiate(compiled, imports).then(done, fail);
      return {};
    },
    host: {
      awaitInput: () => true,
      realPath(path) {
        try {
          return rulec.FS.lookupPath(path).path;
        } catch (_) {
          return null;
        }
      },
      progress(done) {
        if (performance.now() - lastProgress < PROGRESS_MILLISECONDS) return true;
        lastProgress = performance.now();
        postMessage({ progress: done });
        return true;
      },
      send: (message) => postMessage({ message }),
    },
  });
  rulec.FS.mkdirTree(FOLDER);
  rulec.FS.chdir(FOLDER);
  return rulec;
}

/**
 * Every file and folder, each after what it holds.
 * @param {Rulec} rulec
 * @returns {{ path: string, isFolder: boolean }[]}
 */
function contents(rulec, folder = "") {
  const names = rulec.FS.readdir(folder || ".").filter((name) => name !== "." && name !== "..");
  return names.flatMap((name) => {
    const path = folder + name;
    const isFolder = rulec.FS.isDir(rulec.FS.stat(path).mode);
    return [...(isFolder ? contents(rulec, `${path}/`) : []), { path, isFolder }];
  });
}

/**
 * @param {Rulec} rulec
 * @param {Iterable<[string, Uint8Array]>} files
 */
function layOut(rulec, files) {
  for (const { path, isFolder } of contents(rulec)) rulec.FS[isFolder ? "rmdir" : "unlink"](path);
  for (const [path, bytes] of files) {
    rulec.FS.mkdirTree(`${FOLDER}/${path}`.replace(/[^/]*$/, ""));
    rulec.FS.writeFile(path, bytes);
  }
}

/**
 * @param {Rulec} rulec
 * @param {number} address Of JSON, or 0 if memory ran out.
 */
function takeJson(rulec, address) {
  const text = takeText(rulec, address);
  if (text === null) throw new Error("out of memory");
  return JSON.parse(text);
}

/**
 * A command has a module of its own, as it would have a process.
 * @param {{ words: string[], inputs?: [string, Uint8Array][] }} request
 */
async function runCommand({ words, inputs = [] }) {
  /** @type {number[]} */
  const bytes = [];
  /** @param {number} byte */
  const write = (byte) => bytes.length < MOST_OUTPUT_BYTES && bytes.push(byte);
  const rulec = await start({ stdin: () => null, stdout: write, stderr: write });
  const given = new Map([...edition.files, ...inputs]);
  layOut(rulec, given);
  const status = runMain(rulec, words);
  const files = contents(rulec).filter(({ isFolder }) => !isFolder);
  const written = files
    .map(({ path }) => /** @type {const} */ ([path, rulec.FS.readFile(path)]))
    .filter(([path, now]) => !areSame(given.get(path), now));
  const more = bytes.length === MOST_OUTPUT_BYTES ? "\n(The rest is too long to show.)" : "";
  return {
    ok: true,
    status,
    output: new TextDecoder().decode(Uint8Array.from(bytes)) + more,
    written: new Map(written),
  };
}

/**
 * Answers as `rulec serve` does, and also the commands `check`, `test` and `line`.
 * @param {Rulec} rulec
 * @param {Message} request
 */
function answer(rulec, request) {
  if (request.command === "line") return runCommand(/** @type {any} */ (request));
  diagnostics ??= takeJson(rulec, withText(rulec, edition.main, rulec._studio_open));
  if (request.command === "check") return { ok: true, diagnostics };
  if (request.command === "test") return { ok: true, ...takeJson(rulec, rulec._studio_test()) };
  // Nothing here shows the outcomes one by one, and they may be millions.
  return { ...takeJson(rulec, withText(rulec, JSON.stringify(request), rulec._studio_answer)), outcomes: undefined };
}

let workTimer = 0;

/**
 * The language server works a slice at a time, so that newer messages come in between.
 * @param {Rulec} rulec
 */
function workOn(rulec) {
  let state;
  clearTimeout(workTimer);
  do state = rulec._studio_work();
  while (state === SERVER.hasMessages);
  if (state === SERVER.hasWork) workTimer = self.setTimeout(workOn, 0, rulec);
  else if (state !== SERVER.idle) throw new Error("out of memory");
}

/**
 * A module that has thrown cannot be trusted again.
 * @param {unknown} error
 */
function fail(error) {
  const isTooDeep = /call stack|recursion/i.test(String(error));
  const message = isTooDeep ? "these rules nest more deeply than a browser allows" : String(Object(error).message);
  postMessage({ ok: false, error: { status: "broken", message } });
}

self.onmessage = async ({ data }) => {
  try {
    if (data.compiled) {
      compiled = data.compiled;
      lasting = start();
    }
    const rulec = await lasting;
    if (data.edition) {
      edition = data.edition;
      diagnostics = null;
      layOut(rulec, edition.files);
    }
    lastProgress = performance.now();
    if (data.request) postMessage(await answer(rulec, data.request));
    if (data.message) {
      withText(rulec, data.message, rulec._studio_receive);
      clearTimeout(workTimer);
      workTimer = self.setTimeout(workOn, 0, rulec);
    }
  } catch (error) {
    fail(error);
  }
};
