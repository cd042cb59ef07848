// What imports.js and node_disk.js find round them, once Emscripten has joined them to the module.

declare const HEAPU8: Uint8Array;
declare const HEAPU32: Uint32Array;
declare const Module: { host: import("./module.js").Host; streams: Record<string, Function> };
declare const LibraryManager: { library: object };
declare const FS: Record<string, any>;
declare const SYSCALLS: Record<string, unknown>;
declare const fs: typeof import("node:fs");

declare function UTF8ToString(address: number, mostBytes?: number): string;
declare function allocateUTF8(text: string): number;
declare function mergeInto(library: object, more: object): void;
declare function addOnInit(act: () => void): void;
declare function _wrapNodeError<Act extends Function>(act: Act): Act;
