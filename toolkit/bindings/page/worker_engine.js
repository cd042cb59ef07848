// An engine in a worker, which answers each message with one message.

/**
 * Only ending a worker can stop a request, so `start` is called again after each that is cancelled.
 * @param {() => Worker} start
 * @returns {import("./types.js").Engine}
 */
export function workerEngine(start) {
  /** @type {Worker | null} */
  let worker = null;

  function cancel() {
    worker?.terminate();
    worker = null;
  }

  return {
    cancel,
    send: (request) =>
      new Promise((resolve) => {
        worker = worker || start();
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => {
          cancel();
          resolve({ ok: false, error: { status: "broken", message: message || "this browser cannot run the rules" } });
        };
        worker.postMessage(request);
      }),
  };
}
