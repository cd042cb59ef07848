// A battle, in play or over. It is played again from its seed for each choice, so a choice is undone by dropping it.

import { drawSeed } from "../javascript/engine.js";
import { consider } from "./computer.js";
import { button, foldout, make, refill } from "./dom.js";
import { faultNotice } from "./faults.js";
import { fieldView } from "./field.js";
import { nextValues } from "./orders.js";
import { resultView } from "./outcome.js";
import { answerFor, promptView, questionOnMap } from "./prompt.js";
import { hexesIn } from "./scene.js";
import { seatSides, seatsView } from "./seats.js";
import { chapterList, diceTray, toldAnswers, workingFoldout } from "./story.js";
import { hasStatus } from "./task.js";
import { Timeline } from "./timeline.js";
import { alike, titled } from "./values.js";

/** @typedef {import("./types.js").Stage} Stage */
/** @typedef {import("./types.js").Battle} Battle */
/** @typedef {import("./types.js").Message} Message */

const MOST_DICE_BESIDE_RESULT = 12;
const MILLISECONDS_BETWEEN_GLIMPSES = 700;

/**
 * @param {Stage} stage
 * @param {boolean} asks
 */
export function startBattle({ desk, go }, asks) {
  go({ view: "play", battle: { values: desk.values, seed: desk.seed || drawSeed(), choices: [], asks } });
}

/**
 * @param {Stage} stage
 * @param {Battle} battle
 */
function runRequest({ desk }, { values, seed, choices, asks }) {
  return { command: "run", name: desk.entry.name, arguments: values, seed, choices, ask: asks, watch: true };
}

/**
 * Plays on until a person must choose, or the battle is over. The computer's choices are added to the battle.
 * @param {Stage} stage
 * @param {Battle} battle
 */
async function playOn(stage, battle) {
  let [isGuessing, glimpsed] = [false, performance.now()];
  for (;;) {
    const request = runRequest(stage, battle);
    const answer = await stage.task.ask(request);
    if (!answer.question) return { answer, isGuessing };
    const { by = "", options } = answer.question;
    seatSides(stage, [by]);
    const seat = stage.desk.seats.get(by);
    if (options.length > 1 && !seat?.computer) return { answer, isGuessing };
    if (performance.now() - glimpsed > MILLISECONDS_BETWEEN_GLIMPSES) {
      const thinking = make(
        "section",
        { class: "prompt" },
        make("p", { class: "eyebrow" }, `${titled(by || "the computer")} is thinking…`),
      );
      stage.show(battleView(stage, battle, answer, thinking, {}));
      glimpsed = performance.now();
    }
    const advice = options.length > 1 ? await consider(stage, request, by) : null;
    isGuessing = isGuessing || (!advice && options.length > 1 && Boolean(seat?.aim));
    battle.choices = [...battle.choices, answerFor(answer, advice ? advice.best : answer.question.default)];
  }
}

/**
 * @param {Stage} stage
 * @param {Battle} battle
 * @param {Message} answer
 */
function undoButton({ desk, go }, battle, answer) {
  /** @type {import("./types.js").Watch["answers"]} */
  const answers = answer.watch.answers.slice(0, battle.choices.length);
  const last = answers.map(({ by = "", forced }) => !forced && !desk.seats.get(by)?.computer).lastIndexOf(true);
  const wasHandedOver = !battle.asks && answer.watch.answers.length > battle.choices.length;
  const choices = wasHandedOver ? battle.choices : battle.choices.slice(0, last);
  const undo = () => go({ battle: { ...battle, choices, asks: true } });
  return button("Undo", undo, { class: "quiet", disabled: last < 0 });
}

/**
 * @param {Stage} stage
 * @param {Battle} battle
 * @param {Message} answer
 */
function verdictView(stage, battle, answer) {
  const { schema, desk, go } = stage;
  const next = nextValues(schema, desk.entry, battle.values, answer.outcome);
  const dice = answer.faces ?? answer.dice;
  const goesOn = next && !desk.entry.result;
  const again = () => startBattle(stage, battle.asks);
  return make(
    "section",
    { class: "verdict", "aria-label": "The result" },
    ...resultView(schema, desk.entry, answer.outcome.result),
    dice.length > 0 && dice.length <= MOST_DICE_BESIDE_RESULT && diceTray(dice),
    make(
      "div",
      { class: "tools" },
      next &&
        button("Play on from here", () => go({ values: next, battle: null, seed: "" }), {
          class: goesOn ? "primary" : "quiet last",
          "data-once": true,
        }),
      button(battle.asks ? "Play again" : "Roll again", again, {
        class: goesOn ? "" : "primary",
        "data-once": true,
        "data-start": !battle.asks,
      }),
      battle.choices.length > 0 && undoButton(stage, battle, answer),
    ),
  );
}

/**
 * The table and the story, which turn together to any chapter.
 * @param {Stage} stage
 * @param {Battle} battle
 * @param {Message} answer
 * @param {HTMLElement} lead The question or the result.
 * @param {Partial<import("./board.js").Scene>} additions To the map, on the last page.
 */
