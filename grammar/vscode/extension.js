// Starts `rulec lsp`, and shows what its lenses report. The server does all else.
import { commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @type {LanguageClient | undefined} */
let client;

/** @param {import("vscode").OutputChannel} results */
async function start(results) {
  const command = workspace.getConfiguration("rulec").get("path") || "rulec";
  client = new LanguageClient(
    "rulec",
    "rulec server",
    { command: String(command), args: ["lsp"] },
    {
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
    },
  );
  try {
    await client.start();
  } catch (_) {
    client = undefined;
    const advice = `"${command}" could not be started. Install rulec, or say where it is in the setting rulec.path.`;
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
  const restart = () => deactivate().then(() => start(results));
  context.subscriptions.push(
    results,
    commands.registerCommand("rulec.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("rulec.path") && restart()),
  );
  await start(results);
}
