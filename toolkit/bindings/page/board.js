// Draws a map with its counters and their moves, on which a hex or a counter can be chosen by touch or by arrow keys.

import { draw, make } from "./dom.js";
import { isHex } from "./scene.js";
import { terrainKey } from "./terrain.js";
import { capitalised } from "./values.js";

/** @typedef {import("./values.js").Schema} Schema */
/** @typedef {import("./types.js").Counter} Counter */
/** @typedef {import("../javascript/common.js").Hex} Hex */
/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ hex: Hex, label: string, colour: string }} Cell */

/**
 * @typedef {object} Scene
 * @property {import("./scene.js").Board[]} boards
 * @property {Counter[]} counters
 * @property {Hex[]} [marks]
 * @property {{ from: Hex, to: Hex, colour: number, isPlain?: boolean }[]} [arrows]
 * @property {number[]} [active] The things whose counters stand out.
 * @property {{ hexes: Hex[] | "any", usual?: Hex, choose: (hex: Hex) => void }} [pick]
 * @property {{ things: number[], choose: (thing: number) => void }} [pickCounter]
 */

/** Of a larger board, only the part round the counters and marks is drawn. */
const MOST_CELLS = 4096;
const NEAR = 6;
const PHONE_PIXELS = 600;
/** So that a finger can touch a hex, a wide board scrolls. */
const LEAST_SCALE_TO_TOUCH = 0.66;
const ARROW_KEYS = new Map(
  Object.entries({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }),
);

/** @param {Hex} hex */
export function hexKey({ q, r }) {
  return `${q},${r}`;
}

/**
 * @param {Hex[]} hexes
 * @param {number} reach
 */
function hexesAround(hexes, reach) {
  const steps = [...Array(2 * reach + 1).keys()].map((i) => i - reach);
  const disc = steps.flatMap((q) => steps.filter((r) => Math.abs(q + r) <= reach).map((r) => ({ q, r })));
  const all = hexes.flatMap((hex) => disc.map(({ q, r }) => ({ q: hex.q + q, r: hex.r + r })));
  return new Map(all.map((hex) => [hexKey(hex), hex]));
}

/**
 * With no board, a blank grid.
 * @param {Schema} schema
 * @param {Scene} scene
 * @param {Hex[]} wanted
 * @returns {{ cells: Cell[], key: Map<string, string> }}
 */
function cellsOf(schema, { boards }, wanted) {
  const board = boards.find(({ type }) => type.kind === "map");
  const centres = wanted.length ? wanted : [schema.hexes.at(NEAR, NEAR)];
  if (!board?.type.item) {
    const blank = [...hexesAround(centres, wanted.length ? 2 : NEAR).values()];
    return { cells: blank.map((hex) => ({ hex, label: "", colour: "#f4f0e4" })), key: new Map() };
  }
  let all = board.value.flatMap((row, y) =>
    [row].flat().flatMap((value, x) => (value === null ? [] : [{ hex: schema.hexes.at(x, y), value }])),
  );
  if (all.length > MOST_CELLS) {
    const near = hexesAround(centres, NEAR);
    all = all.filter(({ hex }) => near.has(hexKey(hex)));
  }
  const { labelOf, colours } = terrainKey(
    schema,
    board.type.item,
    all.map(({ value }) => value),
    false,
  );
  const cells = all.map(({ hex, value }) => ({
    hex,
    label: labelOf(value),
    colour: String(colours.get(labelOf(value))),
  }));
  return { cells, key: colours };
}

/**
 * @param {Schema} schema
 * @param {Scene} scene
 * @param {Map<string, string>} key It gains their colours.
 */
function hexsides(schema, { boards }, key) {
  return boards.flatMap(({ name, type, value }) => {
    if (type.kind !== "edges" || !type.item) return [];
    const sides = value.filter((side) => isHex(side?.a) && isHex(side?.b));
    const { labelOf, colours } = terrainKey(
      schema,
      type.item,
      sides.map((side) => side.value),
      true,
    );
    for (const [label, colour] of colours) key.set(`${name}: ${label}`, colour);
    return sides.map((side) => {
      const [a, b] = [side.a, side.b].map((hex) => schema.hexes.centre(hex));
      const [x, y, dx, dy] = [(a.x + b.x) / 2, (a.y + b.y) / 2, (b.y - a.y) * 0.29, (a.x - b.x) * 0.29];
      const d = `M${x - dx} ${y - dy}L${x + dx} ${y + dy}`;
      return draw("path", { class: "hexside", d, stroke: colours.get(labelOf(side.value)) });
    });
  });
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {string} style
 */
function arrow(from, to, style) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) - 19;
  const turn = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return draw(
    "g",
    { class: style, transform: `translate(${from.x} ${from.y}) rotate(${turn})` },
    draw("path", { class: "shaft", d: `M0 0H${length - 9}` }),
    draw("path", { class: "head", d: `M${length} 0l-12 -7v14z` }),
  );
}

