// The studio's frame: which game is open, whether it is kept, and the files that come to it.
//
// The address says what is open: `#game=ID` is one of this browser's, `#start=NAME` one of ours, and `#link=...` holds
// its own. All but the first become a new game of this browser's when they are first changed.

import { button, make, refill } from "../toolkit/bindings/page/dom.js";
import { showExports, showGames } from "./dialogs.js";
import { library } from "./engine/parts.js";
import { bytesOf, Game } from "./game/game.js";
import { droppedFiles, pickedFiles, takeIn } from "./game/intake.js";
import { readLink, unpack } from "./game/packet.js";
import { Keeper, keptGames, takeDown } from "./game/shelf.js";
import { Notices } from "./notices.js";
import { Manual } from "./panels/manual.js";
import { counted } from "./panels/problems.js";
import { wordsOf } from "./panels/terminal.js";
import { Workbench } from "./workbench.js";

/** @typedef {import("./game/game.js").Edition} Edition */

const FIRST_GAME = "new_game";

export class Studio {
  /** @type {Workbench | null} */
  workbench = null;
  /** @type {Keeper | null} */
  keeper = null;
  /** @type {{ id: string, name: string } | null} The last game that gave way to one from the manual. */
  setAside = null;
  life = new AbortController();
  notices = new Notices();
  manual = new Manual({
    open: (edition) => this.openFromManual(edition),
    run: (line, edition) => this.tryOut(line, edition),
  });

  nameBox = make("input", { class: "name", "aria-label": "The game's name", autocomplete: "off" });
  keptLabel = make("span", { class: "kept-state", role: "status" });
  rulesetHolder = make("span");
  holder = make("div", { class: "holder" });

