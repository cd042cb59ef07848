// Answers requests away from the page's own thread, which so never waits for the rules.

import { startEngine } from "../javascript/engine.js";

/** @type {ReturnType<typeof startEngine>} */
let engine;

// The first message is the WebAssembly module, and each later one a request.
self.onmessage = async ({ data }) => {
  if (typeof data === "string") {
    engine = startEngine(data);
    return;
  }
  try {
    const answer = (await engine)(data);
    // The charts need only the summary, and the outcomes may be millions.
    self.postMessage({ ...answer, ok: true, outcomes: undefined });
  } catch (error) {
    const { status = "broken", message, file, line, column } = /** @type {any} */ (error);
    const words = message.replace(`${file}:${line}:${column}: `, "");
    self.postMessage({ ok: false, error: { status, message: words, file, line } });
  }
};
