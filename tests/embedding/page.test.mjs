// The page's form, links and faults, and every view of every game, in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import test from "node:test";
import { control, DESK, pages, PHONE, press, settled, shown, visit } from "./page_browser.mjs";

const OLD_LINKS = JSON.parse(readFileSync(new URL("links_of_1.0.0.json", import.meta.url), "utf8"));

test("the page names hexes as rulec does", async () => {
  const source = readFileSync(new URL("../../toolkit/bindings/page/hexes.js", import.meta.url), "utf8");
  const { Hexes } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const file = path.join(mkdtempSync(path.join(tmpdir(), "hexes-")), "map.rules");
  const rulec = (...words) => execFileSync(process.env.RULEC, words, { encoding: "utf8" });
  for (const layout of [
    "odd_r",
    "even_q from 0000, rows slant up",
    "odd_q from Y01, doubled letters, rows descend",
    "even_r from Z3, lettered rows, columns slant right",
    "odd_q from 9898, rows first, columns descend",
  ]) {
    writeFileSync(file, `ruleset map\nhexes ${layout}\nformula all() = within(hex(0, 0), 4)\n`);
    const hexes = new Hexes(JSON.parse(rulec("describe", file, "--json")));
    const names = JSON.parse(rulec("run", file, "all", "--json")).result.map((hex) => hexes.name(hex));
    assert.equal(`[${names.join(", ")}]\n`, rulec("run", file, "all"));
  }
  rmSync(path.dirname(file), { recursive: true });
});

for (const { link, shows } of OLD_LINKS) {
  test(`a link that 1.0.0 made opens whole: ${link.slice(0, 40)}`, () =>
    visit("old_links", link, async (page) => {
      const text = await shown(page);
      for (const pattern of shows) assert.match(text, new RegExp(pattern, "i"));
    }));
}

test("the menu has what players play, and the helpers on request", () =>
  visit("three_phase", "", async (page) => {
    assert.deepEqual(await page.locator(".menu option").allInnerTexts(), ["Battle", "Duel"]);
    await page.getByLabel("All rules").check();
    assert.ok((await page.locator(".menu option").allInnerTexts()).includes("Blow"));
  }));

test("a hex is typed as the map prints it, or touched", () =>
  visit("hex", "#combat", async (page) => {
    await page.getByLabel("All rules").check();
    await page.selectOption(".menu", "stack");
    await page.getByLabel("H", { exact: true }).fill("b3");
    assert.match(await shown(page, ".verdict"), /Old Guard/);
    await page.selectOption(".menu", "has_room");
    await press(page, "H: choose on the map");
    await press(page, "F3");
    assert.equal(await page.getByLabel("H", { exact: true }).inputValue(), "F3");
  }));

test("a job too large is simulated and says so, and keeps its trials when a longer try is stopped", () =>
  visit("zoo", "#lottery?$view=odds", async (page) => {
    const [basis] = (await shown(page)).match(/Simulated\. It was played [\d,]+ times/);
    await control(page, "Try longer for exact odds").click();
    await page.getByRole("button", { name: "Stop" }).click();
    assert.ok((await shown(page)).includes(basis));
    assert.equal(await page.locator(".status").innerText(), "");
  }));

test("a new request ends one that is running", () =>
  visit("zoo", "#lottery?$view=odds", async (page) => {
    await press(page, "Play");
    await press(page, "Roll");
    assert.match(await shown(page, ".headline"), /^\d+$/);
  }));

test("an army is an editable list, whose limit is told in plain words", () =>
  visit("three_phase", "#battle?attackers=[]", async (page) => {
    await press(page, "Add to Attackers");
    await page.getByLabel("How many in Attackers").fill("13");
    assert.match(await shown(page), /room for 12 in all, and this makes 13/);
    await page.getByLabel("How many in Attackers").fill("2");
    await page.getByText("Adjust", { exact: true }).first().click();
    await page.getByRole("spinbutton", { name: "Strength" }).fill("60");
    const cards = await shown(page, ".army:first-child");
    assert.equal(cards.match(/Strength\s+60/g).length, 2);
    await page.reload();
    assert.equal(await shown(page, ".army:first-child"), cards);
  }));

