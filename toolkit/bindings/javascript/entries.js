// Runs, pauses, solves and simulates the entry points of a ruleset. The types that users see are in common.d.ts.

import { asJson, isPlainObject, LEFT_OUT, putFields, putText } from "./codecs.js";
import { badArgument } from "./engine.js";
import { CALL, DESCRIBE, ODDS, requestFor, RESUME, RUN, SIM, startLibrary, STOCK } from "./library.js";

/** @typedef {import("./engine.js").Message} Message */
/** @typedef {import("./codecs.js").Codec} Codec */
/** @typedef {import("./library.js").Library} Library */
/** @typedef {{ name: string, parameters: import("./codecs.js").Fields, outcome: Codec }} Signature */

const ALWAYS = ["state", "cancel", "best", "as", "against", "without"];
const PLAYING = ["seed", "dice", "choices", "explain", "events", "depth", "stepLimit", ...ALWAYS, "playouts"];
const OPTIONS = {
  run: [...PLAYING, "choose", "roll"],
  start: [...PLAYING, "askDice"],
  resume: ["cancel"],
  odds: ["of", "given", "memoryLimit", ...ALWAYS],
  sim: ["of", "given", "memoryLimit", "trials", "seed", "plain", "stepLimit", ...ALWAYS, "playouts"],
};

/** @type {(method: keyof OPTIONS, options: Message) => Message} */
function checked(method, options) {
  if (Object.prototype.toString.call(options) !== "[object Object]") {
    throw badArgument("the second argument is an object of options, such as {seed: 7}");
  }
  const unknown = Object.keys(options).find((key) => !OPTIONS[method].includes(key));
  if (unknown) throw badArgument(`there is no option \`${unknown}\`; there are ${OPTIONS[method].join(", ")}`);
  return options;
}

/** @type {(options: Message) => (() => unknown) | undefined} */
const cancelOf = ({ cancel }) => (typeof cancel === "object" && cancel ? () => cancel.aborted : cancel);

/** @type {(options: Message, question: Message) => unknown} */
const ask = (options, question) => ("low" in question ? options.roll : options.choose)(question);

/**
 * Settles with the answer, or with nothing as soon as an AbortSignal aborts.
 * @type {(answer: unknown, signal: any) => Promise<unknown>}
 */
async function unlessAborted(answer, signal) {
  if (!signal?.addEventListener) return answer;
  let abort = () => {};
  const aborted = new Promise((resolve) => signal.addEventListener("abort", (abort = () => resolve(null))));
  if (signal.aborted) abort();
  try {
    return await Promise.race([answer, aborted]);
  } finally {
    signal.removeEventListener("abort", abort);
  }
}

/**
 * The log is not enumerable, so that an outcome prints and compares as `run --json` shows it.
 * @type {(outcome: Message, log: PropertyDescriptor) => Message}
 */
const withLog = (outcome, log) => Object.defineProperty(outcome, "log" in outcome ? "$log" : "log", log);

/** @type {(answer: Message) => Message} */
const logOf = (answer) =>
  Object.fromEntries(Object.entries(answer).filter(([key]) => !["outcome", "question", "saved"].includes(key)));

class Playthrough {
  /**
   * @param {(words: number[]) => ReturnType<Library>} send
   * @param {number[]} words
   */
  constructor(send, words) {
    /** @type {Message | null} */
    this.question = null;
    /** @type {Message | null} */
    this.outcome = null;
    this.log = {};
    let saved = "";

    /** @type {(request: number[]) => void} */
    const play = (request) => {
      const { value, json } = send(request);
      this.log = logOf(json);
      this.question = json.question ?? null;
      this.outcome = value && withLog(value, { value: this.log });
      saved = json.saved;
    };
    /** @type {(answer: unknown) => void} */
    this.answer = (answer) => {
      if (!this.question) throw badArgument("the call has ended, and asks nothing");
      play(resumption(words[1], saved, asJson(answer, "answer")));
    };
    this.save = () => saved;
    play(words);
  }
}

/** @type {(number: number, saved: string, answer: string) => number[]} */
function resumption(number, saved, answer) {
  const words = requestFor(RESUME, number, saved);
  putText(words, answer);
  return words;
}

