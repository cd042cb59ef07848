// Asks a choice: who is choosing what, with the options in the game's words, and any advice.

import { hexKey } from "./board.js";
import { percent } from "./charts.js";
import { button, dropDown, make, refill } from "./dom.js";
import { measuresOf } from "./measures.js";
import { isHex } from "./scene.js";
import { optionWords } from "./story.js";
import { capitalised, present, rounded, titled } from "./values.js";

/** @typedef {import("./types.js").Message} Message */
/** @typedef {import("./computer.js").Advice} Advice */

const MOST_BUTTONS = 12;
const BUTTONS_BESIDE_LIST = 3;

/**
 * An option as a battle keeps it. A unit or a hex goes by its label, which is far shorter in a link.
 * @param {Message} answer
 * @param {number} place
 */
export function answerFor({ question, watch: { offer } }, place) {
  const label = question.labels[place];
  const isUnique = question.labels.indexOf(label) === question.labels.lastIndexOf(label);
  if (place === question.default) return "default";
  return isUnique && ["unit", "hex"].includes(present(offer.type).kind) ? label : question.options[place];
}

/**
 * What a question adds to the map.
 * @param {Message} answer
 * @param {(place: number) => void} choose
 * @returns {Partial<import("./board.js").Scene>}
 */
export function questionOnMap({ question, watch: { offer } }, choose) {
  /** @type {any[]} */
  const options = question.options;
  const hexes = options.filter(isHex);
  const usual = isHex(options[question.default]) ? options[question.default] : undefined;
  /** @type {(hex: import("../javascript/common.js").Hex) => void} */
  const chooseHex = (hex) => choose(options.findIndex((option) => isHex(option) && hexKey(option) === hexKey(hex)));
  const things = offer.pieces.filter((/** @type {number} */ thing) => thing >= 0);
  return {
    active: offer.about,
    pick: hexes.length ? { hexes, usual, choose: chooseHex } : undefined,
    pickCounter: things.length ? { things, choose: (thing) => choose(offer.pieces.indexOf(thing)) } : undefined,
  };
}

/**
 * Namesakes that nothing else tells apart are numbered.
 * @param {import("./values.js").Schema} schema
 * @param {Message} answer
 * @returns {string[]}
 */
function optionNames(schema, { question, watch: { offer } }) {
  const isPlain = ["unit", "hex", "bool"].includes(present(offer.type).kind);
  /** @type {string[]} */
  const names = question.options.map((/** @type {unknown} */ option, /** @type {number} */ i) =>
    isPlain || option === null ? optionWords(question.labels[i]) : capitalised(schema.brief(offer.type, option)),
  );
  return names.map((name, i) =>
    names.indexOf(name) === names.lastIndexOf(name)
      ? name
      : `${name} (${names.slice(0, i + 1).filter((other) => other === name).length})`,
  );
}

/**
 * @param {import("./types.js").Stage} stage
 * @param {Message} answer
 * @param {(place: number) => void} choose
 * @param {() => Promise<Advice | null>} advise
 * @param {HTMLElement[]} tools
 */
export function promptView({ schema, desk }, answer, choose, advise, tools) {
  const { question } = answer;
  const names = optionNames(schema, answer);
  const aim = measuresOf(schema, desk.entry).find(({ goal }) => goal === desk.seats.get(question.by ?? "")?.aim);
  const answers = make("div", { class: "answers" });
  const remark = make("p", { class: "doc", role: "status" }, question.options.some(isHex) && "Touch a hex on the map.");

  /** @param {Advice | null} advice */
  function offer(advice) {
    const favourite = advice ? advice.best : question.default;
    /** @type {(place: number) => number} */
    const worth = (place) => advice?.worths[place] ?? -Infinity;
    const all = [...names.keys()];
    const isLong = names.length > MOST_BUTTONS || question.options.some(isHex);
    const runnersUp = all.filter((i) => i !== favourite && worth(i) > -Infinity).sort((a, b) => worth(b) - worth(a));
    const buttons = (isLong ? [favourite, ...runnersUp].slice(0, BUTTONS_BESIDE_LIST) : all).map((place) => {
      const isFavourite = place === favourite;
      const element = button(names[place], () => choose(place), {
        class: isFavourite && "primary",
        "data-once": true,
        "data-start": isFavourite,
      });
      if (worth(place) > -Infinity)
        element.append(make("small", {}, aim?.value === undefined ? rounded(worth(place)) : percent(worth(place))));
      return element;
    });
    let picked = favourite;
    const list = dropDown(
      names.map((name, i) => [String(i), name]),
      String(picked),
      (i) => (picked = Number(i)),
      { "aria-label": "All the options" },
    );
    refill(
      answers,
      ...buttons,
      isLong &&
        make(
          "div",
          { class: "pair" },
          list,
          button("Choose", () => choose(picked), { "data-once": true }),
        ),
    );
  }

  async function giveAdvice() {
    const advice = await advise();
    const basis = advice?.playouts
      ? `estimated from ${advice.playouts.toLocaleString("en")} trial games`
      : "with best play";
    const what = aim?.value === undefined ? `Average ${aim?.words}` : `Chance of “${aim.words}”`;
    remark.textContent = advice
      ? `${what}, ${basis}.`
      : "The computer cannot see far enough here. The rules suggest the marked option.";
    offer(advice);
    answers.querySelector("button.primary")?.scrollIntoView({ block: "nearest" });
  }

  offer(null);
  const who = question.by ? `${titled(question.by)} to choose` : "Your choice";
  const since = answer.watch.answers
    .filter((/** @type {Message} */ each) => !desk.seats.get(each.by ?? "")?.computer)
    .pop();
  const news = answer.notes.slice(since ? since.notes : 0).slice(-2);
  return make(
    "section",
    { class: "prompt", "aria-label": "The choice" },
    news.length > 0 && make("p", { class: "news" }, news.map((/** @type {string} */ note) => note.trim()).join(" · ")),
    make("p", { class: "eyebrow" }, who, question.secret && ", in secret"),
    make("h3", { class: "question" }, question.prompt),
    answers,
    remark,
    make(
      "div",
      { class: "tools" },
      aim && button("Advise me", () => void giveAdvice().catch(() => {}), { class: "quiet" }),
      ...tools,
    ),
  );
}
