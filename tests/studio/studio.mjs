// Opens the studio that STUDIO names, and does in it what a designer would. RULEC is the native program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { browser } from "../support/browser.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const STUDIO = pathToFileURL(process.env.STUDIO).href;
export const TEMPLATE = path.join(ROOT, "compiler/commands/templates/new_game.rules");

const scratch = mkdtempSync(path.join(tmpdir(), "studio-"));
after(() => rmSync(scratch, { recursive: true }));
export const newFolder = () => mkdtempSync(path.join(scratch, "f"));

export const rulec = (...words) => execFileSync(process.env.RULEC, words, { encoding: "utf8", stdio: "pipe" });

/** Fails on any error in a page, any dialog that `answers` lacks, and any request for another file. */
export async function inBrowser(body, viewport = { width: 1440, height: 900 }) {
  const context = await browser.newContext({ viewport });
  context.setDefaultTimeout(Number(process.env.PATIENCE || 90000));
  const troubles = [];
  async function open(address = STUDIO, prepare = undefined) {
    const page = await context.newPage();
    page.answers = [];
    // Firefox logs a stream that fails, even if the page deals with it.
    page.on("pageerror", (error) => /from the ReadableStream/.test(error.stack) || troubles.push(error.stack));
    page.on("dialog", (dialog) => {
      if (dialog.type() === "beforeunload") return dialog.accept();
      return page.answers.length
        ? dialog.accept(page.answers.shift())
        : (troubles.push(dialog.message()), dialog.dismiss());
    });
    page.on("request", (request) => /^(blob:|data:|file:.*\.html)/.test(request.url()) || troubles.push(request.url()));
    if (prepare) await page.addInitScript(prepare);
    await page.goto(address);
    await page.locator(".strip .verdict:not(:empty), main .rulec-table").first().waitFor();
    return page;
  }
  try {
    await body(open);
  } finally {
    await context.close();
    assert.deepEqual(troubles, []);
  }
}

export const inStudio = (body) => inBrowser(async (open) => body(await open()));
export const press = (page, name) =>
  page
    .getByRole("button", { name, exact: typeof name === "string" })
    .first()
    .click();
export const see = (page, where, text) =>
  page.locator(where).filter({ hasText: text, visible: true }).first().waitFor();
export const verdict = (page, text) => see(page, ".strip .verdict", text);

/** At the end of the file that is shown, as a paste would be. */
export async function append(page, text) {
  await page.locator(".cm-content").press("Control+End");
  await page.locator(".cm-content").evaluate(paste, text);
}

/** Firefox gives an event that a script made a clipboard of its own. */
export function paste(element, text) {
  const event = new Event("paste", { bubbles: true, cancelable: true });
  element.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => text } }));
}

/** `files` has the text or the bytes of each name. */
export function drop(page, files) {
  const listed = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  return page.evaluate((listed) => {
    const dataTransfer = { items: [], files: listed.map(([name, bytes]) => new File([new Uint8Array(bytes)], name)) };
    document.body.dispatchEvent(Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }));
  }, listed);
}

export const filesOf = (folder, ...names) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(path.join(ROOT, folder, name))]));

/** Gives the name and the bytes of what is offered for download. */
export async function exported(page, kind) {
  await page.evaluate(() => {
    const blobs = new Map();
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => [create(blob)].map((url) => (blobs.set(url, blob), url))[0];
    window.offered = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        const reader = Object.assign(new FileReader(), { onload: () => resolve([this.download, reader.result]) });
        reader.readAsDataURL(blobs.get(this.href));
      };
    });
  });
  await press(page, "Export");
  await page
    .locator("dialog .option")
    .filter({ has: page.getByText(kind, { exact: true }) })
    .click();
  const [name, address] = await page.evaluate(() => window.offered);
  await page.locator("dialog").getByRole("button", { name: "Close" }).click();
  return { name, bytes: Buffer.from(address.split(",")[1], "base64") };
}

/** Python unpacks it, and so checks it. Gives the folder. */
export function unzipped({ name, bytes }) {
  const folder = newFolder();
  const script = "import io, sys, zipfile; zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read())).extractall()";
  execFileSync("python3", ["-c", script], { input: bytes, cwd: folder });
  return path.join(folder, path.basename(name, ".zip"));
}

export function zipped(files) {
  const script = `
import io, json, sys, zipfile
out = io.BytesIO()
with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
    for name, text in json.load(sys.stdin).items(): archive.writestr(name, text)
sys.stdout.buffer.write(out.getvalue())`;
  return execFileSync("python3", ["-c", script], { input: JSON.stringify(files) });
}

export async function linkOf(page) {
  await press(page, "Export");
  await press(page, /^Link/);
  const link = await page.getByLabel("Link").inputValue();
  await page.locator("dialog").getByRole("button", { name: "Close" }).click();
  return link;
}

export async function setCell(page, label, value, file = "troops.csv") {
  await press(page, file);
  await page.getByLabel(label, { exact: true }).fill(value);
}

export async function cell(page, label, file = "troops.csv") {
  await press(page, file);
  return page.getByLabel(label, { exact: true }).inputValue();
}