/** @type {(library: Library, signature: Signature, number: number) => Function} */
function entry(library, { parameters, outcome }, number) {
  /** @type {(verb: number, values: Message, options: Message) => number[]} */
  function request(verb, values, { stepLimit, memoryLimit, askDice, ...others }) {
    /** @type {number[]} */
    let given = [];
    const keys = { ...others, step_limit: stepLimit, memory_limit: memoryLimit, ask_dice: askDice };
    Object.assign(keys, { choose: undefined, roll: undefined, cancel: undefined });
    if (!putFields(given, parameters, values)) {
      given = parameters.map(() => LEFT_OUT);
      Object.assign(keys, { arguments: values });
    }
    return requestFor(verb, number, asJson(keys)).concat(given);
  }

  /**
   * A plain call keeps no log, and is played again when that is first wanted. Null for any other.
   * @type {(values: Message, options: Message) => Message | null}
   */
  function callPlainly(values, options) {
    if (!isPlainObject(options)) return null;
    for (const key in options) if (key !== "seed") return null;
    const [{ seed }, words] = [options, requestFor(CALL, number)];
    if (seed !== undefined) {
      if (!Number.isSafeInteger(seed) || seed < 0) return null;
      [words[2], words[3]] = [seed | 0, Math.floor(seed / 2 ** 32)];
    }
    if (!putFields(words, parameters, values)) return null;
    /** @type {Message | undefined} */
    let log;
    const get = () => (log = log ?? logOf(library([RUN, ...words.slice(1)], null).json));
    return withLog(library(words, outcome).value, { get });
  }

  /** @type {(options: Message) => Message} */
  const asking = (options) => ({ ...options, ask: !!options.choose, askDice: !!options.roll });

  /** @type {(values: Message, options: Message) => Message} */
  function run(values, options) {
    const callbacks = { answer: (/** @type {Message} */ asked) => ask(options, asked), cancel: cancelOf(options) };
    const { value, json } = library(request(RUN, values, asking(options)), outcome, callbacks);
    return withLog(value, { value: logOf(json) });
  }

  /** @type {(words: number[], options: Message) => Playthrough} */
  const play = (words, options) =>
    new Playthrough((sent) => library(sent, outcome, { cancel: cancelOf(options) }), words);

  /** @type {(verb: number, values: Message, options: Message) => Message} */
  const study = (verb, values, options) =>
    library(request(verb, values, options), null, { cancel: cancelOf(options) }).json;

  const call = (values = {}, options = {}) => callPlainly(values, options) ?? run(values, checked("run", options));
  return Object.assign(call, {
    async runAsync(values = {}, /** @type {Message} */ options = {}) {
      const playthrough = play(request(RUN, values, asking(checked("run", options))), options);
      while (playthrough.question) {
        playthrough.answer(await unlessAborted(ask(options, playthrough.question), options.cancel));
      }
      return playthrough.outcome;
    },
    start: (values = {}, options = {}) =>
      play(request(RUN, values, { ...checked("start", options), ask: true }), options),
    resume: (saved = "", options = {}) => play(resumption(number, String(saved), ""), checked("resume", options)),
    odds: (values = {}, options = {}) => study(ODDS, values, checked("odds", options)),
    sim: (values = {}, options = {}) => study(SIM, values, checked("sim", options)),
  });
}

/**
 * @param {string} base64
 * @param {Signature[]} signatures
 * @param {{ name: string, stock: number, codec: Codec }[]} constants
 */
export async function loadRules(base64, signatures, constants) {
  const library = await startLibrary(base64);
  const rules = Object.fromEntries(signatures.map((each, number) => [each.name, entry(library, each, number)]));
  const values = constants.map(({ name, stock, codec }) => [name, library(requestFor(STOCK, stock), codec).value]);
  return Object.freeze(
    Object.defineProperties(rules, {
      $description: { value: library(requestFor(DESCRIBE, 0), null).json },
      $constants: { value: Object.freeze(Object.fromEntries(values)) },
    }),
  );
}
