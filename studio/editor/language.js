// Joins the editors to the language server, which has every rule file and sheet of the game open.

import { setDiagnostics } from "@codemirror/lint";
import { languageServerExtensions, LSPClient, LSPPlugin, Workspace } from "@codemirror/lsp-client";
import { ChangeSet, Transaction } from "@codemirror/state";
import { takeWorker } from "../engine/runner.js";
import { cleanHtml } from "../panels/markdown.js";
import { rulesLanguage } from "./colours.js";
import { docOf, kindOf, withText } from "./text.js";

/** @typedef {import("@codemirror/view").EditorView} EditorView */
/** @typedef {import("@codemirror/lsp-client").WorkspaceFile & { path: string, bytes?: Uint8Array }} OpenFile */
/** @typedef {Pick<import("./editors.js").Editors, "viewOf" | "showText" | "renamed">} Editors */
/** @typedef {import("vscode-languageserver-protocol").PublishDiagnosticsParams} Report */
/** @typedef {import("vscode-languageserver-protocol").CodeAction} CodeAction */

const ROOT = "file:///game";
const SEVERITIES = /** @type {const} */ (["error", "error", "warning", "info", "hint"]);

/** @param {string} path */
function uriOf(path) {
  return `${ROOT}/${path.split("/").map(encodeURIComponent).join("/")}`;
}

class GameWorkspace extends Workspace {
  /** @type {OpenFile[]} */
  files = [];
  isRenaming = false;

  /**
   * @param {LSPClient} client
   * @param {import("../game/game.js").Game} game
   * @param {Editors} editors
   */
  constructor(client, game, editors) {
    super(client);
    this.game = game;
    this.editors = editors;
  }

  connected() {
    this.files = [...this.game.files].flatMap(([path, bytes]) => {
      const kind = kindOf(path, bytes);
      if (kind !== "rules" && kind !== "sheet") return [];
      const getView = () => this.editors.viewOf(path);
      this.pluginOf(path)?.clear();
      return [{ path, bytes, uri: uriOf(path), languageId: kind, version: 0, doc: docOf(bytes), getView }];
    });
    super.connected();
  }

  /** @param {string} path */
  pluginOf(path) {
    const view = this.editors.viewOf(path);
    return view && LSPPlugin.get(view);
  }

  syncFiles() {
    return this.files.flatMap((file) => {
      const bytes = this.game.files.get(file.path);
      if (!bytes || bytes === file.bytes) return [];
      const [prevDoc, plugin] = [file.doc, this.pluginOf(file.path)];
      Object.assign(file, { bytes, doc: plugin?.view.state.doc ?? docOf(bytes), version: file.version + 1 });
      const changes = plugin?.syncedDoc.eq(prevDoc)
        ? plugin.unsyncedChanges
        : ChangeSet.of({ from: 0, to: prevDoc.length, insert: file.doc }, prevDoc.length);
      plugin?.clear();
      return [{ file, prevDoc, changes }];
    });
  }

  openFile() {}

  closeFile() {}

  /**
   * @param {string} uri
   * @param {import("@codemirror/state").TransactionSpec} update
   */
  updateFile(uri, update) {
    const file = this.files.find((each) => each.uri === uri);
    const before = this.game.files;
    if (!this.isRenaming) {
      queueMicrotask(() => {
        this.isRenaming = false;
        this.editors.renamed(before);
      });
    }
    this.isRenaming = true;
    if (!file?.bytes || file.getView())
      return super.updateFile(uri, { ...update, annotations: Transaction.addToHistory.of(false) });
    const doc = ChangeSet.of(update.changes ?? [], file.doc.length).apply(file.doc);
    this.game.change({ files: new Map([[file.path, withText(file.bytes, doc)]]) });
  }

  /** @param {string} uri */
  async displayFile(uri) {
    const file = this.files.find((each) => each.uri === uri);
    return file ? this.editors.showText(file.path) : null;
  }
}

export class Language {
  /** @type {Worker | null} */
  worker = null;
  /** @type {Map<string, Report>} The last for each file, by its URI. */
  reports = new Map();

  /**
   * @param {import("../game/game.js").Game} game
   * @param {Editors} editors
   */
  constructor(game, editors) {
    this.game = game;
    this.client = new LSPClient({
      rootUri: ROOT,
      timeout: 10000,
      extensions: languageServerExtensions(),
      sanitizeHTML: cleanHtml,
      highlightLanguage: () => rulesLanguage,
      workspace: (client) => new GameWorkspace(client, game, editors),
      notificationHandlers: {
        "textDocument/publishDiagnostics": (_, report) => {
          this.reports.set(report.uri, report);
          this.mark(report.uri);
          return true;
        },
      },
    });
  }

  /** Starts a server afresh, on the files that the game now has. */
  start() {
    this.end();
    const worker = (this.worker = takeWorker());
    worker.postMessage({ edition: this.game.edition });
    this.client.connect({
      send: (message) => worker.postMessage({ message }),
      subscribe(handler) {
        worker.onmessage = ({ data }) => data.message && handler(data.message);
      },
      unsubscribe() {},
    });
  }

  end() {
    if (this.client.connected) this.client.disconnect();
    this.worker?.terminate();
    this.reports.clear();
  }

  /** @param {string} path */
  extensionFor(path) {
    queueMicrotask(() => this.mark(uriOf(path)));
    return this.client.plugin(uriOf(path));
  }

  /**
   * Underlines a file's errors, with a button for each quick fix.
   * @param {string} uri
   */
  async mark(uri) {
    const [report, file] = [this.reports.get(uri), this.client.workspace.getFile(uri)];
    const view = file?.getView();
    const plugin = view && LSPPlugin.get(view);
    if (!report || !file || !plugin || (report.version ?? file.version) !== file.version) return;
    const { doc } = view.state;
    const range = { start: plugin.toPosition(0), end: plugin.toPosition(doc.length) };
    const question = { textDocument: { uri }, range, context: { diagnostics: [] } };
    /** @type {CodeAction[]} */
    const fixes = report.diagnostics.length
      ? await this.client.request("textDocument/codeAction", question).catch(() => [])
      : [];
    if (view.state.doc !== doc || !doc.eq(file.doc)) return;

    /** @type {(range: import("vscode-languageserver-protocol").Range) => { from: number, to: number }} */
    const span = ({ start, end }) => ({ from: plugin.fromPosition(start), to: plugin.fromPosition(end) });
    const marks = report.diagnostics.map(({ range, severity = 1, message }) => {
      const own = span(range);
      const offered = fixes.filter(
        ({ diagnostics: [about] = [] }) => about.message === message && span(about.range).from === own.from,
      );
      const actions = offered.map(({ title, edit }) => ({
        name: title.replace(/`/g, ""),
        /** @type {(view: EditorView, from: number) => void} The mark may have moved since. */
        apply: (_, from) => view.dispatch({ changes: changes(edit?.changes?.[uri] ?? [], from - own.from) }),
      }));
      return { ...own, severity: SEVERITIES[severity], message: String(message), actions };
    });
    /** @type {(edits: import("vscode-languageserver-protocol").TextEdit[], shift: number) => import("@codemirror/state").ChangeSpec} */
    const changes = (edits, shift) =>
      edits.map(({ range: { start, end }, newText }) => ({
        from: plugin.fromPosition(start, doc) + shift,
        to: plugin.fromPosition(end, doc) + shift,
        insert: newText,
      }));
    view.dispatch(setDiagnostics(view.state, marks));
  }
}
