// Tells a battle a round at a time, with its choices; and on request every die and step.

import { button, foldout, make, paged } from "./dom.js";
import { faultNotice } from "./faults.js";
import { indentOf } from "./timeline.js";
import { capitalised, titled, worded } from "./values.js";

/** @typedef {import("./timeline.js").Timeline} Timeline */
/** @typedef {import("./types.js").Watch["answers"]} Answers */

const MOST_DICE_SHOWN = 40;

/** @param {string} label As the engine shows an option. */
export function optionWords(label) {
  const words = new Map([
    ["true", "Yes"],
    ["false", "No"],
    ["nothing", "None"],
  ]);
  return words.get(label) || capitalised(worded(label.replace(/^([^(]+)\(\w+: .*\)$/s, "$1")));
}

/**
 * The choices that may be told. A secret one is kept until another side has made its own.
 * @param {Answers} answers
 * @param {{ by?: string } | undefined} question
 */
export function toldAnswers(answers, question) {
  let open = answers.length;
  const last = answers[open - 1];
  while (question && open > 0 && answers[open - 1].by === last.by && last.by !== question.by) open--;
  return answers
    .map((each, i) => (each.secret && i >= open ? { ...each, answer: "chosen in secret" } : each))
    .filter(({ forced }) => !forced);
}

/**
 * @param {Timeline} timeline
 * @param {import("./timeline.js").Chapter} chapter
 * @param {Answers} answers
 */
function chapterLines({ notes, chapters }, chapter, answers) {
  const { head, first, end } = chapter;
  const from = chapter === chapters[0] ? -1 : head;
  const said = notes.slice(first, end).map((note, i) => ({ place: first + i, note, answer: undefined }));
  const chosen = answers
    .filter((answer) => answer.notes > from && answer.notes <= end)
    .map((answer) => ({ place: answer.notes - 0.5, note: "", answer }));
  const list = make("ol", { class: "lines" });
  const more = paged(
    list,
    [...said, ...chosen].sort((a, b) => a.place - b.place),
    ({ note, answer }) => {
      if (!answer)
        return make(
          "li",
          { style: `--depth: ${Math.max(0, indentOf(note) - 1)}`, class: !indentOf(note) && "lead" },
          note.trim(),
        );
      const who = answer.by && `${titled(answer.by)}: `;
      return make("li", { class: "choice" }, who, `${answer.prompt} `, make("b", {}, optionWords(answer.answer)));
    },
  );
  return make("div", {}, list, more);
}

/**
 * Every chapter's title, with that of `page` open.
 * @param {Timeline} timeline
 * @param {Answers} answers
 * @param {number} page
 * @param {(page: number) => void} turnTo
 */
export function chapterList(timeline, answers, page, turnTo) {
  const { chapters } = timeline;
  const first = Math.max(0, page - 200);
  return chapters.slice(first, page + 200).map((chapter, i) => {
    const own = first + i + 1;
    const attributes = { "aria-expanded": String(own === page), "data-key": `chapter ${own}` };
    return make(
      "li",
      { class: own === page ? "chapter open" : "chapter" },
      chapter.title && button(chapter.title, () => turnTo(own), attributes),
      own === page && chapterLines(timeline, chapter, answers),
    );
  });
}

/** @param {(number | string)[]} dice */
export function diceTray(dice) {
  const faces = dice.slice(0, MOST_DICE_SHOWN).map((face) => make("span", { class: "die" }, worded(String(face))));
  const left = dice.length - faces.length;
  const more = left > 0 && make("span", { class: "doc" }, `and ${left.toLocaleString("en")} more`);
  return make("div", { class: "dice", role: "group", "aria-label": "Dice" }, ...faces, more);
}

/** @param {string} explanation Lines, with two spaces for each level. */
export function workingLines(explanation) {
  const lines = explanation.trimEnd().split("\n");
  const list = make("ol", { class: "log" });
  const more = paged(list, lines, (line, i) => {
    const style = indentOf(lines[i + 1]) > indentOf(line) ? "opens" : line.trimStart().startsWith("»") && "note";
    return make("li", { class: style, style: `--depth: ${indentOf(line)}` }, line.trimStart());
  });
  return make("div", {}, list, more);
}

/**
 * The working is long, so it is asked for only when it is unfolded.
 * @param {import("./task.js").Task} task
 * @param {import("./types.js").Message} request
 */
export function workingFoldout(task, request) {
  return foldout("Every die and step", () => {
    const holder = make("div", { class: "panel" }, "Working…");
    task.ask({ ...request, watch: false, explain: true }).then(
      ({ faces, dice, explanation }) => holder.replaceChildren(diceTray(faces ?? dice), workingLines(explanation)),
      (error) => holder.replaceChildren(error.status === "cancelled" ? "Stopped." : faultNotice(error)),
    );
    return holder;
  });
}
