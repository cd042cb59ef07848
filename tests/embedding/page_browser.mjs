// Opens the page in a browser. The arguments are the pages of the games.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { browser } from "../support/browser.mjs";

export const pages = new Map(process.argv.slice(2).map((file) => [path.basename(path.resolve(file, "../..")), file]));
export const PHONE = { width: 375, height: 740 };
export const DESK = { width: 1280, height: 900 };

/** What the evaluator says, as JSON. */
export function rulec(command, game, ...words) {
  const file = fileURLToPath(new URL(`../../rulesdefs/${game}/${game}.rules`, import.meta.url));
  return JSON.parse(execFileSync(process.env.RULEC, [command, file, ...words, "--json"], { stdio: "pipe" }));
}

export const settled = (page) =>
  page.waitForFunction(() => document.querySelector('.rulec-table[aria-busy="false"] .stage:not(.stale) > *'));
export const shown = (page, part = ".stage") => settled(page).then(() => page.locator(part).innerText());
export const control = (page, name) => page.locator(".frame").getByRole("button", { name, exact: true });

/** By the keyboard, since a second click that came as soon as a test's would be taken for half of a double click. */
export async function press(page, name) {
  await control(page, name).press("Enter");
  await settled(page);
}

/** Fails on any error in the page, any dialog, and any request for another file. Copied links go to `window.copied`. */
export async function visit(game, hash, body, viewport = DESK) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(Number(process.env.PATIENCE || 90000));
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on("dialog", (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
  page.on(
    "request",
    (request) => /^(blob:|data:|file:.*index\.html)/.test(request.url()) || troubles.push(request.url()),
  );
  try {
    await page.goto(pathToFileURL(pages.get(game)) + hash);
    await page.evaluate(() => void (navigator.clipboard.writeText = async (text) => (window.copied = text)));
    await page.locator(".rulec-table[aria-busy]").waitFor();
    await body(page);
  } finally {
    await page.close();
    assert.deepEqual(troubles, []);
  }
}