test("a tag is given its values", () =>
  visit("zoo", "#hardened?troop=Spear+Levy", async (page) => {
    await page.getByText("Adjust", { exact: true }).click();
    await page.getByRole("checkbox", { name: "hardy" }).check();
    await page.getByRole("textbox", { name: "Shrugs" }).fill("2d8");
    assert.match(await shown(page), /hardy \(clear, 2d8\), hardy \(1\/2, d4\)/);
  }));

test("labels stay text", () =>
  visit("zoo", "#omen?$view=odds", async (page) => {
    const label = "<img src=x onerror=alert(1)>";
    assert.ok((await shown(page)).includes(label));
    await page.getByLabel("All rules").check();
    await page.selectOption(".menu", "weather");
    await page.getByLabel("Sky").selectOption(label);
    assert.ok((await shown(page)).includes(label));
    assert.equal(await page.locator("img").count(), 0);
  }));

test("a board is pasted in as CSV", () =>
  visit("zoo", "#march", async (page) => {
    await page.getByRole("textbox", { name: "Field" }).fill('plain,"wood"\n,plain\n');
    assert.equal(await shown(page, ".headline"), "4");
  }));

test("a fault, or a link that does not fit the rules, is told in a player's words", async () => {
  const reports = {
    "#strike?sky=Heavy+Rain&$view=roll&$seed=1": /do not allow that.*No one fights/s,
    "#strike?foe=Dragon&$view=odds": /Foe: no “Troop” is named “Dragon”/,
    "#strike?$view=roll&$seed=1&$choices=[7]": /does not fit/,
    "#ratio?b=0": /could not be worked out/,
    "#strike?fo=1&$view=odds": /“fo”/,
    "#gone": /“gone”/,
  };
  for (const [hash, report] of Object.entries(reports)) {
    await visit("zoo", hash, async (page) => {
      assert.match(await shown(page), report);
      assert.doesNotMatch(await shown(page), /`|\.rules/);
    });
  }
});

for (const game of pages.keys()) {
  test(`${game}: each form gives values that its rule takes`, () =>
    visit(game, "", async (page) => {
      const faults = await page.evaluate(async () => {
        const [menu, table] = [".menu", ".rulec-table"].map((selector) => document.querySelector(selector));
        document.querySelector(".top input")?.click();
        const faults = [];
        for (const name of [...menu.options].map(({ value }) => value)) {
          menu.value = name;
          menu.dispatchEvent(new Event("change"));
          while (table.ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve));
          const fault = document.querySelector('[data-status^="bad_"], [data-status="broken"]');
          if (fault) faults.push(`${name}: ${fault.textContent}`);
        }
        return faults;
      });
      assert.deepEqual(faults, []);
    }));

  test(`${game}: it opens on a battle that plays, and each view fits a desk and a phone`, () =>
    visit(game, "", async (page) => {
      async function look(view) {
        for (const [name, screen] of Object.entries({ phone: PHONE, desk: DESK })) {
          await page.setViewportSize(screen);
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), screen.width, view);
          await page.screenshot({ path: `${process.env.SCREENSHOTS}/${game}-${view}-${name}.png` });
        }
        assert.doesNotMatch(await page.locator("body").innerText(), /README|undefined|NaN|"q"|\[object/);
      }
      await settled(page);
      await look("start");
      await page.locator(".start button").last().press("Enter");
      await shown(page, ".verdict");
      await look("result");
      await control(page, "Odds").click();
      await page.locator(".charts").waitFor();
      await look("odds");
      if (!(await control(page, "Match-ups").count())) return;
      await control(page, "Match-ups").click();
      await page.locator(".heat button:not(:empty)").first().waitFor();
      await look("matchups");
    }));
}
