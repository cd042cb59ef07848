// Exchanges words with a ruleset's WebAssembly module, as runtime/rulec_exchange.h describes.

import { asJson, putText } from "./codecs.js";
import { fromJson, RulesError, startWasm } from "./engine.js";

/** @typedef {import("./engine.js").Message} Message */
/** @typedef {import("./engine.js").Exports} Exports */
/** @typedef {{ answer?: (question: Message) => unknown, cancel?: () => unknown }} Callbacks */

/**
 * The codec reads the reply's values, unless its JSON has a question.
 * @typedef {(words: number[], codec: import("./codecs.js").Codec | null, callbacks?: Callbacks) =>
 *   { value: any, json: Message }} Library
 */

export const [CALL, RUN, ODDS, SIM, RESUME, STOCK, , DESCRIBE] = [0, 1, 2, 3, 4, 5, 6, 7];

const [FAILED, WORDS, BYTES, VALUES] = [0, 1, 2, 3];

/** @type {(verb: number, subject: number, text?: string) => number[]} */
export function requestFor(verb, subject, text = "") {
  const words = [verb, subject, (Math.random() * 2 ** 32) | 0, (Math.random() * 2 ** 32) | 0];
  putText(words, text);
  return words;
}

/** @type {WeakMap<Exports, Int32Array>} */
const heaps = new WeakMap();

/**
 * A view is emptied whenever the memory grows.
 * @type {(exports: Exports) => Int32Array}
 */
function heapOf(exports) {
  let heap = heaps.get(exports);
  if (!heap?.length) heaps.set(exports, (heap = new Int32Array(exports.memory.buffer)));
  return heap;
}

/** @type {(exports: Exports, words: number[]) => number} */
function copyIn(exports, words) {
  const room = exports.reserve(4 * words.length);
  if (!room) throw new RangeError("out of memory");
  heapOf(exports).set(words, room >>> 2);
  return room;
}

/** @type {(heap: Int32Array, start: number) => Message} */
function jsonIn(heap, start) {
  if (!heap[start + BYTES]) return {};
  const bytes = new Uint8Array(heap.buffer, 4 * (start + VALUES + heap[start + WORDS]), heap[start + BYTES]);
  return fromJson(new TextDecoder().decode(bytes));
}

/** @type {(base64: string) => Promise<Library>} */
export async function startLibrary(base64) {
  /**
   * The exchanges that are under way, since a callback may start another.
   * @type {{ exports: Exports, callbacks: Callbacks, thrown: unknown[] }[]}
   */
  const open = [];

  /**
   * What a callback throws stops the call, and is thrown again when the module has returned.
   * @type {(work: (exports: Exports, callbacks: Callbacks) => unknown) => unknown}
   */
  const callBack = (work) => {
    const { exports, callbacks, thrown } = open[open.length - 1];
    try {
      return work(exports, callbacks);
    } catch (error) {
      thrown.push(error);
      return false;
    }
  };

  const withInstance = await startWasm(base64, {
    /** @type {(user: number, asking: number, question: number) => unknown} */
    ask: (_user, asking, question) =>
      callBack((exports, { answer }) => {
        /** @type {number[]} */
        const told = [];
        putText(told, asJson(answer?.(jsonIn(heapOf(exports), question >>> 2)), "answer"));
        exports.tell(asking, copyIn(exports, told), told.length);
      }),
    goesOn: () => callBack((_, { cancel }) => !cancel?.()),
  });

  return (words, codec, callbacks = {}) => {
    /** @type {unknown[]} */
    const thrown = [];
    const reply = withInstance((exports) => {
      open.push({ exports, callbacks, thrown });
      try {
        const place = exports.exchange(copyIn(exports, words), words.length, !!callbacks.answer, !!callbacks.cancel);
        if (!place) throw new RangeError("out of memory");
        const [heap, start] = [heapOf(exports), place >>> 2];
        const [failed, json] = [heap[start + FAILED], jsonIn(heap, start)];
        const value = failed || json.question ? null : codec?.read({ words: heap, at: start + VALUES });
        exports.release(place);
        return { failed, value, json };
      } finally {
        open.pop();
      }
    });
    if (thrown.length) throw thrown[0];
    if (reply.failed) throw new RulesError(/** @type {any} */ (reply.json));
    return reply;
  };
}