  /** @param {Edition | null} own The game inside this page. */
  constructor(own) {
    this.own = own;
    const heading = make(
      "header",
      {},
      make("h1", {}, "rulec"),
      this.nameBox,
      this.rulesetHolder,
      this.keptLabel,
      button("Games", () => this.notices.attempt(() => showGames(this))),
      button("Export", () => this.workbench && showExports(this.workbench.game.edition)),
    );
    this.element = make("div", { class: "studio" }, heading, this.notices.element, this.holder);
    this.nameBox.addEventListener("input", () =>
      this.workbench?.game.change({ name: this.nameBox.value.trim() || "Untitled" }),
    );
    addEventListener("hashchange", () => this.goTo(location.hash.slice(1)));
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => this.dropped(event), { capture: true });
  }

  /**
   * If that cannot be opened, it says why, and some other game is or stays open.
   * @param {string} address What follows the `#`.
   */
  async goTo(address) {
    const [how, what] = address.split("=");
    try {
      if (how === "game") this.open(takeDown(what), { id: what });
      else if (how === "link") this.openOthers(await readLink(what ?? ""), address);
      else if (how === "start")
        this.open(unpack((await library()).games.find(({ id }) => id === what)?.packet), { address });
      else if (this.own) this.openOthers(this.own, "");
      else await this.goTo(keptGames().length ? `game=${keptGames()[0].id}` : `start=${FIRST_GAME}`);
    } catch (error) {
      if (!this.workbench && address !== `start=${FIRST_GAME}`) await this.goTo(`start=${FIRST_GAME}`);
      this.notices.say(Object(error).message);
    }
  }

  /**
   * @param {Edition} edition
   * @param {string} address
   */
  openOthers(edition, address) {
    const namesake = keptGames().find(({ name }) => name === edition.name);
    if (this.open(edition, { address }) && namesake) {
      const words = `This is “${edition.name}” as it was sent. You have your own game of that name too.`;
      this.notices.say(words, "Open yours", () => this.goTo(`game=${namesake.id}`));
    }
  }

  /**
   * False if the designer would rather stay with work that is not kept.
   * @param {Edition} edition
   * @param {{ id?: string, address?: string, tool?: string }} options
   */
  open(edition, { id, address = id ? `game=${id}` : "", tool = "Odds" }) {
    if (this.keeper?.trouble && !confirm("Your changes to this game are not kept. Leave it, and lose them?"))
      return false;
    const place = this.manual.element.parentElement?.scrollTop ?? 0;
    this.life.abort();
    this.life = new AbortController();
    this.workbench?.end();
    this.notices.clear();
    const game = new Game(edition);
    this.keeper = new Keeper(game, id ?? null, (news) => this.showKept(news), this.life.signal);
    this.workbench = new Workbench(game, {
      notices: this.notices,
      manual: this.manual,
      pickFiles: () => this.pickFiles(),
    });
    refill(this.holder, this.workbench.element);
    refill(this.rulesetHolder, this.workbench.rulesetMenu);
    this.workbench.start(tool);
    this.manual.element.parentElement?.scrollTo(0, place);
    const showName = () => {
      document.title = `${game.edition.name} · rulec`;
      if (document.activeElement !== this.nameBox) this.nameBox.value = game.edition.name;
    };
    game.listen(showName);
    showName();
    history.replaceState(null, "", `#${address}`);
    this.showKept();
    return true;
  }

  /** @param {string} [news] */
  showKept(news) {
    const { id, isKept, trouble } = /** @type {Keeper} */ (this.keeper);
    const wasInTrouble = this.keptLabel.classList.contains("faulty");
    this.keptLabel.classList.toggle("faulty", Boolean(trouble));
    this.keptLabel.textContent = trouble ? `Not kept: ${trouble}` : isKept ? "Kept in this browser" : "";
    if (isKept && location.hash !== `#game=${id}`) history.replaceState(null, "", `#game=${id}`);
    if (news) this.notices.say(news);
    if (trouble && !wasInTrouble) {
      const words = `Your changes are not kept, because ${trouble}. Export a zip before you close this page.`;
      this.notices.say(words, "Export", () => this.workbench && showExports(this.workbench.game.edition));
    }
  }

  /** @param {Edition} edition */
  openFromManual(edition) {
    if (this.keeper?.isKept) this.setAside = { id: this.keeper.id, name: this.keeper.game.edition.name };
    if (!this.open({ ...edition, name: `${edition.name}, from the manual` }, { tool: "Manual" })) return false;
    const { id, name } = this.setAside ?? {};
    const goBack = () => id && this.open(takeDown(id), { id, tool: "Manual" });
    if (id) this.notices.say(`This is the manual's game. Your “${name}” is kept.`, "Back to yours", goBack);
    return true;
  }

  startTutorial() {
    const files = new Map([["ford.rules", bytesOf("ruleset ford\n")]]);
    if (this.open({ name: "ford", main: "ford.rules", files }, { tool: "Manual" })) this.manual.turnTo("tutorial.md");
  }

  /**
   * Runs a command of the manual on the reader's own work, if that has its files, and otherwise on the manual's.
   * @param {string} line
   * @param {Edition} edition
   */
  tryOut(line, edition) {
    const own = this.keeper?.isKept || this.keeper?.trouble ? this.workbench?.game.files : null;
    const lacks = wordsOf(line).some((word) => edition.files.has(word) && !own?.has(word));
    if (lacks && !this.openFromManual(edition)) return;
    this.workbench?.dock.show("Command");
    this.workbench?.terminal.run(line);
  }

  pickFiles(isFolder = false) {
    const picker = make("input", { type: "file", multiple: true, webkitdirectory: isFolder });
    picker.addEventListener("change", () => picker.files && this.receive(pickedFiles(picker.files)));
    picker.click();
  }

  /** @param {DragEvent} event */
  dropped(event) {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    document.querySelector("dialog")?.close();
    this.receive(droppedFiles(event.dataTransfer));
  }

  /** @param {Parameters<typeof takeIn>[0]} arrivals */
  receive(arrivals) {
    this.notices.attempt(async () => {
      const { game, files, pictures } = await takeIn(arrivals, this.workbench?.game.files ?? new Map());
      if (!game) return this.workbench?.addFiles(files);
      if (!this.open(game, {})) return;
      if (pictures)
        this.notices.say(`Rules read no picture or PDF, so the studio left out ${counted(pictures, "such file")}.`);
      this.keeper?.keep();
    });
  }
}
