// The table before a battle, with who is to play it; or at once the answer, if the rule needs no dice or choices.

import { startBattle } from "./battle.js";
import { button, foldout, make, refill } from "./dom.js";
import { faultNotice } from "./faults.js";
import { fieldView } from "./field.js";
import { orderPad } from "./orders.js";
import { resultView } from "./outcome.js";
import { hexesIn } from "./scene.js";
import { seatSides, seatsView } from "./seats.js";
import { workingLines } from "./story.js";
import { hasStatus } from "./task.js";
import { Timeline } from "./timeline.js";

/** @typedef {import("./types.js").Stage} Stage */

const REHEARSAL_SECONDS = 2;
const MOST_REHEARSALS = 8;
const ENOUGH_CHOICES = 20;
const BRIEF_MILLISECONDS = 100;

/** @param {Stage} stage */
export async function showAnswer(stage) {
  const { schema, task, desk } = stage;
  stage.say("Working it out…", true);
  const answer = await task.ask({
    command: "run",
    name: desk.entry.name,
    arguments: desk.values,
    watch: true,
    explain: true,
  });
  const timeline = (desk.opening = new Timeline(answer));
  const marks = hexesIn(answer.outcome.result);
  stage.show(
    make(
      "section",
      { class: "verdict", "aria-label": "The result" },
      ...resultView(schema, desk.entry, answer.outcome.result),
    ),
    fieldView(stage, desk.values, timeline, timeline.chapters.length, { marks }),
    foldout("Every step", () => workingLines(answer.explanation), !marks.length),
  );
  stage.say("");
}

/**
 * A battle that nobody sees shows what is on the table and which sides choose.
 * @param {Stage} stage
 * @returns {Promise<unknown>} A fault that comes before any die is rolled, or null.
 */
async function rehearse(stage) {
  const { task, desk } = stage;
  const request = { command: "run", name: desk.entry.name, arguments: desk.values };
  try {
    const answer = await task.attempt({ ...request, seed: 1, watch: true }, REHEARSAL_SECONDS);
    desk.opening = answer ? new Timeline(answer) : undefined;
    const answers = [...(desk.opening?.watch.answers ?? [])];
    // In a short game, some side may have had no choice to make.
    for (let seed = 2; desk.entry.chooses && seed <= MOST_REHEARSALS && answers.length < ENOUGH_CHOICES; seed++) {
      if (task.milliseconds > BRIEF_MILLISECONDS) break;
      answers.push(
        ...((await task.attempt({ ...request, seed, watch: true }, REHEARSAL_SECONDS))?.watch.answers ?? []),
      );
    }
    seatSides(
      stage,
      answers.map(({ by }) => by),
    );
    return null;
  } catch (error) {
    if (hasStatus(error, "cancelled")) throw error;
    const early = await task.attempt({ ...request, dice: [], ask: true }, REHEARSAL_SECONDS).then(
      () => null,
      (fault) => fault,
    );
    if (hasStatus(early, "cancelled")) throw early;
    return hasStatus(early, "bad_dice") ? null : early;
  }
}

/** @param {Stage} stage */
export async function showOpening(stage) {
  const { desk } = stage;
  stage.say("Setting up…", true);
  const fault = await rehearse(stage);
  const { entry, opening } = desk;
  const field = make("div");
  /** @param {Partial<import("./board.js").Scene>} additions */
  function redraw(additions) {
    const hadFocus = field.contains(document.activeElement);
    refill(field, opening && fieldView(stage, desk.values, opening, 0, additions));
    if (hadFocus) /** @type {SVGElement | null} */ (field.querySelector('svg [tabindex="0"]'))?.focus();
  }
  const pad = opening && orderPad(stage, opening, redraw);
  if (!pad) redraw({});
  const isPlayed = entry.chooses && desk.seats.size > 0;
  const first = { class: "primary", disabled: Boolean(fault), "data-once": true, "data-start": true };
  stage.show(
    make(
      "section",
      { class: "start", "aria-label": "Start" },
      isPlayed && seatsView(stage, stage.record),
      make(
        "div",
        { class: "tools" },
        button(entry.chooses ? "Start" : "Roll", () => startBattle(stage, entry.chooses), first),
        isPlayed &&
          button("Roll it all out", () => startBattle(stage, false), { disabled: Boolean(fault), "data-once": true }),
      ),
    ),
    pad,
    Boolean(fault) && faultNotice(fault),
    (!fault || pad) && field,
  );
  stage.say("");
}
