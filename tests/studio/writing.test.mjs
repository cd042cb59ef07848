// Editing, and all that follows an edit.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { retype } from "../support/browser.mjs";
import {
  append,
  cell,
  drop,
  exported,
  filesOf,
  inBrowser,
  inStudio,
  paste,
  press,
  ROOT,
  rulec,
  see,
  setCell,
  TEMPLATE,
  unzipped,
  verdict,
} from "./studio.mjs";

function attackerWins(...words) {
  const { summary } = JSON.parse(rulec("odds", TEMPLATE, "fight", "a=levy", "b=spearmen", "--json", ...words));
  return 100 * summary[0].values[0].probability;
}

const RAID = /^```rules\n(ruleset raid\n[^]*?)```/m.exec(readFileSync(path.join(ROOT, "docs/best-play.md"), "utf8"))[1];

test("the first visit shows a game's odds, and an edit moves them and the map", () =>
  inStudio(async (page) => {
    const [before, after] = [attackerWins(), attackerWins("--set", "levy.attack=2")];
    await see(page, ".bars", `${before.toFixed(2)}%`);
    await see(page, ".map .basis", "Exact odds");
    await setCell(page, "attack, row 2", "2");
    await see(page, ".bars tr", `+${Math.round(after - before)}${after.toFixed(2)}%`);
    await see(page, '.map [aria-label^="Levy against Spearmen"] .move', `+${Math.round(after - before)}`);
    await see(page, ".map .basis", "Exact odds");
    assert.equal(await page.locator('.map [aria-label^="Knights against Archers"] .move').count(), 0);
    await verdict(page, "2 examples passed");
  }));

test("a cell of the map opens its odds, which go on following edits", () =>
  inStudio(async (page) => {
    await page.locator('.map [aria-label^="Archers against Knights"]').click();
    await see(page, ".set-up-line", /Archers.*Knights/);
    await setCell(page, "armor, row 5", "3");
    const { summary } = JSON.parse(
      rulec("odds", TEMPLATE, "fight", "a=archers", "b=knights", "--json", "--set", "archers.armor=3"),
    );
    await see(page, ".bars", `${(100 * summary[0].values[0].probability).toFixed(2)}%`);
  }));

test("an edit of a default's row shows what it moved", () =>
  inStudio(async (page) => {
    await append(page, "resolver shot(t: Troop = levy) -> bool { return d6 <= t.attack }\nplayers play shot\n");
    await see(page, ".set-up-line", "T: Levy");
    await see(page, ".bars", "100%");
    await page.waitForTimeout(1600); // Rules that last less long are not compared with.
    await setCell(page, "attack, row 2", "3");
    await see(page, ".bars .move", "+50");
  }));

test("an error is listed, leads to its place, and has a quick fix", () =>
  inStudio(async (page) => {
    await append(page, "formula twice(troop: Troop) = 2 * troop.atack\n");
    await verdict(page, "1 error");
    await see(page, ".behind", "last stood");
    await press(page, "troops.csv");
    await press(page, /has no field named `atack`/);
    await see(page, ".cm-activeLine", "atack");
    await page.locator(".cm-lintRange-error").hover();
    await press(page, /Change to attack/);
    await verdict(page, "No errors");
  }));

test("a wrong cell is marked, and a failed example says why", () =>
  inStudio(async (page) => {
    await setCell(page, "attack, row 3", "one");
    await page.locator('[aria-label="attack, row 3"][aria-invalid]').waitFor();
    await setCell(page, "attack, row 3", "9");
    await verdict(page, "1 of 2 examples failed");
    await see(page, ".problems", "horse.strength == 4");
  }));

test("names are completed, and renamed into a sheet", () =>
  inStudio(async (page) => {
    await append(page, "formula guard(troop: Troop) = troop");
    await page.keyboard.type(".ar");
    await page.getByRole("option", { name: /armor/ }).click();
    await page.keyboard.press("F2");
    await page.locator(".cm-panel input").fill("armour");
    await page.keyboard.press("Enter");
    await see(page, ".cm-line", "troop.armour");
    assert.equal(await cell(page, "armour, row 6"), "2");
    await verdict(page, "2 examples passed");
    await page.locator(".notices").getByRole("button", { name: "Undo" }).click();
    assert.equal(await cell(page, "armor, row 6"), "2");
    await press(page, "new_game.rules");
    await see(page, ".cm-line", "troop.armor");
  }));

