// Standard input and output, for a thread that waits for them as a C program does.
import { writeSync } from "node:fs";
import { parentPort, receiveMessageOnPort } from "node:worker_threads";
import { PIECES } from "./signals.js";

const PAUSE_MILLISECONDS = 1;

/** Standard input, which Node's own thread reads when asked. */
export class Input {
  /** @type {Uint8Array | null} What is left of the last piece; null at the end. */
  #piece = new Uint8Array();
  #taken = 0;
  #asked = 0;
  #signals;
  #port;

  /**
   * @param {Int32Array} signals
   * @param {import("node:worker_threads").MessagePort} port
   */
  constructor(signals, port) {
    this.#signals = signals;
    this.#port = port;
  }

  /** Whether there is something to read, or the end, within so long. With -1 it waits. @param {number} milliseconds */
  arrives(milliseconds) {
    if (this.#piece === null || this.#piece.length > 0) return true;
    if (this.#asked === this.#taken) parentPort?.postMessage(++this.#asked);
    if (Atomics.wait(this.#signals, PIECES, this.#taken, milliseconds < 0 ? Infinity : milliseconds) === "timed-out")
      return false;
    this.#taken++;
    this.#piece = receiveMessageOnPort(this.#port)?.message ?? null;
    return true;
  }

  /** Gives how many bytes it read. @param {Uint8Array} into */
  read(into) {
    this.arrives(-1);
    const taken = this.#piece?.subarray(0, into.length) ?? new Uint8Array();
    into.set(taken);
    this.#piece = this.#piece && this.#piece.subarray(taken.length);
    return taken.length;
  }
}

/**
 * Gives how many bytes it wrote. A pipe or terminal that Node has touched refuses when it is full, and does not wait.
 * @param {number} descriptor
 * @param {Uint8Array} bytes
 */
export function write(descriptor, bytes) {
  for (;;) {
    try {
      return writeSync(descriptor, bytes);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MILLISECONDS);
    }
  }
}
