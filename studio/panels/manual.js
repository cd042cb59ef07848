// The manual, whose rules open in the editor and whose commands run, at a click.

import { button, dropDown, make, refill } from "../../toolkit/bindings/page/dom.js";
import { builtText, library } from "../engine/parts.js";
import { bytesOf, rulesets } from "../game/game.js";
import { rendered } from "./markdown.js";

/** @typedef {import("../game/game.js").Edition} Edition */
/** @typedef {import("marked").Tokens.Code} Block */
/** @typedef {{ open(edition: Edition): void, run(line: string, edition: Edition): void }} Listener */

const NOTICES = "notices";
/** A command of rulec alone, with nothing in it that needs a shell. */
const COMMAND = /^\$ (rulec (?:"[^"\n]*"|[^"|<>;&\\\n])*)$/gm;

/** @param {string} heading As GitHub names it in a link. */
function anchorOf(heading) {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replace(/ /g, "-");
}

/**
 * Saves a block as tests/docs does, and gives the file's path; or null if it is no file.
 * @param {Map<string, string>} texts
 * @param {Block} block
 */
function save(texts, { lang = "", text }) {
  const [, how, named] = /\b(file|append)=(\S+)/.exec(lang) ?? [];
  const ruleset = /^rules(?! fragment)/.test(lang) && /^ruleset (\S+)/m.exec(text)?.[1];
  const path = named ?? (ruleset ? `${ruleset}.rules` : null);
  if (path) texts.set(path, `${how === "append" ? `${texts.get(path)}\n` : ""}${text}\n`);
  return path;
}

export class Manual {
  page = "";
  menu = make("div", { class: "row" });
  article = make("article", { onclick: (event) => this.followLink(event) });
  element = make("div", { class: "manual" }, this.menu, this.article);

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
  }

  shown() {
    if (!this.page) this.turnTo("studio.md");
  }

  /** @param {string} link Such as `language.md#tables`. */
  async turnTo(link) {
    const [name, anchor] = link.split("#");
    this.page = name || this.page;
    const { pages, images } = await library();
    /** @type {[string, string][]} */
    const titles = Object.entries(pages).map(([own, text]) => [own, /^# (.*)/.exec(text)?.[1] ?? own]);
    titles.push([NOTICES, "Notices of the libraries inside"]);
    refill(
      this.menu,
      dropDown(titles, this.page, (page) => this.turnTo(page), { "aria-label": "Page of the manual" }),
    );
    refill(this.article, this.page === NOTICES ? make("pre", {}, builtText(NOTICES)) : this.pageView(pages, images));
    const headings = [...this.article.querySelectorAll("h1, h2, h3")];
    (headings.find(({ textContent }) => anchorOf(textContent) === anchor) ?? this.menu).scrollIntoView();
  }

  /**
   * @param {Record<string, string>} pages
   * @param {Record<string, string>} images
   */
  pageView(pages, images) {
    /** @type {Block[]} */
    const blocks = [];
    const view = rendered(pages[this.page], (token) => {
      if (token.type === "code") blocks.push(/** @type {Block} */ (token));
      if (token.type === "image") token.href = images[token.href] ?? "";
    });
    view.querySelectorAll('img[src=""]').forEach((image) => image.remove());
    for (const link of view.querySelectorAll("a")) {
      const [name] = String(link.getAttribute("href")).split("#");
      if (name && !Object.hasOwn(pages, name)) link.replaceWith(...link.childNodes);
    }
    const texts = new Map();
    let main = "";
    view.querySelectorAll("pre").forEach((shown, i) => {
      const path = save(texts, blocks[i]);
      const isRules = Boolean(path?.endsWith(".rules"));
      const files = new Map([...texts].map(([own, text]) => [own, bytesOf(text)]));
      const playable = rulesets(files);
      const ruleset = playable.find((each) => each.path === path) ?? playable.find((each) => each.path === main);
      main = ruleset?.path ?? "";
      const edition = { name: ruleset?.name ?? "", main, files };
      const lines = blocks[i].lang === "console" ? [...blocks[i].text.matchAll(COMMAND)].map(([, line]) => line) : [];
      const runs = lines.map((line, n) =>
        button(lines.length > 1 ? `Run command ${n + 1}` : "Run it", () => this.listener.run(line, edition), {
          title: line,
        }),
      );
      const opens = isRules && main && button("Open the game as it is here", () => this.listener.open(edition));
      if (opens || runs.length) shown.after(make("div", { class: "row" }, opens, ...runs));
    });
    return view;
  }

  /** @param {MouseEvent} event */
  followLink(event) {
    const link = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
    if (!link) return;
    event.preventDefault();
    this.turnTo(link);
  }
}
