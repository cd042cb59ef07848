// How games come in, are kept, and go out.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import {
  append,
  cell,
  drop,
  exported,
  inBrowser,
  inStudio,
  linkOf,
  newFolder,
  press,
  rulec,
  see,
  setCell,
  STUDIO,
  TEMPLATE,
  unzipped,
  verdict,
  zipped,
} from "./studio.mjs";

const FORMAT_1 = JSON.parse(readFileSync(new URL("format_1.json", import.meta.url), "utf8"));

/** The driver hears of a new address only after a while. */
const addressOf = (page) => page.evaluate(() => location.href);
const inOurs = (link) => STUDIO + link.slice(link.indexOf("#"));

function savedAs({ name, bytes }) {
  const file = path.join(newFolder(), name);
  writeFileSync(file, bytes);
  return pathToFileURL(file).href;
}

test("an edit outlives a reload, and a tab that goes without warning", () =>
  inBrowser(async (open) => {
    const page = await open();
    await setCell(page, "attack, row 2", "4");
    await page.reload();
    assert.equal(await cell(page, "attack, row 2"), "4");
    await setCell(page, "attack, row 2", "5");
    await page.close();
    assert.equal(await cell(await open(), "attack, row 2"), "5");
  }));

test("two tabs follow each other, and one that missed a change keeps both", () =>
  inBrowser(async (open) => {
    const first = await open();
    await setCell(first, "attack, row 2", "4");
    const second = await open(await addressOf(first));
    await append(second, "# From the second.\n");
    await first.bringToFront();
    await setCell(first, "attack, row 2", "5");
    await press(first, "new_game.rules");
    await first.locator(".cm-content").press("Control+End");
    await see(first, ".cm-line", "From the second");

    const deaf = await open(await addressOf(first), () =>
      addEventListener("storage", (event) => event.stopImmediatePropagation()),
    );
    await first.bringToFront();
    await setCell(first, "attack, row 2", "6");
    await deaf.bringToFront();
    await deaf.waitForFunction(() => Object.values(localStorage).some((text) => text.includes("Levy,6")));
    await setCell(deaf, "attack, row 2", "7");
    await see(deaf, ".notices", "troops_2.csv");
    assert.equal(await cell(deaf, "attack, row 2", "troops_2.csv"), "6");
    assert.equal(await cell(deaf, "attack, row 2"), "7");
  }));

test("a game that is deleted in another tab stays here, and is kept again when it changes", () =>
  inBrowser(async (open) => {
    const first = await open();
    await setCell(first, "attack, row 2", "4");
    const second = await open(await addressOf(first));
    second.answers.push("");
    await press(second, "Games");
    await press(second, "Delete new_game");
    await first.bringToFront();
    await see(first, ".kept-state", "deleted in another tab");
    await setCell(first, "armor, row 2", "1");
    await first.reload();
    await verdict(first, "No errors");
    assert.equal(await cell(first, "attack, row 2"), "4");
  }));

test("full storage is told of, and the work is kept once there is room", () =>
  inStudio(async (page) => {
    await page.evaluate(() => {
      for (let size = 1 << 23, text = ""; size; size >>= 1) {
        try {
          localStorage.setItem("filler", text + "x".repeat(size));
          text += "x".repeat(size);
        } catch (_) {
          continue;
        }
      }
    });
    await setCell(page, "attack, row 2", "4");
    await see(page, ".notices", "storage is full");
    await page.evaluate(() => localStorage.removeItem("filler"));
    await setCell(page, "armor, row 2", "1");
    await see(page, ".kept-state", "Kept in this browser");
    await page.reload();
    assert.equal(await cell(page, "attack, row 2"), "4");
  }));

test("with storage barred it says so, and still works", () =>
  inBrowser(async (open) => {
    const page = await open(STUDIO, () =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("", "SecurityError");
        },
      }),
    );
    await setCell(page, "attack, row 2", "4");
    await see(page, ".kept-state", "Not kept");
    await page.locator(".notices").getByRole("button", { name: "Close" }).click();
    assert.match(readFileSync(path.join(unzipped(await exported(page, "Zip")), "troops.csv"), "utf8"), /Levy,4/);
  }));

