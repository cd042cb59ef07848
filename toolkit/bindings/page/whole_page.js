// A page that is all one table, which keeps its state in the address bar.

import { make, refill } from "./dom.js";
import { faultNotice } from "./faults.js";
import { mountTable } from "./table.js";
import { Task } from "./task.js";
import { prose, titled } from "./values.js";

/** @type {import("./types.js").Address} */
const addressBar = {
  read: () => location.hash.slice(1),
  write: (text, isStep) => history[isStep ? "pushState" : "replaceState"](null, "", `#${text}`),
  listen: (changed, signal) => addEventListener("hashchange", changed, { signal }),
  link: () => location.href,
};

/**
 * @param {import("./types.js").Engine} engine
 * @param {string} [name] By default the ruleset's.
 */
export async function fillPage(engine, name) {
  const table = make("main");
  try {
    const answer = await new Task(engine).ask({ command: "describe", boards: true });
    const description = /** @type {import("./types.js").Rules} */ (answer);
    document.title = titled(name || description.name);
    refill(
      document.body,
      make("header", {}, make("h1", {}, document.title), make("p", {}, prose(description.doc))),
      table,
      make("footer", {}, `Edition ${description.hash} of the rules. This page is one file, and works offline.`),
    );
    mountTable(table, { engine, description, address: addressBar });
  } catch (error) {
    refill(document.body, make("div", { class: "rulec-table" }, faultNotice(error)));
  }
}
