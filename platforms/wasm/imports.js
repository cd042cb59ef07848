// Emscripten joins these to the module. host.h says what each does.
/* global HEAPU8, HEAPU32, LibraryManager, Module, UTF8ToString, allocateUTF8, mergeInto */
mergeInto(LibraryManager.library, {
  host_await_input: function (/** @type {number} */ milliseconds) {
    return Module.host.awaitInput(milliseconds);
  },
  host_real_path: function (/** @type {number} */ path) {
    const real = Module.host.realPath(UTF8ToString(path));
    return real ? allocateUTF8(real) : 0;
  },
  host_progress: function (/** @type {number} */ done, /** @type {number} */ mayStop) {
    return Module.host.progress(done, mayStop !== 0);
  },
  host_decode: function (/** @type {number[]} */ ...values) {
    const [label, bytes, size, text, room, written] = values;
    const [sound, ...rest] = new TextDecoder(UTF8ToString(label))
      .decode(HEAPU8.subarray(bytes, bytes + size))
      .split("\ufffd");
    HEAPU32[written / 4] = new TextEncoder().encodeInto(sound, HEAPU8.subarray(text, text + room)).written;
    return rest.length === 0;
  },
  host_send: function (/** @type {number} */ message, /** @type {number} */ size) {
    Module.host.send(UTF8ToString(message, size));
  },
});
