// The list of a game's files, in which they are chosen, added, renamed and deleted.

import { button, make, refill } from "../../toolkit/bindings/page/dom.js";
import { bytesOf, fileName, textOf } from "../game/game.js";

/**
 * A rule file, with each `from`, `use` or `extends` of one file changed to another, where both are under its folder.
 * @param {string} path
 * @param {Uint8Array} bytes
 * @param {string} old
 * @param {string} moved
 */
function withMentionsMoved(path, bytes, old, moved) {
  const folder = path.slice(0, -fileName(path).length);
  const text = /\.rules$/i.test(path) && old.startsWith(folder) && moved.startsWith(folder) && textOf(bytes);
  if (!text) return bytes;
  /** @type {(mention: string, word: string, named: string) => string} */
  const move = (mention, word, named) =>
    folder + named === old ? word + JSON.stringify(moved.slice(folder.length)) : mention;
  return bytesOf(text.replace(/\b((?:from|use|extends)\s+)"([^"\n]*)"/g, move));
}

export class FileList {
  list = make("ul");
  /** @type {Set<string | null>} */
  faulty = new Set();

  /**
   * @param {import("../game/game.js").Game} game
   * @param {import("./editors.js").Editors} editors
   * @param {import("../notices.js").Notices} notices
   * @param {() => void} pickFiles
   */
  constructor(game, editors, notices, pickFiles) {
    this.game = game;
    this.editors = editors;
    this.notices = notices;
    const actions = [
      button("New file", () => notices.attempt(() => this.add())),
      button("Add files…", pickFiles),
      button("Rename file", () => notices.attempt(() => this.rename())),
      button("Delete file", () => this.remove()),
    ];
    this.element = make("nav", { class: "files", "aria-label": "Files" }, this.list, make("div", {}, ...actions));
    game.listen(({ changesList }) => changesList && this.refresh());
  }

  refresh() {
    const { main } = this.game.edition;
    /** @type {(path: string) => number} */
    const rank = (path) => (path === main ? 0 : /\.rules$/i.test(path) ? 1 : 2);
    const paths = [...this.game.files.keys()].sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
    const hadFocus = this.list.contains(document.activeElement);
    const items = paths.map((path) =>
      button(path, () => this.editors.show(path), {
        title: path,
        class: this.faulty.has(path) && "faulty",
        "aria-current": path === this.editors.path && "true",
      }),
    );
    refill(this.list, ...items.map((item) => make("li", {}, item)));
    if (hadFocus) items[paths.indexOf(this.editors.path)]?.focus();
  }

  /** @param {import("../panels/problems.js").Diagnostic[]} diagnostics */
  mark(diagnostics) {
    this.faulty = new Set(diagnostics.filter(({ isError }) => isError).map(({ path }) => path));
    this.refresh();
  }

  /**
   * @param {string} question
   * @param {string} old
   */
  askForPath(question, old) {
    const typed = prompt(question, old)?.trim().normalize();
    const path = typed && !fileName(typed).includes(".") ? typed + (/\.[^./]*$/.exec(old)?.[0] ?? ".rules") : typed;
    if (!path || path === old) return null;
    const taken = [...this.game.files.keys()].find((own) => own !== old && own.toLowerCase() === path.toLowerCase());
    if (taken) throw new Error(`The game has a file named ${taken} already.`);
    return path;
  }

  add() {
    const path = this.askForPath("Name the new file. Rules end in .rules, and a sheet in .csv.", "");
    if (!path) return;
    this.game.change({ files: new Map([[path, bytesOf(/\.csv$/i.test(path) ? "name\n" : "")]]) });
    this.editors.show(path);
  }

  rename() {
    const old = this.editors.path;
    const bytes = this.game.files.get(old);
    const path = bytes && this.askForPath(`Rename ${old}:`, old);
    if (!path) return;
    /** @type {Map<string, Uint8Array | null>} */
    const files = new Map([...this.game.files].map(([own, text]) => [own, withMentionsMoved(own, text, old, path)]));
    files.set(path, bytes).set(old, null);
    this.game.change({ files, main: this.game.edition.main === old ? path : undefined });
    this.editors.show(path);
  }

  remove() {
    const { path } = this.editors;
    if (!this.game.files.has(path)) return;
    const undoing = this.game.change({ files: new Map([[path, null]]) });
    this.notices.offerUndo(`${path} is deleted.`, this.game, undoing);
  }
}