/**
 * "Iron Legion" is IL, "Levy 2" is Le2.
 * @param {string} name
 */
function initialsOf(name) {
  const [, words, number = ""] = /^(.*?)(?: (\d+))?$/s.exec(name) || [];
  const parts = words.split(" ").map((word) => [...word]);
  const letters = parts.length > 1 ? parts.slice(0, 2).map(([first]) => first) : parts[0].slice(0, number ? 2 : 3);
  return letters.join("") + number;
}

/**
 * Makes a shape a button.
 * @param {SVGElement} shape
 * @param {string} label
 * @param {Point} centre
 * @param {() => void} choose
 */
function pickable(shape, label, { x, y }, choose) {
  const attributes = { role: "button", tabindex: -1, "aria-label": label, "data-x": x, "data-y": y, "data-once": "" };
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  shape.addEventListener("click", choose);
  shape.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose();
  });
  return shape;
}

/**
 * Moves the focus to the nearest button that way. Only the one with the focus is a stop for Tab.
 * @param {KeyboardEvent & { target: SVGElement, currentTarget: SVGElement }} event
 */
function moveFocus(event) {
  const [dx, dy] = ARROW_KEYS.get(event.key) || [];
  if (dx === undefined) return;
  event.preventDefault();
  let [nearest, least] = [event.target, Infinity];
  for (const other of /** @type {NodeListOf<SVGElement>} */ (event.currentTarget.querySelectorAll("[role=button]"))) {
    const [x, y] = ["x", "y"].map((axis) => Number(other.dataset[axis]) - Number(event.target.dataset[axis]));
    const along = x * dx + y * dy;
    const cost = along + 1.5 * Math.abs(x * dy - y * dx);
    if (along > 0 && cost < least) [nearest, least] = [other, cost];
  }
  event.target.tabIndex = -1;
  nearest.tabIndex = 0;
  nearest.focus();
}

/**
 * Those in one hex are fanned out.
 * @param {Schema} schema
 * @param {Scene} scene
 */
function counterShapes(schema, { counters, active = [], pickCounter }) {
  return counters.map((counter) => {
    const { name, at, colour, share, thing = NaN } = counter;
    const stack = counters.filter((other) => hexKey(other.at) === hexKey(at));
    const shift = (stack.indexOf(counter) - (stack.length - 1) / 2) * Math.min(18, 24 / (stack.length - 1));
    const centre = schema.hexes.centre(at);
    const place = { x: centre.x + shift, y: centre.y + shift };
    const shape = draw(
      "g",
      {
        class: `counter side-${colour}${active.includes(thing) ? " active" : ""}`,
        transform: `translate(${place.x} ${place.y}) scale(${stack.length > 1 ? 0.8 : 1})`,
      },
      draw("title", {}, `${name}, in ${schema.hexes.name(at)}`),
      draw("rect", { x: -18, y: -18, width: 36, height: 36, rx: 6 }),
      draw("text", { y: share === undefined ? 5 : 2 }, initialsOf(name)),
      share !== undefined && draw("path", { class: "spent", d: "M-12 10h24" }),
      share !== undefined && draw("path", { class: "left", d: `M-12 10h${24 * share}` }),
    );
    return pickCounter?.things.includes(thing) ? pickable(shape, name, place, () => pickCounter.choose(thing)) : shape;
  });
}

/**
 * @param {Schema} schema
 * @param {Scene} scene
 * @returns {HTMLElement | null} Null if there is nothing to show.
 */
