// Colours for rule files. They go by the look of each word, so they are there before the compiler has answered.

import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { classHighlighter } from "@lezer/highlight";

const OPENING_WORD =
  /^(?:(?:extend|override)\s+)?(?:ruleset|use|example|track|enum|record|unit|table|grid|formula|modifier|resolver|const|hexes|tag|players\s+\w+|note|dice|choices|break|continue|ignore|key)\b(?!\s*[:=.(+-])/;

/** @type {[RegExp, string][]} The first that fits stands. */
const TOKENS = [
  [/^#.*/, "comment"],
  [/^(?:"(?:[^"\\]|\\.)*"?|[“„][^”“]*[”“]?)/, "string"],
  [/^(?:(?:best|worst|first) of|at (?:least|most|once)|round (?:down|up|nearest)|with(?= var\b))\b/, "keyword"],
  [/^(?:else|expect|for|if|match|require|return|then|while|let|var|and|in|not|or)\b/, "keyword"],
  [/^(?:has|otherwise|mod|when|where|extends|from|sheet|encoding)\b(?!\s*[=<>.,:)+*/])/, "keyword"],
  [/^(?:true|false|nothing)\b/, "atom"],
  [/^\d*d(?:\d+|%|F\b)\w*!?/, "atom"],
  [/^\d+(?:\.\d+)?%?/, "number"],
  [/^(?:\p{Lu}[\p{L}\p{M}\p{N}_]*|(?:int|bool|number|text)\b)/u, "typeName"],
  [/^[\p{L}_][\p{L}\p{M}\p{N}_]*(?=\()/u, "labelName"],
  [/^\.?[\p{L}_][\p{L}\p{M}\p{N}_]*/u, "variableName"],
];

export const rulesLanguage = StreamLanguage.define({
  name: "rulec",
  startState: () => ({ isInRow: false }),
  token(stream, state) {
    if (stream.sol()) state.isInRow = false;
    if (stream.eatSpace()) return null;
    if (stream.eat("|")) {
      state.isInRow = true;
      return "punctuation";
    }
    if (state.isInRow) return stream.match(/^#[^|]*$/) ? "comment" : (stream.match(/^(?:\\\||[^|])+/), null);
    if (stream.start === stream.string.search(/\S/) && stream.match(OPENING_WORD)) return "keyword";
    const found = TOKENS.find(([pattern]) => stream.match(pattern));
    if (!found) stream.next();
    return found?.[1] ?? null;
  },
});

export const colours = syntaxHighlighting(classHighlighter);
