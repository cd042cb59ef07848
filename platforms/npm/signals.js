// The words that the two threads share. Node's own thread writes the first two, and rulec's the last.

/** How many pieces of standard input have been sent. */
export const PIECES = 0;
/** 1 after Ctrl-C. */
export const INTERRUPTED = 1;
/** 1 once rulec has work that it can stop and report on. */
export const MAY_STOP = 2;

export const newSignals = () => new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));