export function boardView(schema, scene) {
  const { hexes } = schema;
  const { counters, marks = [], arrows = [], pick } = scene;
  const options = pick && pick.hexes !== "any" ? pick.hexes : [];
  const wanted = [...counters.map(({ at }) => at), ...marks, ...options];
  if (!wanted.length && !pick) return null;
  const { cells, key } = cellsOf(schema, scene, wanted);
  const corners = hexes.isFlat ? "30,0 15,26 -15,26 -30,0 -15,-26 15,-26" : "0,30 26,15 26,-15 0,-30 -26,-15 -26,15";
  /** @type {(hex: Hex, attributes: import("./dom.js").Attributes, title?: string) => SVGElement} */
  const hexagon = (hex, attributes, title) => {
    const { x, y } = hexes.centre(hex);
    const place = { points: corners, transform: `translate(${x} ${y})` };
    return draw("polygon", { ...place, ...attributes }, title && draw("title", {}, title));
  };

  const open = new Set(options.map(hexKey));
  const targets = (pick?.hexes === "any" ? cells.map(({ hex }) => hex) : options).map((hex) => {
    const isUsual = pick?.usual && hexKey(hex) === hexKey(pick.usual);
    const shape = hexagon(hex, { class: `target${open.size ? " open" : ""}${isUsual ? " usual" : ""}` });
    return pickable(shape, hexes.name(hex), hexes.centre(hex), () => pick?.choose(hex));
  });
  const moves = counters.flatMap(({ from, at, colour }) => (from ? [{ from, to: at, colour, isPlain: true }] : []));
  const points = [...cells.map(({ hex }) => hex), ...wanted].map((hex) => hexes.centre(hex));
  const [[left, width], [top, height]] = /** @type {const} */ (["x", "y"]).map((axis) => {
    const along = points.map((point) => point[axis]).sort((a, b) => a - b);
    return [along[0] - 33, along[along.length - 1] - along[0] + 66];
  });
  const least = pick || scene.pickCounter ? width * LEAST_SCALE_TO_TOUCH : 0;
  const picture = draw(
    "svg",
    {
      viewBox: `${left} ${top} ${width} ${height}`,
      style: `min-width: ${least}px; max-width: ${1.35 * width}px`,
      role: "group",
      "aria-label": "The map",
      onkeydown: moveFocus,
    },
    ...cells.map(({ hex, label, colour }) => {
      const style = open.size && !open.has(hexKey(hex)) ? "cell shut" : "cell";
      return hexagon(hex, { class: style, fill: colour }, `${hexes.name(hex)} ${label}`);
    }),
    ...hexsides(schema, scene, key),
    ...cells.map(({ hex }) => {
      const { x, y } = hexes.centre(hex);
      return draw("text", { class: "number", x, y: y - 12 }, hexes.name(hex).replace(/^\w+\(|\)$/g, ""));
    }),
    ...marks.map((hex) => hexagon(hex, { class: "mark" })),
    ...targets,
    ...[...moves, ...arrows]
      .filter(({ from, to }) => hexKey(from) !== hexKey(to))
      .map(({ from, to, colour, isPlain }) =>
        arrow(hexes.centre(from), hexes.centre(to), `move side-${colour}${isPlain ? "" : " dashed"}`),
      ),
    ...counterShapes(schema, scene),
  );
  const first = picture.querySelector(".usual") || picture.querySelector(".counter[role], [role=button]");
  first?.setAttribute("tabindex", "0");
  const swatches = [...key]
    .slice(0, 16)
    .map(([label, colour]) => make("li", {}, make("i", { style: `background: ${colour}` }), capitalised(label)));
  const scroller = make("div", { class: "scroller" }, picture);
  requestAnimationFrame(() => centreOn(scroller, picture.querySelector(".counter.active") || first, open.size > 0));
  return make("figure", { class: "board" }, scroller, swatches.length > 0 && make("ul", { class: "key" }, ...swatches));
}

/**
 * @param {HTMLElement} scroller
 * @param {Element | null} shape
 * @param {boolean} isAsked On a phone the question then covers the foot of the screen, which the shape must clear.
 */
function centreOn(scroller, shape, isAsked) {
  if (!shape) return;
  const [outer, inner] = [scroller, shape].map((element) => element.getBoundingClientRect());
  scroller.scrollLeft += inner.left + inner.width / 2 - outer.left - outer.width / 2;
  const isHidden = inner.top < 0 || inner.bottom > innerHeight / 2;
  if (isAsked && isHidden && outer.width < PHONE_PIXELS) scrollBy(0, inner.top - innerHeight / 3);
}
