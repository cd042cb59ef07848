// The page that `make web` writes: a table on the game's own WebAssembly, which keeps its state in the address bar.

import { make } from "./dom.js";
import { faultNotice } from "./faults.js";
import { mountTable } from "./table.js";
import { Task } from "./task.js";
import { prose, titled } from "./values.js";
import { workerEngine } from "./worker_engine.js";

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {import("./types.js").Address} */
const addressBar = {
  read: () => location.hash.slice(1),
  write: (text, isStep) => history[isStep ? "pushState" : "replaceState"](null, "", `#${text}`),
  listen: (changed, signal) => addEventListener("hashchange", changed, { signal }),
  link: () => location.href,
};

async function startPage() {
  const script = URL.createObjectURL(new Blob([String(byId("worker").textContent)], { type: "text/javascript" }));
  const engine = workerEngine(() => {
    const worker = new Worker(script);
    worker.postMessage(byId("wasm").textContent);
    return worker;
  });
  const answer = await new Task(engine).ask({ command: "describe", boards: true });
  const description = /** @type {import("./types.js").Rules} */ (answer);
  document.title = byId("title").textContent = titled(description.name);
  byId("about").textContent = prose(description.doc);
  byId("edition").textContent = `Edition ${description.hash} of the rules. This page is one file, and works offline.`;
  mountTable(byId("table"), { engine, description, address: addressBar });
}

startPage().catch((error) => byId("table").replaceChildren(make("div", { class: "rulec-table" }, faultNotice(error))));
