// What keys do in a rule file. Rules can be typed just as they are printed: nothing is added or completed unasked.

import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { indentService } from "@codemirror/language";
import { EditorState, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";

/**
 * As the line before, and a step further inside a bracket.
 * @param {import("@codemirror/language").IndentContext} context
 * @param {number} position
 */
function indentAt(context, position) {
  const own = context.lineAt(position);
  let before = context.simulatedBreak === position ? context.lineAt(position, -1) : null;
  for (let from = before?.from ?? own.from; !before?.text.trim() && from > 0; from = before.from)
    before = context.lineAt(from - 1);
  if (!before) return 0;
  const steps = Number(/[{([]\s*(#.*)?$/.test(before.text)) - Number(/^\s*[})\]]/.test(own.text));
  return Math.max(0, context.countColumn(before.text, before.text.search(/\S|$/)) + steps * context.unit);
}

/** @param {import("@codemirror/view").EditorView} view */
function complete(view) {
  return (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view);
}

export const typing = [
  // Enter takes a completion only once the arrows have picked one. Tab takes the first.
  autocompletion({ selectOnOpen: false }),
  Prec.high(keymap.of([{ key: "Tab", run: complete }])),
  indentService.of(indentAt),
  EditorState.languageData.of(() => [
    { commentTokens: { line: "#" }, closeBrackets: { brackets: [] }, indentOnInput: /^\s*[})\]]$/ },
  ]),
];