function battleView(stage, battle, answer, lead, additions) {
  const timeline = new Timeline(answer);
  const last = timeline.chapters.length;
  const told = battle.asks || battle.choices.length ? toldAnswers(timeline.watch.answers, answer.question) : [];
  const [field, chapters] = [make("div"), make("ol", { class: "chapters" })];
  const title = make("span", { class: "round" });
  const slider = make("input", {
    type: "range",
    min: 0,
    max: last,
    "aria-label": "Round",
    oninput: () => turnTo(slider.valueAsNumber),
  });
  /** @type {(sign: string, label: string, step: number) => HTMLElement} */
  const stepper = (sign, label, step) =>
    button(sign, () => turnTo(slider.valueAsNumber + step), { "aria-label": label });

  /** @param {number} wanted */
  function turnTo(wanted) {
    const page = Math.max(0, Math.min(last, wanted));
    const hadFocus = chapters.contains(document.activeElement);
    slider.valueAsNumber = page;
    slider.ariaValueText = title.textContent = page
      ? timeline.chapters[page - 1].title || (answer.question ? "Now" : "The end")
      : "The start";
    refill(field, fieldView(stage, battle.values, timeline, page, page === last ? additions : {}));
    refill(chapters, ...chapterList(timeline, told, page, turnTo));
    const open = /** @type {HTMLElement | null} */ (chapters.querySelector(".open"));
    if (hadFocus) open?.querySelector("button")?.focus({ preventScroll: true });
    requestAnimationFrame(() => {
      chapters.scrollTop = page === last && answer.question ? chapters.scrollHeight : (open?.offsetTop ?? 0) - 44;
    });
  }
  turnTo(last);

  const isTold = timeline.notes.length + told.length > 0;
  const hasSecret = told.some((each) => each.secret) && answer.question;
  const seats = () => seatsView(stage, () => stage.go({}));
  return make(
    "div",
    { class: "battle" },
    lead,
    make(
      "section",
      { class: "ground", "aria-label": "The table" },
      timeline.watch.things.length > 0 &&
        make(
          "div",
          { class: "stepper" },
          stepper("‹", "Earlier", -1),
          make("div", {}, title, slider),
          stepper("›", "Later", 1),
        ),
      field,
    ),
    make(
      "section",
      { class: "story", "aria-label": "What happened" },
      isTold && chapters,
      answer.cut_short && make("p", { class: "doc" }, "The story is too long to tell to its end."),
      battle.asks &&
        answer.question &&
        foldout("Who plays", seats, document.activeElement?.closest(".seats") instanceof Element),
      !hasSecret && workingFoldout(stage.task, runRequest(stage, battle)),
      make(
        "div",
        { class: "heading" },
        make("p", { class: "doc" }, `Seed ${battle.seed}`),
        button("Back to the start", () => stage.go({ battle: null }), { class: "quiet" }),
      ),
    ),
  );
}

/**
 * @param {Stage} stage
 * @param {Battle} battle
 * @param {Message} answer
 */
function questionView(stage, battle, answer) {
  /** @type {(place: number) => void} */
  const choose = (place) => stage.go({ battle: { ...battle, choices: [...battle.choices, answerFor(answer, place)] } });
  async function advise() {
    stage.say("Thinking…", true);
    const advice = await consider(stage, runRequest(stage, battle), answer.question.by ?? "");
    stage.say("");
    return advice;
  }
  const tools = [
    undoButton(stage, battle, answer),
    button("Roll out the rest", () => stage.go({ battle: { ...battle, asks: false } }), {
      class: "quiet",
      "data-once": true,
    }),
  ];
  return battleView(
    stage,
    battle,
    answer,
    promptView(stage, answer, choose, advise, tools),
    questionOnMap(answer, choose),
  );
}

/**
 * @param {Stage} stage
 * @param {Battle} battle
 */
export async function showBattle(stage, battle) {
  const { desk } = stage;
  stage.say(battle.asks ? "Playing…" : "Rolling…", true);
  try {
    const { answer, isGuessing } = await playOn(stage, battle);
    const isOutdated = !alike(desk.values, battle.values);
    const restart = button("Start again with it", () => startBattle(stage, battle.asks), { class: "quiet" });
    stage.record();
    stage.show(
      isOutdated && make("p", { class: "notice" }, "The set-up has changed since this battle began. ", restart),
      isGuessing &&
        make("p", { class: "notice" }, "The computer cannot see far enough here, so it plays as the rules suggest."),
      answer.question
        ? questionView(stage, battle, answer)
        : battleView(stage, battle, answer, verdictView(stage, battle, answer), {
            marks: hexesIn(answer.outcome.result),
          }),
    );
    stage.say("");
  } catch (error) {
    if (hasStatus(error, "cancelled")) throw error;
    const choices = battle.choices.slice(0, -1);
    const undo =
      battle.choices.length > 0 && button("Undo", () => stage.go({ battle: { ...battle, choices, asks: true } }));
    stage.show(
      faultNotice(
        error,
        make(
          "div",
          { class: "tools" },
          undo,
          button("Back to the start", () => stage.go({ battle: null })),
        ),
      ),
    );
    stage.say("");
  }
}