test("rules typed key by key come out as they are printed", () =>
  inStudio(async (page) => {
    page.answers.push("more");
    await press(page, "New file");
    await page.locator(".cm-content").click();
    await page.keyboard.type("record Gun {\nrange: int");
    await page.getByRole("option", { name: "int" }).first().waitFor();
    await page.keyboard.type("\nheavy: bo");
    await page.getByRole("option", { name: "bool" }).first().waitFor();
    await page.waitForTimeout(100); // For a moment a new list takes no key.
    await page.keyboard.press("Tab");
    await page.keyboard.type('\n}\nconst names = ["a"]');
    const typed = readFileSync(path.join(unzipped(await exported(page, "Zip")), "more.rules"), "utf8");
    assert.equal(typed, 'record Gun {\n  range: int\n  heavy: bool\n}\nconst names = ["a"]');
  }));

test("a click and a key replace a cell, and Escape puts it back", () =>
  inStudio(async (page) => {
    await press(page, "troops.csv");
    await page.getByLabel("attack, row 3").click();
    await page.keyboard.type("3");
    assert.equal(await page.getByLabel("attack, row 3").inputValue(), "3");
    await page.keyboard.press("Escape");
    assert.equal(await cell(page, "attack, row 3"), "1");
  }));

test("a paste grows a sheet, and all else in it stays as Excel saved it", () =>
  inStudio(async (page) => {
    const rows = [
      "name;attack;armor;tags;notes",
      'Levy; 0;0;;"cheap; many"',
      'Spearmen;1;1;spears;"two\r\nlines"',
      "Archers;1;0;bows;",
      "Knights;2;2;mounted;",
    ];
    await drop(page, { "troops.csv": `\ufeff${rows.join("\r\n")}\r\n` });
    await page.getByLabel("name, row 6", { exact: true }).click();
    await page
      .getByLabel("name, row 6", { exact: true })
      .evaluate(paste, 'Jäger\t3\t0\tbows, spears\t6" range; "keen"\r\nGuard\t2\t3\r\n');
    await see(page, ".map th", "Jäger");
    await setCell(page, "armor, row 2", "1");
    await press(page, "Undo");
    const saved = readFileSync(path.join(unzipped(await exported(page, "Zip")), "troops.csv"), "utf8");
    rows.push('Jäger;3;0;bows, spears;"6"" range; ""keen"""', "Guard;2;3;;");
    assert.equal(saved, `\ufeff${rows.join("\r\n")}\r\n`);
  }));

test("rows and columns are inserted and deleted", () =>
  inStudio(async (page) => {
    await drop(page, { "s.csv": 'a,b,c\n1,"2,5",3\n4,5\n7,8,9' });
    await page.getByLabel("b, row 2").click();
    await press(page, "Delete column");
    await page.getByLabel("a, row 3").click();
    await press(page, "Delete row");
    await press(page, "Insert row");
    await page.keyboard.type("x y");
    assert.equal(
      readFileSync(path.join(unzipped(await exported(page, "Zip")), "s.csv"), "utf8"),
      "a,c\n1,3\nx y,\n7,9",
    );
  }));

test("a workbook and a Tiled map are read", () =>
  inStudio(async (page) => {
    await drop(page, filesOf("tests/cases/sheets", "workbook_first.rules", "army.xlsx"));
    await see(page, ".menu", "Today");
    await drop(page, filesOf("tests/cases/tiled", "field.rules", "layers.tmx", "terrain.tsx"));
    await see(page, ".menu", "Survey");
    await verdict(page, "No errors");
  }));

