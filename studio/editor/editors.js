// The file that is being edited: rules and text in CodeMirror, and a sheet in a grid. Each keeps its own history.

import { indentWithTab } from "@codemirror/commands";
import { lintGutter } from "@codemirror/lint";
import { formatDocument, renameSymbol } from "@codemirror/lsp-client";
import { Annotation, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";
import { button, make, refill } from "../../toolkit/bindings/page/dom.js";
import { colours, rulesLanguage } from "./colours.js";
import { Grid } from "./grid.js";
import { Language } from "./language.js";
import { docOf, kindOf, withText } from "./text.js";
import { typing } from "./typing.js";

/** @typedef {import("../panels/problems.js").Diagnostic} Diagnostic */

/** Marks a change that the game has already, as from another tab. */
const fromGame = Annotation.define();

/**
 * The one change that leaves alone what two texts start and end with, and so the cursor.
 * @param {string} old
 * @param {string} text
 */
function changeBetween(old, text) {
  let [from, kept] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (from + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}

/**
 * @param {import("@codemirror/state").Text} doc
 * @param {{ line: number, column: number }} place From 1, in characters.
 */
function offsetOf(doc, { line, column }) {
  const { from, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return from + [...text].slice(0, Math.max(0, column - 1)).join("").length;
}

/** @param {string} path */
function keptAsItIs(path) {
  const why = /\.(rules|[ct]sv|txt)$/i.test(path)
    ? "This file is not saved as UTF-8, so it cannot be edited here."
    : "This file is read as it is.";
  return make("p", { class: "hint" }, `${why} Change it in the program that made it, and drop the new copy here.`);
}

export class Editors {
  /** @type {Map<string, { view: EditorView, grid: Grid | null, showsGrid: boolean }>} */
  opened = new Map();
  /** @type {Diagnostic[]} */
  diagnostics = [];
  path = "";
  tools = make("div", { class: "row" });
  element = make("div", { class: "editor" });

  /**
   * @param {import("../game/game.js").Game} game
   * @param {import("../notices.js").Notices} notices
   * @param {() => void} onshow
   */
  constructor(game, notices, onshow) {
    this.game = game;
    this.notices = notices;
    this.onshow = onshow;
    this.language = new Language(game, this);
    game.listen((change) => this.follow(change));
  }

  end() {
    this.language.end();
    for (const { view } of this.opened.values()) view.destroy();
  }

  /** @param {import("../game/game.js").Change} change */
  follow({ paths, changesList, author }) {
    if (author === this) return;
    const isEditable = paths.map((path) => this.takeChange(path, Boolean(author)));
    if (changesList || isEditable.includes(false)) this.language.start();
    if (!this.opened.has(this.path)) this.show(this.game.files.has(this.path) ? this.path : this.game.edition.main);
  }

  /**
   * False if the file is gone, or is no text.
   * @param {string} path
   * @param {boolean} isAnothers Undo here does not take back what was typed in another tab.
   */
  takeChange(path, isAnothers) {
    const [bytes, view] = [this.game.files.get(path), this.viewOf(path)];
    if (!bytes || kindOf(path, bytes) === "bytes") {
      view?.destroy();
      this.opened.delete(path);
      return false;
    }
    const changes = view && changeBetween(view.state.doc.toString(), docOf(bytes).toString());
    if (changes) view.dispatch({ changes, annotations: [fromGame.of(true), Transaction.addToHistory.of(!isAnothers)] });
    return true;
  }

  /**
   * A rename may change several files, so no one editor's history has it.
   * @param {import("../game/game.js").Files} before
   */
  renamed(before) {
    const files = new Map([...before].filter(([path, bytes]) => this.game.files.get(path) !== bytes));
    this.notices.offerUndo(`It is renamed in ${[...files.keys()].join(", ")}.`, this.game, { files });
  }

  /** @param {string} path */
  viewOf(path) {
    return this.opened.get(path)?.view ?? null;
  }

  /**
   * @param {string} path
   * @param {import("@codemirror/view").ViewUpdate} update
   */
  updated(path, { docChanged, transactions, state }) {
    const old = this.game.files.get(path);
    if (!docChanged || !old) return;
    if (!transactions.some((each) => each.annotation(fromGame)))
      this.game.change({ files: new Map([[path, withText(old, state.doc)]]) }, this);
    const { grid, showsGrid } = this.opened.get(path) ?? {};
    if (showsGrid && path === this.path) grid?.refresh();
  }

  /** @param {string} path */
  open(path) {
    const bytes = this.game.files.get(path);
    const kind = bytes && !this.opened.has(path) && kindOf(path, bytes);
    if (!kind || kind === "bytes") return this.opened.get(path);
    const view = new EditorView({
      doc: docOf(bytes),
      extensions: [
        basicSetup,
        keymap.of([indentWithTab]),
        EditorView.contentAttributes.of({ "aria-label": path }),
        EditorView.updateListener.of((update) => this.updated(path, update)),
        kind === "rules" ? [rulesLanguage, colours, typing] : [],
        kind === "sheet" ? [] : EditorView.lineWrapping,
        kind === "text" ? [] : [lintGutter(), this.language.extensionFor(path)],
      ],
    });
    const opened = { view, grid: kind === "sheet" ? new Grid(view) : null, showsGrid: kind === "sheet" };
    this.opened.set(path, opened);
    return opened;
  }

  /**
   * @param {string} path
   * @param {boolean} [showsGrid] For a sheet. By default it is shown as it last was.
   */
  show(path, showsGrid) {
    this.path = path;
    const opened = this.open(path);
    const grid = opened?.grid;
    if (grid) opened.showsGrid = showsGrid ?? opened.showsGrid;
    if (!opened) {
      refill(this.element, this.game.files.has(path) && keptAsItIs(path));
      refill(this.tools);
    } else if (grid && opened.showsGrid) {
      refill(this.element, grid.element);
      refill(
        this.tools,
        ...grid.tools,
        button("As text", () => this.show(path, false)),
      );
      grid.refresh();
      this.mark(this.diagnostics);
    } else {
      const { view } = opened;
      const rulesTools = [
        button("Tidy", () => formatDocument(view), { title: "Lay out this file (Shift+Alt+F)" }),
        button("Rename…", () => renameSymbol(view), { title: "Rename what is under the cursor, in every file (F2)" }),
      ];
      refill(this.element, view.dom);
      refill(
        this.tools,
        grid && button("As a grid", () => this.show(path, true)),
        ...(/\.rules$/i.test(path) ? rulesTools : []),
      );
      view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
    }
    this.onshow();
  }

  /** @param {string} path */
  showText(path) {
    this.show(path, false);
    this.viewOf(path)?.focus();
    return this.viewOf(path);
  }

  /** @param {{ path: string, line: number, column: number }} place */
  goTo(place) {
    this.show(place.path);
    const { view, grid, showsGrid } = this.opened.get(place.path) ?? {};
    if (!view) return;
    const anchor = offsetOf(view.state.doc, place);
    if (showsGrid) return grid?.goTo(anchor);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
  }

  /** @param {Diagnostic[]} diagnostics The language server marks text, and these mark a grid. */
  mark(diagnostics) {
    this.diagnostics = diagnostics;
    const { grid } = this.opened.get(this.path) ?? {};
    const own = diagnostics.filter(({ path }) => path === this.path);
    grid?.mark(own.map((each) => ({ offset: offsetOf(grid.view.state.doc, each), text: each.text })));
  }
}
