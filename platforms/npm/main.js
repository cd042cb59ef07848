#!/usr/bin/env node
// Runs rulec on a thread of its own, which can have a deep stack and can wait. This one minds Ctrl-C and the input.
import { MessageChannel, Worker } from "node:worker_threads";
import { INTERRUPTED, MAY_STOP, PIECES, newSignals } from "./signals.js";

const STACK_MEGABYTES = 64;
const MOST_INTERRUPTS = 3;

const signals = newSignals();
const { port1: input, port2: port } = new MessageChannel();
const worker = new Worker(new URL("command.js", import.meta.url), {
  workerData: { words: process.argv.slice(2), signals, port },
  transferList: [port],
  resourceLimits: { stackSizeMb: STACK_MEGABYTES },
  // It writes to the descriptors itself.
  stdout: true,
  stderr: true,
});

/** @param {Uint8Array | null} piece  Null at the end. */
function pass(piece) {
  input.postMessage(piece);
  Atomics.add(signals, PIECES, 1);
  Atomics.notify(signals, PIECES);
}

// Input is read a piece at a time, and only when asked for, so a command that takes none leaves it for the next.
let isReading = false;
worker.on("message", () => {
  if (!isReading) {
    process.stdin.on("data", (piece) => {
      process.stdin.pause();
      pass(piece);
    });
    process.stdin.on("end", () => pass(null)).on("error", () => pass(null));
  }
  isReading = true;
  process.stdin.resume();
});

// Some programs pass a signal on twice. Only someone who insists loses the counts.
let interrupts = 0;
process.on("SIGINT", function interrupt() {
  Atomics.store(signals, INTERRUPTED, 1);
  if (Atomics.load(signals, MAY_STOP) && ++interrupts <= MOST_INTERRUPTS) return;
  process.off("SIGINT", interrupt);
  process.kill(process.pid, "SIGINT");
});

worker.on("error", (error) => console.error(`rulec: error: ${error.message}`));
worker.on("exit", (status) => process.exit(status));