test("work that never ends can be stopped, and typing goes on meanwhile", () =>
  inStudio(async (page) => {
    await press(page, "Command");
    await page.getByLabel("Command", { exact: true }).fill("sim new_game.rules fight a=levy b=levy -n 1e12 --plain");
    await press(page, "Run");
    await page.locator(".terminal progress[value]").waitFor();
    await append(
      page,
      'resolver spin() -> int {\n  var n = 0\n  while true { n = d6 }\n  return n\n}\nexample "spins" { expect mean(spin()) == 1 }\n',
    );
    await verdict(page, "1 of 3 examples failed");
    await page.locator(".terminal").getByRole("button", { name: "Stop" }).click();
    await see(page, ".terminal", "Stopped.");
    await page.getByLabel("Command", { exact: true }).fill('rulec odds "d4 > 3" --mean --fractions');
    await press(page, "Run");
    await see(page, ".terminal pre", "1/4");
  }));

test("best play gives the manual's figure and chart", () =>
  inStudio(async (page) => {
    await drop(page, {
      "raid.rules": RAID.replace("raiders: 0..12,", "raiders: 0..12 = 4,").replace("guards: 0..12", "$& = 5"),
    });
    await see(page, ".menu", "Raid");
    await press(page, "Best play");
    await press(page, "Find the best play");
    await see(page, ".result", /Best play: 1\.61As the rules suggest: 1\.25/);
    assert.equal(await page.locator(".figures tbody tr").count(), 7);
    await press(page, "Odds");
    await press(page, /Set-up/);
    await retype(page.getByRole("spinbutton", { name: "Guards" }), "3");
    await see(page, ".live > .hint", "its own guards");
    await press(page, "Best play");
    await see(page, ".faulty", "The set-up has changed");
  }));

test("tuning finds what the command line does, and tries it as a setting", () =>
  inStudio(async (page) => {
    await press(page, "Tuning");
    await page.getByLabel("Over these values").fill("±1");
    await press(page, "Tune");
    const words = ["--for=a", "--for=b", '--of=result == "attacker"', "--aim=50%", "--vary=Troop.attack=±1", "--json"];
    const { figures } = JSON.parse(rulec("tune", TEMPLATE, "fight", ...words));
    await press(page, "Try these figures, as a setting");
    const settings = Object.entries(figures).flatMap(([name, value]) => ["--set", `${name}=${value}`]);
    await press(page, "Odds");
    await see(page, ".bars", `${attackerWins(...settings).toFixed(2)}%`);
    await see(page, ".live > .hint", "stand over those of new_game.rules");
    assert.equal(await cell(page, "attack, row 2"), "0");
    await setCell(page, "attack, row 3", "9");
    await verdict(page, "1 of 2 examples failed");
  }));

test("the player aids follow the rules", () =>
  inStudio(async (page) => {
    await press(page, "Player aids");
    await setCell(page, "name, row 4", "Zweihänder");
    await page.waitForFunction(() =>
      document.querySelector("iframe")?.contentDocument?.body?.innerText.includes("Zweihänder"),
    );
    await page.waitForFunction(() =>
      document.querySelector("iframe").contentDocument.links[0].href.startsWith("about:"),
    );
    await page.evaluate(() => [...document.querySelector("iframe").contentDocument.links].at(-1).click());
    await page.waitForFunction(() => document.querySelector("iframe").contentWindow.scrollY > 100);
  }));

test("the tutorial's rules open, and its commands print what it shows", () =>
  inStudio(async (page) => {
    await press(page, "Games");
    await press(page, /^Tutorial/);
    await see(page, ".manual h1", "Tutorial");
    const commands = await page.locator('.manual button[title^="rulec"]').all();
    assert.ok(commands.length > 12);
    for (const command of commands) {
      const shown = await command.evaluate((button) => button.parentElement.previousElementSibling.textContent);
      await command.click();
      await page.locator('.terminal:has([aria-busy="false"]) .result pre').waitFor();
      const printed = (await page.locator(".terminal pre").textContent()).replace(/ +$/gm, "");
      const [, ...lines] = shown.split("\n");
      if (lines[0] && !lines[0].startsWith("$")) assert.equal(printed, lines.join("\n"));
      else assert.doesNotMatch(printed, /error/);
    }
  }));

test("on a phone, nothing is wider than the screen", () =>
  inBrowser(
    async (open) => {
      const page = await open();
      await see(page, ".map .basis", "Exact odds");
      for (const name of ["troops.csv", "Tuning", "Manual", "Games"]) {
        await press(page, name);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
      }
    },
    { width: 375, height: 740 },
  ));
