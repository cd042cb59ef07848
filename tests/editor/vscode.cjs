// usage: node vscode.cjs EXTENSION
// Activates the packed extension in a stand-in for VS Code, clicks the odds of `clash`, and prints the output panel.
const Module = require("node:module");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");

// Whatever is asked of this gives more of the same, so only what the test looks at is spelt out.
function anything(known = {}) {
  return new Proxy(function () {}, {
    get(target, key) {
      if (key in known) return known[key];
      if (key === Symbol.iterator) return [][Symbol.iterator].bind([]);
      if (key === Symbol.toPrimitive || key === "toJSON") return () => "";
      return key === "prototype" ? target.prototype : key === "then" ? undefined : anything();
    },
    apply: () => anything(),
    construct: () => anything(),
  });
}

const commands = new Map();
const vscode = anything({
  version: "1.999.0",
  commands: anything({ registerCommand: (name, action) => (commands.set(name, action), anything()) }),
  window: anything({
    createOutputChannel: (name) => anything(name === "rulec" ? { appendLine: console.log } : {}),
    showErrorMessage: (message) => Promise.reject(new Error(message)),
  }),
  workspace: anything({
    getConfiguration: () => ({ get: (_name, usual) => usual }),
    workspaceFolders: undefined,
    rootPath: undefined,
  }),
});
const load = Module._load;
Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));

async function main() {
  process.env.PATH = ""; // It must need no other program.
  const extension = require(process.argv[2]);
  await extension.activate({ subscriptions: [], asAbsolutePath: (path) => join(process.argv[2], "../..", path) });
  await commands.get("rulec.odds")(pathToFileURL("border.rules").href, "clash");
  await extension.deactivate();
}

main();
