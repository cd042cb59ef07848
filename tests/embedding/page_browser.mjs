// Opens the page in headless Chromium, or with BROWSER=firefox in Firefox. The arguments are the pages of the games.
import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { createRequire } from "node:module";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

const { chromium, firefox } = createRequire(new URL("../../.ci/", import.meta.url))("playwright-core");
const found = (name) => execSync(`command -v ${name}`).toString().trim();

const isFirefox = process.env.BROWSER === "firefox";

// The page is a file, and the browser's own services have no business on the network either.
const browser = await (isFirefox
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX || found("firefox-esr"),
      env: { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1", MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
      firefoxUserPrefs: {
        "network.dns.disabled": true,
        "network.trr.mode": 5,
        "network.proxy.type": 0,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
      },
    })
  : chromium.launch({
      executablePath: process.env.CHROMIUM || found("chromium"),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic", "--disable-gpu"],
    }));
after(() => browser.close());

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
