// Markdown as elements. A hover holds the comments of a stranger's rules, so all markup is cleaned.

import DOMPurify from "dompurify";
import { marked } from "marked";

const TEXT_TAGS = "p br hr em strong code pre span ul ol li blockquote table thead tbody tr th td h1 h2 h3 h4".split(
  " ",
);

/**
 * It can hold no link or picture.
 * @param {string} html
 */
export function cleanHtml(html) {
  return DOMPurify.sanitize(html, { ALLOWED_TAGS: TEXT_TAGS, ALLOWED_ATTR: ["class"] });
}

/**
 * For our own manual.
 * @param {string} markdown
 * @param {(token: import("marked").Token) => void} walkTokens May change each token first.
 */
export function rendered(markdown, walkTokens) {
  const html = marked.parse(markdown, { async: false, walkTokens });
  return /** @type {DocumentFragment} */ (DOMPurify.sanitize(html, { RETURN_DOM_FRAGMENT: true }));
}
