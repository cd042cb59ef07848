// Starts `rulec lsp`, and shows what its lenses report. The server does all else.
import { commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @type {LanguageClient | undefined} */
let client;

/**
 * The rulec that the extension carries runs on VS Code's own Node.
 * @param {import("vscode").ExtensionContext} context
 */
function serverOf(context) {
  const chosen = workspace.getConfiguration("rulec").get("path");
  if (chosen) return { command: String(chosen), args: ["lsp"] };
  return {
    command: process.execPath,
    args: [context.asAbsolutePath("dist/rulec/main.js"), "lsp"],
    options: { env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" } },
  };
}

/**
 * @param {ReturnType<typeof serverOf>} server
 * @param {import("vscode").OutputChannel} results
 */
async function start(server, results) {
  client = new LanguageClient("rulec", "rulec server", server, {
    // The server reads a sheet that is open as it stands, saved or not.
    documentSelector: [{ language: "rulec" }, { scheme: "file", pattern: "**/*.{csv,tsv}" }],
    initializationOptions: { showsResults: true },
    middleware: {
      async executeCommand(name, values, next) {
        const report = await next(name, values);
        if (typeof report !== "string") return;
        results.appendLine(report);
        results.show(true);
      },
    },
  });
  try {
    await client.start();
  } catch (_) {
    client = undefined;
    const advice = `"${server.command}" could not be started. With the setting rulec.path empty, the extension uses its own.`;
    window.showErrorMessage(advice, "Open Settings").then((choice) => {
      if (choice) commands.executeCommand("workbench.action.openSettings", "rulec.path");
    });
  }
}

export async function deactivate() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}

/** @param {import("vscode").ExtensionContext} context */
export async function activate(context) {
  const results = window.createOutputChannel("rulec");
  const restart = () => deactivate().then(() => start(serverOf(context), results));
  context.subscriptions.push(
    results,
    commands.registerCommand("rulec.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("rulec.path") && restart()),
  );
  await start(serverOf(context), results);
}
