// The page that `make web` writes: a table on the game's own WebAssembly.

import { fillPage } from "./whole_page.js";
import { workerEngine } from "./worker_engine.js";

const [workerText, wasmText] = ["worker", "wasm"].map((id) => String(document.getElementById(id)?.textContent));
const workerScript = URL.createObjectURL(new Blob([workerText], { type: "text/javascript" }));

fillPage(
  workerEngine(() => {
    const worker = new Worker(workerScript);
    worker.postMessage(wasmText);
    return worker;
  }),
);