test("a link holds the game, and never replaces one's own", () =>
  inBrowser(async (open) => {
    const page = await open();
    await setCell(page, "attack, row 2", "4");
    const link = await linkOf(page);
    assert.match(link, /^studio\.html#link=[\w-]+$/);
    await setCell(page, "attack, row 2", "5");
    const other = await open(inOurs(link));
    assert.equal(await cell(other, "attack, row 2"), "4");
    await setCell(other, "attack, row 2", "6");
    await press(other, "Open yours");
    assert.equal(await cell(other, "attack, row 2"), "5");
    await see(await open(inOurs(link.slice(0, -9))), ".notices", "cut short");
  }));

test("what format 1 stored and linked opens whole, and a later format is left alone", () =>
  inBrowser(async (open) => {
    const page = await open(`${STUDIO}#link=${FORMAT_1.link}`);
    await see(page, ".bars", "33.33%");
    assert.equal(await cell(page, "name, row 2", "data/jäger.csv"), "Jäger");
    const later = { "rulec-studio/later": '{"format":2,"name":"later","time":1}', "rulec-studio/later/a": "b" };
    await page.evaluate((items) => Object.assign(localStorage, items) && null, { ...FORMAT_1.storage, ...later });
    const stored = await open();
    await see(stored, ".bars", "33.33%");
    assert.equal(await cell(stored, "name, row 2", "data/jäger.csv"), "Jäger");
    await see(await open(`${STUDIO}#game=later`), ".notices", "newer studio");
    assert.equal(await page.evaluate(() => localStorage["rulec-studio/later/a"]), "b");
  }));

test("markup in a game's text stays text, wherever it is shown", () =>
  inBrowser(async (open) => {
    const markup = "</script><img src=x.png onerror=alert(1)><!--<script>";
    const rules = `# ${markup}\nruleset odd\nunit Troop { power: int; from "t.csv" }\n# ${markup} ![a](x.png) [b](x.png)\nresolver fight(a: Troop, b: Troop) -> bool { return d6 + a.power > b.power + 3 }\n`;
    const page = await open();
    await drop(page, {
      "odd.rules": rules,
      "t.csv": `name,power\n${markup},1\nPlain,0\n`,
      "<img src=x.png>.txt": markup,
    });
    await see(page, ".map th", "onerror");
    await page.locator(".tok-labelName", { hasText: "fight" }).hover();
    await see(page, ".cm-tooltip", "resolver fight");
    assert.equal(await page.locator("body img:not(.cm-widgetBuffer), body script, .cm-tooltip a").count(), 0);
    await press(page, "Player aids");
    await page.waitForFunction(() =>
      document.querySelector("iframe")?.contentDocument?.body?.innerText.includes("onerror"),
    );
    const players = await open(savedAs(await exported(page, "Page for players")));
    await see(players, "header", "onerror");
    assert.equal(await players.locator("body img, body script").count(), 0);
  }));

test("the zip and the C are what the command line takes and makes", () =>
  inStudio(async (page) => {
    const game = path.join(unzipped(await exported(page, "Zip")), "new_game.rules");
    assert.equal(rulec("test", game), "2 passed, 0 failed\n");
    const native = newFolder();
    rulec("build", game, "-o", native);
    execFileSync("diff", ["-r", native, unzipped(await exported(page, "C"))]);
  }));

test("a page for players has no editor, and opens as a game when it is dropped", () =>
  inBrowser(async (open) => {
    const page = await open();
    await setCell(page, "name, row 4", "Guards");
    const file = await exported(page, "Page for players");
    const players = await open(`${savedAs(file)}#fight?a=Guards&b=Guards&$view=odds`);
    const { summary } = JSON.parse(rulec("odds", TEMPLATE, "fight", "a=swordsmen", "b=swordsmen", "--json"));
    await see(players, ".bars", `${(100 * summary[0].values[0].probability).toFixed(2)}%`);
    assert.equal(await players.locator(".cm-editor, .files").count(), 0);
    await page.bringToFront();
    await setCell(page, "name, row 4", "Others");
    await drop(page, { [file.name]: file.bytes });
    await see(page, ".map th", "Guards");
  }));

test("a zip opens as a new game, without its clutter; a bad one changes nothing", () =>
  inStudio(async (page) => {
    const files = {
      "My game/main.rules":
        'ruleset mine\nunit Troop { power: int; from "data/jäger.csv" }\nformula power_of(troop: Troop) = troop.power\n',
      "My game/data/ja\u0308ger.csv": "name,power\nScouts,1\n",
      "My game/.DS_Store": "x",
      "My game/cover.png": "x",
      "__MACOSX/My game/._main.rules": "x",
    };
    const zip = zipped(files);
    await drop(page, { "game.zip": zip });
    await see(page, ".menu", "Power of");
    await drop(page, { "game.zip": zip.subarray(0, 200) });
    await see(page, ".notices", "game.zip is damaged");
    await drop(page, { "game.zip": zipped({ "../main.rules": "ruleset up\n" }) });
    await see(page, ".notices", "cannot name a file");
    await page.reload();
    await verdict(page, "No errors");
    assert.deepEqual(await page.locator(".files li").allInnerTexts(), ["main.rules", "data/jäger.csv"]);
  }));

test("a file that is replaced or deleted can be brought back", () =>
  inStudio(async (page) => {
    await drop(page, { "troops.csv": "name,attack,armor\n" });
    await page.locator(".notices").getByRole("button", { name: "Undo" }).click();
    assert.equal(await cell(page, "name, row 6"), "Knights");
    await press(page, "Delete file");
    await see(page, ".problems", "troops.csv");
    await page.locator(".notices").getByRole("button", { name: "Undo" }).click();
    await verdict(page, "2 examples passed");
    page.answers.push("war.rules");
    await press(page, "new_game.rules");
    await press(page, "Rename file");
    page.answers.push("army");
    await press(page, "troops.csv");
    await press(page, "Rename file");
    await page.reload();
    await see(page, ".path", "war.rules");
    await see(page, ".cm-line", 'from "army.csv"');
    await verdict(page, "2 examples passed");
  }));

test("`rulec studio` carries the files that the rules read, from folders above them too", () =>
  inBrowser(async (open) => {
    const folder = path.join(newFolder(), "private");
    for (const part of ["games/war", "games/shared"]) mkdirSync(path.join(folder, part), { recursive: true });
    const [main, page] = [path.join(folder, "games/war/war.rules"), path.join(folder, "war.html")];
    writeFileSync(
      main,
      'ruleset war\nunit Troop { power: 1..6; from "../shared/t.csv" }\nresolver test(troop: Troop) -> bool { return d6 <= troop.power }\n',
    );
    writeFileSync(path.join(folder, "games/shared/t.csv"), "name,power\nJäger </script>,2\n");
    rulec("studio", main, "-o", page);
    assert.ok(!readFileSync(page, "utf8").includes(folder));
    const studio = await open(pathToFileURL(page).href);
    await see(studio, ".bars", "33.33%");
    assert.deepEqual(await studio.locator(".files li").allInnerTexts(), ["war/war.rules", "shared/t.csv"]);
    rulec("studio", main, "-o", page, "--players");
    assert.equal(await (await open(pathToFileURL(page).href)).locator(".files").count(), 0);
    assert.throws(() => rulec("studio", main, "-o", main), /is left alone/);
  }));
