// A watched run as chapters of its log, with each piece and figure as it stood after any of them.

/** @typedef {import("./types.js").Watch} Watch */
/** @typedef {import("./types.js").Message} Message */
/** @typedef {{ value: any, seen: Message, isGone: boolean }} State */

/**
 * @typedef {object} Chapter
 * @property {string} title
 * @property {number} head Its first note, counting those of its title.
 * @property {number} first The first note below its title.
 * @property {number} end
 * @property {number} moment It ends once the changes with up to so many `notes` have been made.
 */

export const START = -1;

/** "Round 2", "Day 1, morning" or "Turn 3: Blue"; but not "Levy 1 falls". */
const NUMBERED_HEADING = /^\p{L}+ \d+(?:$|[,:.] | [-–—(]| of \d)/u;

/** @param {string | undefined} note */
export function indentOf(note = "") {
  return Math.ceil((note.length - note.trimStart().length) / 2);
}

/**
 * Headings are the numbered notes; or else those with notes indented under them; or else every note.
 * @param {string[]} notes
 * @returns {Chapter[]}
 */
function chaptersOf(notes) {
  const places = [...notes.keys()];
  const numbered = places.filter((i) => NUMBERED_HEADING.test(notes[i]));
  const opening = places.filter((i) => !indentOf(notes[i]) && indentOf(notes[i + 1]));
  const heads = numbered.length ? numbered : opening;
  if (!heads.length) {
    return places.map((i) => ({ title: notes[i].trim(), head: i, first: i + 1, end: i + 1, moment: i }));
  }
  /** @type {Chapter[]} */
  const chapters = heads[0] > 0 ? [{ title: "Opening", head: 0, first: 0, end: heads[0], moment: heads[0] }] : [];
  /** @type {(head: number) => string} */
  const kindOf = (head) => notes[head].split(" ")[0];
  let outer = "";
  heads.forEach((head, i) => {
    const end = heads[i + 1] ?? notes.length;
    // Headings of a second kind lie within those of the first, as turns do in a day.
    const isInner = heads === numbered && kindOf(head) !== kindOf(heads[0]);
    if (!isInner) outer = notes[head];
    const chapter = { title: isInner ? `${outer} · ${notes[head]}` : outer, head, first: head + 1, end, moment: end };
    const last = chapters[chapters.length - 1];
    if (isInner && last.title === outer && last.first === last.end) Object.assign(last, chapter, { head: last.head });
    else chapters.push(chapter);
  });
  return chapters;
}

export class Timeline {
  /** @param {Message} answer */
  constructor(answer) {
    /** @type {Watch} */
    this.watch = answer.watch;
    /** @type {string[]} */
    this.notes = answer.notes;
    this.chapters = chaptersOf(this.notes);
    if (!this.chapters.length) this.chapters.push({ title: "", head: 0, first: 0, end: 0, moment: 0 });
    this.chapters[this.chapters.length - 1].moment = Infinity;
    /** @type {Watch["changes"][]} For each thing. */
    this.histories = this.watch.things.map(() => []);
    for (const change of this.watch.changes) this.histories[change.thing].push(change);
  }

  /**
   * @param {number} page 0 for the start, and then each chapter's.
   */
  momentOf(page) {
    return page > 0 ? this.chapters[page - 1].moment : START;
  }

  /**
   * @param {number} thing
   * @param {number} moment
   * @returns {State | null} Null if it has yet to appear.
   */
  stateOf(thing, moment) {
    const changes = this.histories[thing].filter(({ notes }) => notes <= moment);
    if (!changes.length) return null;
    const last = changes[changes.length - 1].value;
    if (this.watch.things[thing].group === null) return { value: last, seen: {}, isGone: false };
    const state = { value: {}, seen: {}, isGone: last === null };
    for (const { value, seen } of changes) Object.assign(state, value && { value: { ...state.value, ...value }, seen });
    return state;
  }
}
