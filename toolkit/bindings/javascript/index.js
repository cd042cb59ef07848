// A ruleset as a JavaScript module. Its types are in index.d.ts.

import { badArgument, drawSeed, RulesError, startEngine } from "./engine.js";
import { wasm } from "./wasm.js";

export { RulesError };

/** @typedef {import("./engine.js").Message} Message */
/** @typedef {(request: Message) => Message} Engine */

const BEST = ["best", "as", "against", "without"];
const OPTIONS = {
  run: ["seed", "dice", "choices", "choose", "explain", "depth", "stepLimit", ...BEST, "playouts"],
  odds: ["of", "given", "memoryLimit", ...BEST],
  sim: ["of", "given", "memoryLimit", "trials", "seed", "plain", "stepLimit", ...BEST, "playouts"],
};

/**
 * @param {keyof OPTIONS} command
 * @param {string} name
 * @param {Message} values
 * @param {Message} options
 * @returns {Message}
 */
function requestFor(command, name, values, options) {
  if (Object.prototype.toString.call(options) !== "[object Object]") {
    throw badArgument("the second argument is an object of options, such as {seed: 7}");
  }
  const unknown = Object.keys(options).find((key) => !OPTIONS[command].includes(key));
  if (unknown) throw badArgument(`there is no option \`${unknown}\`; there are ${OPTIONS[command].join(", ")}`);
  const { seed, of, choose, stepLimit, memoryLimit, ...others } = options;
  return {
    ...others,
    command,
    name,
    arguments: values,
    seed: seed === undefined && command !== "odds" && !options.dice ? drawSeed() : seed,
    of: typeof of === "string" ? [of] : of,
    ask: choose ? true : undefined,
    step_limit: stepLimit,
    memory_limit: memoryLimit,
  };
}

/**
 * A choice is answered by playing the same dice again, with one more answer scripted.
 * @param {Engine} engine
 * @param {Message} request
 * @param {(question: import("./common.js").Question) => unknown} choose
 */
function run(engine, request, choose) {
  let answer = engine(request);
  while (answer.question) {
    request.choices = [...answer.choices, choose(answer.question)];
    answer = engine(request);
  }
  const { outcome, ...log } = answer;
  // The log is not enumerable, so that an outcome prints and compares as `run --json` shows it.
  return Object.defineProperty(outcome, "log" in outcome ? "$log" : "log", { value: log });
}

/**
 * @param {Engine} engine
 * @param {string} name
 */
function entry(engine, name) {
  /** @type {(values?: Message, options?: Message) => Message} */
  const call = (values = {}, options = {}) => run(engine, requestFor("run", name, values, options), options.choose);
  return Object.assign(call, {
    odds: (values = {}, options = {}) => engine(requestFor("odds", name, values, options)),
    sim: (values = {}, options = {}) => engine(requestFor("sim", name, values, options)),
  });
}

export async function load() {
  const engine = await startEngine(wasm);
  const description = /** @type {import("./common.js").Description} */ (engine({ command: "describe" }));
  const rules = Object.fromEntries(description.entries.map(({ name }) => [name, entry(engine, name)]));
  return Object.freeze(Object.defineProperty(rules, "$description", { value: description }));
}
