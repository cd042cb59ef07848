// Runs one command of rulec, on the real disk.
import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";
import { workerData } from "node:worker_threads";
import { runMain } from "./calls.js";
import { INTERRUPTED, MAY_STOP } from "./signals.js";
import { Input, write } from "./streams.js";

/** @type {{words: string[], signals: Int32Array, port: import("node:worker_threads").MessagePort}} */
const { words, signals, port } = workerData;
const input = new Input(signals, port);

/** @type {import("../wasm/module.js").Host} */
const host = {
  awaitInput: (milliseconds) => input.arrives(milliseconds),
  realPath(path) {
    try {
      return realpathSync.native(path);
    } catch (_) {
      return null;
    }
  },
  progress(_done, mayStop) {
    if (mayStop) Atomics.store(signals, MAY_STOP, 1);
    return !(mayStop && Atomics.load(signals, INTERRUPTED));
  },
  send() {},
};

/** @type {import("../wasm/module.js").Create} */
const createRulec = createRequire(import.meta.url)("./rulec.cjs");
const rulec = await createRulec({
  host,
  streams: { read: (/** @type {Uint8Array} */ into) => input.read(into), write, isatty },
  wasmBinary: readFileSync(new URL("rulec.wasm", import.meta.url)),
  preRun: [
    ({ ENV }) =>
      Object.assign(ENV, { RULEC_STUDIO: fileURLToPath(new URL("studio.html", import.meta.url)) }, process.env),
  ],
});
process.exit(runMain(rulec, words));
