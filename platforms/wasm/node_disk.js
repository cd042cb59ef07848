// Emscripten puts this inside the module for Node, where it mends the passing of files and streams to Node's own.
/* global FS, Module, SYSCALLS, _wrapNodeError, addOnInit, fs */

// Node knows the working folder, and what a path with a drive letter means.
SYSCALLS.calculateAt = (/** @type {number} */ _folder, /** @type {string} */ path) => path;

// rulec only ever sets the time of a file to now.
FS.utime = _wrapNodeError((/** @type {string} */ path) => fs.utimesSync(path, new Date(), new Date()));

const { open, read, write } = FS;
FS.open = (/** @type {unknown[]} */ ...values) => {
  const stream = open(...values);
  stream.seekable = !fs.fstatSync(stream.nfd).isFIFO();
  return stream;
};

/** @typedef {[stream: {fd: number}, heap: Int8Array, offset: number, length: number]} Transfer */

const bytesOf = (/** @type {Transfer} */ [, heap, offset, length]) => new Uint8Array(heap.buffer, offset, length);
const writeStream = _wrapNodeError(Module.streams.write);
FS.read = (/** @type {Transfer} */ ...values) =>
  values[0].fd === 0 ? Module.streams.read(bytesOf(values)) : read(...values);
FS.write = (/** @type {Transfer} */ ...values) =>
  values[0].fd <= 2 ? writeStream(values[0].fd, bytesOf(values)) : write(...values);

addOnInit(() => {
  for (const descriptor of [0, 1, 2]) FS.streams[descriptor].tty = Module.streams.isatty(descriptor);
});
