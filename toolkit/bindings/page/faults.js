// Words a fault for a player, who has seen neither the rule file nor its types.

import { make } from "./dom.js";
import { Fault } from "./task.js";
import { capitalised, titled, worded } from "./values.js";

const FAULT_TITLES = new Map([
  ["refused", "The rules do not allow that"],
  ["bad_argument", "Check the set-up"],
  ["bad_link", "This link does not fit these rules"],
  ["bad_choice", "This battle does not fit these rules"],
  ["no_memory", "That is too large to work out here"],
  ["too_many_steps", "That goes on too long"],
  ["endless", "That may never end"],
]);

/** @param {string} code What stood between backticks. */
function plainCode(code) {
  const list = /^list\((\w+)(?:, (\d+))?\)$/.exec(code);
  if (list) return list[2] ? `list of up to ${list[2]}` : "list";
  return /^-?\d+\.\.-?\d+$/.test(code) ? code : `“${worded(code)}”`;
}

/** @param {unknown} error */
export function faultText(error) {
  const hint = error instanceof Fault && error.hint ? `; ${error.hint}` : "";
  let text = (error instanceof Error ? error.message : String(error)) + hint;
  const path = [];
  for (let step; (step = /^(?:`([^`]+)`|(item \d+)): /.exec(text)); text = text.slice(step[0].length)) {
    path.push(titled(step[1] || step[2]));
  }
  const words = text
    .replace(/; [^;]*(`--|`rulec`|`cell\()[^;]*/g, "")
    .replace(/`([^`]*)`/g, (_, code) => plainCode(code))
    .replace(/(\d)\.\.(-?\d)/g, "$1 to $2");
  return (path.length ? `${path.join(" › ")}: ${words}` : capitalised(words)) + (/[.?!]$/.test(words) ? "" : ".");
}

/**
 * Where the rules themselves went wrong, their place is there for the designer to unfold.
 * @param {unknown} error
 * @param {...import("./dom.js").Child} actions
 */
export function faultNotice(error, ...actions) {
  const { status, place } = error instanceof Fault ? error : new Fault({ status: "broken" });
  const isDesigners = place && !["refused", "bad_argument", "bad_choice"].includes(status);
  return make(
    "div",
    { class: "notice fault", role: "alert", "data-status": status },
    make("h3", {}, FAULT_TITLES.get(status) || "That could not be worked out"),
    make("p", {}, faultText(error)),
    isDesigners && make("details", {}, make("summary", {}, "For the designer"), make("p", {}, `In ${place}.`)),
    ...actions,
  );
}
