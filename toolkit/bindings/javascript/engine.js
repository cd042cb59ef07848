// Runs a ruleset's WebAssembly module, and gives it JSON requests as for `serve`.

/** @typedef {{ [key: string]: any }} Message */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(size: number) => number} reserve
 * @property {(request: number) => number} answer
 * @property {(request: number, count: number, asks: boolean, watches: boolean) => number} exchange
 * @property {(asking: number, words: number, count: number) => void} tell
 * @property {(answer: number) => void} release
 */

/** Past this, a module's memory is given back after the request that needed it. */
const KEPT_MEMORY = 256 << 20;

/** The C library imports the calls of WASI for streams, which the rules never use. Each answers "not supported". */
const NOT_SUPPORTED = new Proxy({}, { get: () => () => 58 });

export class RulesError extends Error {
  /** @param {{ status: string, message: string, hint?: string, file?: string, line?: number, column?: number }} fault */
  constructor({ status, message, hint, file, line, column }) {
    super((file ? `${file}:${line}:${column}: ` : "") + message + (hint ? `; ${hint}` : ""));
    this.name = "RulesError";
    this.status = status;
    this.file = file;
    this.line = line;
    this.column = column;
  }
}

/** @param {string} message */
export function badArgument(message) {
  return new RulesError({ status: "bad_argument", message });
}

/** @returns {string} */
export function drawSeed() {
  const half = () => BigInt(Math.floor(Math.random() * 2 ** 32));
  return String((half() << BigInt(32)) | half());
}

/**
 * Left to itself, JSON would turn NaN into null, which reads as `nothing`, and a Set into an empty record.
 * @param {string} key
 * @param {unknown} value
 */
export function toJson(key, value) {
  if (typeof value === "bigint") return String(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Map) return Object.fromEntries(value);
  if (typeof value === "function" || typeof value === "symbol") throw badArgument(`\`${key}\` is a ${typeof value}`);
  if (value instanceof Promise)
    throw badArgument("a promise is no value: await it first, or for an async `choose` or `roll` use `runAsync`");
  if (typeof value === "number" && !Number.isFinite(value)) throw badArgument(`\`${key}\` is ${value}`);
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw badArgument(`\`${key}\` is ${value}, which is not exact; give a large number as a bigint or a string`);
  }
  return value;
}

/**
 * A whole number that a double would round becomes a string, as a fraction is.
 * @param {string} text
 * @returns {Message}
 */
export function fromJson(text) {
  if (!/[ [:,-]\d{16}/.test(text)) return JSON.parse(text);
  /** @type {(token: string) => string} */
  const keepExact = (token) => (/^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token);
  return JSON.parse(text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[-\d][-+.\deE]*/g, keepExact));
}

/**
 * @param {Exports} exports
 * @param {string} request
 * @returns {string}
 */
function serveText({ memory, reserve, answer, release }, request) {
  const bytes = new TextEncoder().encode(`${request}\0`);
  const room = reserve(bytes.length) >>> 0;
  if (!room) throw new RangeError("out of memory");
  new Uint8Array(memory.buffer).set(bytes, room);
  const start = answer(room) >>> 0;
  if (!start) throw new RangeError("out of memory");
  const rest = new Uint8Array(memory.buffer, start);
  const text = new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  release(start);
  return text;
}

/**
 * @param {string} base64
 * @param {WebAssembly.ModuleImports} host What the module calls back.
 * @returns {Promise<<T>(work: (exports: Exports) => T) => T>} Lends a sound instance to work that throws only if it traps.
 */
export async function startWasm(base64, host) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  const module = await WebAssembly.compile(bytes);
  const imports = { wasi_snapshot_preview1: NOT_SUPPORTED, host };
  /** @type {(instance: WebAssembly.Instance) => Exports} */
  const start = (instance) => {
    const exports = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
    exports._initialize();
    return exports;
  };
  /** @type {Exports | null} */
  let instance = start(await WebAssembly.instantiate(module, imports));

  return (work) => {
    const exports = (instance = instance || start(new WebAssembly.Instance(module, imports)));
    try {
      return work(exports);
    } catch (error) {
      instance = null; // After a trap, its heap and stack are in no known state.
      throw new RulesError({ status: "no_memory", message: `the rules could not go on: ${error}` });
    } finally {
      if (exports.memory.buffer.byteLength > KEPT_MEMORY) instance = null;
    }
  };
}

/**
 * @param {string} base64
 * @returns {Promise<(request: Message) => Message>} Gives each answer, or throws a RulesError.
 */
export async function startEngine(base64) {
  const withInstance = await startWasm(base64, NOT_SUPPORTED);
  return (request) => {
    const text = JSON.stringify(request, toJson);
    const answer = withInstance((exports) => fromJson(serveText(exports, text)));
    if (!answer.ok) throw new RulesError(answer.error);
    delete answer.ok;
    delete answer.id;
    return answer;
  };
}
