// Makes elements. Text is only ever added as text, so no label can become markup.

/** @typedef {Node | string | null | undefined | false | 0} Child */
/** @typedef {{ [name: string]: string | number | boolean | undefined | ((event: any) => void) }} Attributes */

const PAGE = 200;

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return refill(element, ...children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function refill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * An element of SVG.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 * @returns {SVGElement}
 */
export function draw(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  return make("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * @param {[string, string][]} options Each value, with its words.
 * @param {string} value
 * @param {(value: string) => void} change
 * @param {Attributes} attributes
 */
export function dropDown(options, value, change, attributes = {}) {
  const items = options.map(([key, words]) => make("option", { value: key, selected: key === value }, words));
  const select = make("select", attributes, ...items);
  select.addEventListener("change", () => change(select.value));
  return select;
}

/**
 * @param {string} label
 * @param {boolean} checked
 */
export function checkBox(label, checked) {
  const box = make("input", { type: "checkbox", checked });
  return { box, element: make("label", { class: "check" }, box, label) };
}

/**
 * A box to tick for each of some keys.
 * @param {[string, string][]} options
 * @param {string[]} ticked
 * @param {(ticked: string[]) => void} change
 */
export function tickList(options, ticked, change) {
  const boxes = options.map(([key, words]) => checkBox(words, ticked.includes(key)));
  const onchange = () => change(options.filter((_, i) => boxes[i].box.checked).map(([key]) => key));
  boxes.forEach(({ box }, i) => (box.dataset.key = `tick ${options[i][0]}`));
  return make("div", { class: "chips", onchange }, ...boxes.map(({ element }) => element));
}

/**
 * A section that makes its contents when first opened, since an army may have hundreds of them.
 * @param {string} summary
 * @param {() => Node} contents
 */
export function foldout(summary, contents, isOpen = false) {
  const details = make("details", { open: isOpen }, make("summary", {}, summary));
  if (isOpen) details.append(contents());
  else details.addEventListener("toggle", () => details.append(contents()), { once: true });
  return details;
}

/**
 * Fills `list` a page at a time, and gives the button that adds the next.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T, index: number) => Node} show
 * @param {number} firstPage
 */
export function paged(list, items, show, firstPage = PAGE) {
  const more = make("button", { type: "button", class: "quiet", onclick: addPage });
  function addPage() {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown ? shown + PAGE : firstPage).map((item, i) => show(item, shown + i)));
    const left = items.length - list.childElementCount;
    more.textContent = `Show more (${left.toLocaleString("en")} left)`;
    more.hidden = left === 0;
  }
  addPage();
  return more;
}
