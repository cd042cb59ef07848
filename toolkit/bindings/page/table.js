// The table that players play at: its menu, its set-up and its views, kept in step with an address.

import { showBattle, startBattle } from "./battle.js";
import { button, make, refill } from "./dom.js";
import { faultNotice } from "./faults.js";
import { focusKeeper, ignoreRepeats } from "./focus.js";
import { readLink, writeLink } from "./link.js";
import { opponentsOf, showMatchups } from "./matchups.js";
import { menuOptions, offered } from "./menu.js";
import { showOdds } from "./odds.js";
import { showAnswer, showOpening } from "./opening.js";
import { Setup } from "./setup.js";
import { Fault, hasStatus, Task } from "./task.js";
import { alike, outcomeFields, prose, Schema } from "./values.js";

/** @typedef {import("./types.js").Desk} Desk */
/** @typedef {import("./types.js").Rules} Rules */
/** @typedef {import("./types.js").View} View */
/** @typedef {{ engine: import("./types.js").Engine, address: import("./types.js").Address }} Host */

const TYPING_MILLISECONDS = 250;
const TOAST_MILLISECONDS = 3500;
/** From this width, as in table.css, the set-up stands beside the view. */
const WIDE_PIXELS = 860;

class Table {
  /**
   * @param {Host} host
   * @param {Rules} description
   * @param {Map<string, string>} links The last of each entry, which outlast a change of the rules.
   */
  constructor({ engine, address }, description, links) {
    this.engine = engine;
    this.address = address;
    this.links = links;
    this.schema = new Schema(description);
    this.task = new Task(engine);
    this.life = new AbortController();
    /** @type {Map<string, { desk: Desk, setup: Setup }>} */
    this.places = new Map();
    this.desk = readLink(this.schema, "").desk;
    this.setup = new Setup(this.schema, this.desk);
    /** Whether the next view should take the whole screen, as a battle on a phone does. */
    this.needsRoom = false;
    this.timers = { typing: 0, toast: 0 };

    this.menu = make("select", {
      class: "menu",
      "aria-label": "What to play",
      onchange: () => this.turnTo(this.menu.value),
    });
    this.allRules = make("input", { type: "checkbox", onchange: () => this.showFrame() });
    this.about = make("p", { class: "doc about" });
    this.tabs = make("div", { class: "tabs", role: "group", "aria-label": "View" });
    this.opener = button("Set-up", () => this.openSetup(this.form.hidden), { class: "opener" });
    this.form = make("form", { class: "setup", novalidate: true, "aria-label": "Set-up" });
    this.done = make(
      "div",
      { class: "done" },
      make("button", { hidden: true }),
      button("Done", () => this.closeSetup(), { class: "primary" }),
    );
    this.view = make("div", { class: "stage", tabindex: -1 });
    this.status = make("span", { role: "status" });
    this.stopper = button("Stop", () => this.stop(), { class: "quiet" });
    this.toast = make("p", { class: "toast", role: "status" });
    const hasHelpers = offered(description.entries).length < description.entries.length;
    this.element = make(
      "div",
      { class: "rulec-table" },
      make(
        "div",
        { class: "frame" },
        make(
          "div",
          { class: "top" },
          this.menu,
          hasHelpers && make("label", { class: "check" }, this.allRules, "All rules"),
          address.link && button("Copy link", () => this.share(), { class: "share" }),
        ),
        this.about,
        make("div", { class: "bar-of-views" }, this.opener, this.tabs),
        make("div", { class: "body" }, this.form, this.view),
      ),
      make("div", { class: "floating" }, this.toast, make("p", { class: "status" }, this.status, this.stopper)),
    );
    this.form.addEventListener("input", () => this.edited());
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.entered();
    });
    ignoreRepeats(this.element);
    address.listen?.(() => this.readAddress(true), this.life.signal);
  }

  end() {
    if (this.timers.typing) this.record(false);
    this.life.abort();
    this.task.end();
    Object.values(this.timers).forEach(clearTimeout);
    this.element.remove();
  }

  // ---- Desks and the address ----

  /**
   * @param {Desk} desk
   * @param {Setup} setup
   */
  sitAt(desk, setup = new Setup(this.schema, desk)) {
    this.endTyping();
    const isAnother = desk.entry !== this.desk.entry || !this.form.firstChild;
    this.desk = desk;
    this.setup = setup;
    this.places.set(desk.entry.name, { desk, setup });
    if (setup.element.parentNode !== this.form) refill(this.form, setup.element, this.done);
    if (!this.views().some(([view]) => view === desk.view)) desk.view = "play";
    if (!isAnother) return;
    refill(this.view);
    this.openSetup((this.isWide() && !(desk.battle && desk.view === "play")) || !this.isGame());
  }

  /** @param {boolean} isStrict Whether a name that the rules lack is reported, or dropped. */
  readAddress(isStrict) {
    const { desk, stray } = readLink(this.schema, this.address.read());
    const old = this.places.get(desk.entry.name);
    // Going back within a battle leaves the set-up as it has been edited.
    const isSameBattle = old?.desk.battle && desk.battle && alike(old.desk.battle.values, desk.battle.values);
    if (old && isSameBattle)
      this.sitAt(
        Object.assign(old.desk, { view: desk.view, battle: desk.battle }, desk.seats.size && { seats: desk.seats }),
        old.setup,
      );
    else this.sitAt({ ...desk, battle: desk.view === "play" ? desk.battle : (old?.desk.battle ?? null) });
    if (!stray || !isStrict) return this.refresh();
    this.showFrame();
    this.fail(
      new Fault({ status: "bad_link", message: `it names “${stray}”, which they do not have` }),
      "Go on without it",
    );
  }

  /** @param {string} name */
  turnTo(name) {
    this.links.set(this.desk.entry.name, writeLink(this.desk));
    const known = this.places.get(name);
    const fresh = `${encodeURIComponent(name)}?$view=${this.desk.view}`;
    if (known) this.sitAt(known.desk, known.setup);
    else this.sitAt(readLink(this.schema, this.links.get(name) ?? fresh).desk);
    this.record(true);
    this.refresh();
  }

  /** @param {boolean} isStep */
  record(isStep) {
    const link = writeLink(this.desk);
    this.links.set(this.desk.entry.name, link);
    if (link !== this.address.read()) this.address.write(link, isStep);
  }

  /** @param {Partial<Desk>} change */
  go(change) {
    this.endTyping();
    const begins = change.battle && !this.desk.battle;
    Object.assign(this.desk, change);
    if (change.values) this.sitAt(this.desk);
    if (begins || (change.view && !this.isWide())) this.openSetup(false);
    else if ((change.battle === null || change.view === "odds") && this.isWide()) this.openSetup(true);
    this.record(true);
    this.refresh();
    const isNew = begins || change.view || change.battle === null;
    this.needsRoom = Boolean(begins) && !this.isWide();
    if (isNew && this.view.getBoundingClientRect().top < 0) this.opener.scrollIntoView();
  }

  async share() {
    if (this.timers.typing) this.settle();
    const wrong = this.setup.check();
    if (wrong) return this.pointTo(wrong.box, `There is no link yet. ${wrong.text}`);
    this.record(false);
    const link = String(this.address.link?.());
    try {
      await navigator.clipboard.writeText(link);
      this.tell("The link is copied.");
    } catch (_) {
      prompt("Copy this link:", link);
    }
  }

  // ---- The set-up ----

  isWide() {
    return this.element.clientWidth >= WIDE_PIXELS;
  }

  isGame() {
    return this.desk.entry.rolls || this.desk.entry.chooses;
  }

  /** @param {boolean} isOpen */
  openSetup(isOpen) {
    this.form.hidden = !isOpen;
    this.opener.ariaExpanded = String(isOpen);
  }

  closeSetup() {
    const wrong = this.setup.check();
    if (wrong) return this.pointTo(wrong.box, wrong.text);
    this.openSetup(false);
    this.opener.focus();
  }

  /**
   * @param {HTMLElement} box
   * @param {string} text
   */
  pointTo(box, text) {
    this.openSetup(true);
    box.focus();
    this.tell(text);
  }

  /** The desk takes a good value at once, and the view follows when the typing pauses. */
  edited() {
    if (!this.setup.check()) Object.assign(this.desk, this.setup.read());
    this.endTyping();
    this.timers.typing = window.setTimeout(() => this.settle(), TYPING_MILLISECONDS);
    if (!this.isInBattle()) this.view.classList.add("stale");
  }

  endTyping() {
    clearTimeout(this.timers.typing);
    this.timers.typing = 0;
  }

  settle() {
    this.endTyping();
    this.record(false);
    this.refresh();
  }

  /** Enter brings the view up to date. It never replaces a view with another, but it does start a first battle. */
  entered() {
    const starts = this.desk.view === "play" && !this.desk.battle && this.isGame() && !this.setup.check();
    this.endTyping();
    if (starts) startBattle(this.stage(), this.desk.entry.chooses);
    else this.settle();
    if (!this.isWide()) this.closeSetup();
  }

  // ---- The view ----

  isInBattle() {
    return this.desk.view === "play" && this.desk.battle !== null;
  }

  /** @returns {[View, string][]} */
  views() {
    const { entry } = this.desk;
    /** @type {[View, string, unknown][]} */
    const all = [
      ["play", this.isGame() ? "Play" : "Answer", true],
      ["odds", "Odds", entry.rolls && outcomeFields(entry).length],
      ["matchups", "Match-ups", opponentsOf(this.schema, entry)],
    ];
    return all.filter(([, , isOffered]) => isOffered).map(([view, words]) => [view, words]);
  }

  showFrame() {
    const { entry, view } = this.desk;
    refill(this.menu, ...menuOptions(this.schema.description.entries, entry, this.allRules.checked));
    this.about.textContent = prose(entry.doc);
    this.element.classList.toggle(
      "has-map",
      (this.schema.description.boards || []).length > 0 || entry.parameters.some(({ type }) => type.kind === "map"),
    );
    const restore = focusKeeper(this.tabs);
    refill(
      this.tabs,
      ...this.views().map(([own, words]) =>
        button(words, () => this.go({ view: own }), { "aria-pressed": String(own === view), "data-key": own }),
      ),
    );
    restore();
  }

  /**
   * Once its task is over, a stage changes nothing.
   * @returns {import("./types.js").Stage}
   */
  stage() {
    const { schema, desk, task } = this;
    return {
      schema,
      desk,
      task,
      show: (...children) => task.isOver || this.show(children),
      say: (status, isBusy) => task.isOver || this.say(status, isBusy),
      go: (change) => this.go(change),
      record: () => task.isOver || this.record(false),
      attend: (work) => void work.catch((error) => task.isOver || hasStatus(error, "cancelled") || this.fail(error)),
    };
  }

  refresh() {
    this.task.end();
    this.task = new Task(this.engine);
    this.showFrame();
    const { view, battle } = this.desk;
    const wrong = this.setup.check();
    if (wrong && !this.isInBattle()) return this.fail(new Fault({ status: "bad_argument", message: wrong.text }));
    const stage = this.stage();
    this.view.classList.add("stale");
    if (view === "odds") stage.attend(showOdds(stage));
    else if (view === "matchups") stage.attend(showMatchups(stage));
    else if (!this.isGame()) stage.attend(showAnswer(stage));
    else stage.attend(battle ? showBattle(stage, battle) : showOpening(stage));
  }

  /** @param {import("./dom.js").Child[]} children */
  show(children) {
    const restore = focusKeeper(this.view);
    refill(this.view, ...children);
    if (!this.timers.typing) this.view.classList.remove("stale");
    restore();
    if (this.needsRoom) this.opener.scrollIntoView();
    this.needsRoom = false;
    // On a phone the set-up hides the view, so a fault is shown there too.
    const fault = this.view.querySelector(".fault[data-status=bad_argument] p, .fault[data-status=refused] p");
    this.done.querySelector(".wrong")?.remove();
    if (fault) this.done.prepend(make("span", { class: "wrong" }, fault.textContent));
  }

  /** @param {string} status */
  say(status, isBusy = false) {
    this.status.textContent = status;
    this.stopper.hidden = !isBusy;
    this.element.ariaBusy = String(isBusy);
  }

  /**
   * @param {unknown} error
   * @param {string} [wayOn] The words on a button that shows the view anew.
   */
  fail(error, wayOn) {
    this.task.end();
    this.show([faultNotice(error, wayOn && button(wayOn, () => this.go({})))]);
    this.say("");
  }

  /** Whatever has been worked out for the desk as it is stays on the screen. */
  stop() {
    this.task.end();
    const kept = this.view.classList.contains("stale") ? [] : [...this.view.children];
    const notice = make(
      "p",
      { class: "notice" },
      "Stopped. ",
      button("Go on", () => this.refresh(), { class: "quiet", "data-start": true }),
    );
    this.show([notice, ...kept]);
    this.say("");
  }

  /** @param {string} text It floats over the page for a while. */
  tell(text) {
    this.toast.textContent = text;
    clearTimeout(this.timers.toast);
    this.timers.toast = window.setTimeout(() => (this.toast.textContent = ""), TOAST_MILLISECONDS);
  }
}

/**
 * Puts a table in an element, whose document must have the page's style sheets. With no address, it keeps its own.
 * @param {HTMLElement} element
 * @param {{ engine: Host["engine"], description: Rules, address?: Host["address"] }} options
 * @returns {{ remount: (description: Rules) => void, unmount: () => void }} `remount` is for when the rules have
 *   changed, and keeps as much of what the player had as still fits.
 */
export function mountTable(element, { engine, description, address }) {
  let kept = "";
  const host = { engine, address: address || { read: () => kept, write: (text) => void (kept = text) } };
  const links = new Map();
  /** @type {Table | null} */
  let table = null;

  function unmount() {
    table?.end();
    table = null;
    element.replaceChildren();
  }
  /** @type {(description: Rules, isStrict: boolean) => void} */
  function mount(description, isStrict) {
    unmount();
    if (!description.entries.length) return element.append(make("p", {}, "These rules have nothing to play yet."));
    table = new Table(host, description, links);
    element.append(table.element);
    table.readAddress(isStrict);
  }
  mount(description, true);
  return { remount: (description) => mount(description, false), unmount };
}
