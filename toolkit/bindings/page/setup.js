// The form for an entry's arguments, which says at once what is wrong with a value.

import { boardView } from "./board.js";
import { changed } from "./controls.js";
import { button, make } from "./dom.js";
import { fieldsEditor } from "./editors.js";
import { armiesAt } from "./pieces.js";
import { boardsOf, countersAt } from "./scene.js";
import { START } from "./timeline.js";

/** @typedef {import("./values.js").Schema} Schema */
/** @typedef {import("./types.js").Desk} Desk */

const LARGEST_SEED = BigInt(2) ** BigInt(64) - BigInt(1);

/** @param {HTMLInputElement} box */
function complaintAbout({ validity, validationMessage, type, min, max }) {
  if (validity.customError) return validationMessage;
  if (type !== "number") return "This needs a value.";
  const [hasLow, hasHigh] = [min, max].map((bound) => bound !== "" && Math.abs(Number(bound)) < 2 ** 31 - 1);
  return `This needs a whole number${hasLow ? ` from ${min}` : ""}${hasHigh ? ` ${hasLow ? "" : "up "}to ${max}` : ""}.`;
}

/**
 * @param {Schema} schema
 * @param {Desk} desk
 * @param {HTMLInputElement} box It gets the name of the hex that is touched.
 * @param {string} label
 */
function hexDialog(schema, { entry, values, opening }, box, label) {
  const counters = opening ? countersAt(schema, armiesAt(schema, entry, opening, START, START), opening, START) : [];
  /** @type {(hex: import("../javascript/common.js").Hex) => void} */
  const choose = (hex) => {
    box.value = schema.hexes.name(hex);
    dialog.close();
    changed(box);
  };
  const dialog = make(
    "dialog",
    { "aria-label": `${label}: touch a hex`, onclose: () => dialog.remove() },
    make(
      "div",
      { class: "heading" },
      make("h3", {}, `${label}: touch a hex`),
      button("Cancel", () => dialog.close(), { class: "quiet" }),
    ),
    boardView(schema, { boards: boardsOf(schema, entry, values), counters, pick: { hexes: "any", choose } }),
  );
  return dialog;
}

export class Setup {
  /**
   * @param {Schema} schema
   * @param {Desk} desk
   */
  constructor(schema, desk) {
    this.editor = fieldsEditor(schema, desk.entry.parameters, desk.values);
    this.seed = make("input", {
      inputmode: "numeric",
      value: desk.seed,
      placeholder: "new dice each time",
      autocomplete: "off",
    });
    const seedField = make("label", { class: "field" }, "Seed", this.seed);
    this.element = make("div", { class: "panel" }, this.editor.element, desk.entry.rolls && seedField);
    this.element.addEventListener("pickhex", (event) => {
      const dialog = hexDialog(
        schema,
        desk,
        /** @type {HTMLInputElement} */ (event.target),
        /** @type {CustomEvent} */ (event).detail,
      );
      this.element.append(dialog);
      dialog.showModal();
    });
  }

  /** Puts a complaint under each wrong control, unfolds what hides it, and gives the first. */
  check() {
    const seed = this.seed.value.trim();
    const isSeed = /^\d*$/.test(seed) && BigInt(seed) <= LARGEST_SEED;
    this.seed.setCustomValidity(isSeed ? "" : "A seed is a whole number, of up to 19 digits.");
    this.element.querySelectorAll(".wrong").forEach((old) => old.remove());
    const wrong = /** @type {HTMLInputElement[]} */ ([...this.element.querySelectorAll("input:invalid")]);
    for (const box of wrong) {
      box.closest(".field, .row, .chips")?.append(make("span", { class: "wrong", role: "alert" }, complaintAbout(box)));
      for (let fold = box.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
        fold.open = true;
    }
    if (!wrong.length) return null;
    const [box] = wrong;
    return {
      box,
      text: `${box.ariaLabel || box.labels?.[0]?.firstChild?.textContent}: ${complaintAbout(box).replace(/^T/, "t")}`,
    };
  }

  read() {
    return { values: this.editor.value(), seed: this.seed.value.trim() };
  }
}
