// Workers that hold the compiler. Only ending a worker can stop it, so one more is always kept ready.

import { builtText, unpacked } from "./parts.js";

/** @typedef {import("../game/game.js").Edition} Edition */
/** @typedef {import("../../toolkit/bindings/page/types.js").Message} Message */

/** @type {() => Worker} */
let launch;
/** @type {Worker | null} */
let spare = null;

/** Must end before any worker is taken. */
export async function loadCompiler() {
  const headers = { "Content-Type": "application/wasm" };
  const compiled = await WebAssembly.compileStreaming(new Response(unpacked("wasm"), { headers }));
  const script = URL.createObjectURL(new Blob([builtText("worker")], { type: "text/javascript" }));
  launch = () => {
    const worker = new Worker(script);
    worker.postMessage({ compiled });
    return worker;
  };
}

export function takeWorker() {
  const worker = spare ?? launch();
  spare = launch();
  return worker;
}

/** An `Engine`, as the table wants one, for whichever edition it has been given. */
export class Runner {
  /** @param {(done: number) => void} onprogress Told a share, from 0 to 1. */
  constructor(onprogress = () => {}) {
    this.onprogress = onprogress;
    /** @type {Edition | null} */
    this.edition = null;
    /** @type {{ worker: Worker, edition: Edition | null } | null} */
    this.running = null;
  }

  /**
   * @param {Message} request
   * @returns {Promise<Message>}
   */
  send(request) {
    const running = (this.running ??= { worker: takeWorker(), edition: null });
    return new Promise((resolve) => {
      /** @param {Message} answer */
      const settle = (answer) => {
        if (answer.error?.status === "broken") this.cancel();
        resolve(answer);
      };
      running.worker.onmessage = ({ data }) => ("progress" in data ? this.onprogress(data.progress) : settle(data));
      running.worker.onerror = ({ message }) => settle({ ok: false, error: { status: "broken", message } });
      running.worker.postMessage({ request, edition: running.edition === this.edition ? null : this.edition });
      running.edition = this.edition;
    });
  }

  cancel() {
    this.running?.worker.terminate();
    this.running = null;
  }
}
