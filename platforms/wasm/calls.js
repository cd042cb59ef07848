// Calls into rulec's module, with text in and out.

/**
 * Gives the exit status.
 * @param {import("./module.js").Rulec} rulec
 * @param {string[]} words  The command line, after `rulec`.
 */
export function runMain(rulec, words) {
  const addresses = ["rulec", ...words].map((word) => rulec.allocateUTF8(word));
  const list = rulec._malloc(4 * (addresses.length + 1));
  rulec.HEAPU32.set([...addresses, 0], list / 4);
  const status = rulec._main(addresses.length, list);
  for (const address of [...addresses, list]) rulec._free(address);
  return status;
}

/**
 * @template Result
 * @param {import("./module.js").Rulec} rulec
 * @param {string} text
 * @param {(address: number) => Result} use
 */
export function withText(rulec, text, use) {
  const address = rulec.allocateUTF8(text);
  const result = use(address);
  rulec._free(address);
  return result;
}

/**
 * Frees what it reads. Null for the address 0.
 * @param {import("./module.js").Rulec} rulec
 * @param {number} address
 */
export function takeText(rulec, address) {
  const text = address ? rulec.UTF8ToString(address) : null;
  rulec._free(address);
  return text;
}
