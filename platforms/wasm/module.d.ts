/** What host.h asks of the JavaScript round the module. */
export interface Host {
  awaitInput(milliseconds: number): boolean;
  realPath(path: string): string | null;
  progress(done: number, mayStop: boolean): boolean;
  send(message: string): void;
}

/** As much of Emscripten's file system as the studio uses. */
export interface FileSystem {
  mkdirTree(path: string): void;
  chdir(path: string): void;
  readdir(path: string): string[];
  readFile(path: string): Uint8Array;
  writeFile(path: string, bytes: Uint8Array): void;
  unlink(path: string): void;
  rmdir(path: string): void;
  stat(path: string): { mode: number };
  isDir(mode: number): boolean;
  lookupPath(path: string): { path: string };
}

/** A number that is an address is one in the module's memory. */
export interface Rulec {
  FS: FileSystem;
  ENV: Record<string, string | undefined>;
  HEAPU32: Uint32Array;
  UTF8ToString(address: number): string;
  allocateUTF8(text: string): number;
  _malloc(size: number): number;
  _free(address: number): void;
  _main(count: number, words: number): number;
  _studio_open(path: number): number;
  _studio_test(): number;
  _studio_answer(request: number): number;
  _studio_receive(message: number): number;
  _studio_work(): number;
}

export type Create = (
  options: { host: Host; preRun?: ((rulec: Rulec) => unknown)[] } & Record<string, unknown>,
) => Promise<Rulec>;
