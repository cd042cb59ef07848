// What a player does at the table, in either browser.
import assert from "node:assert/strict";
import test from "node:test";
import { retype } from "../support/browser.mjs";
import { control, DESK, PHONE, press, rulec, settled, shown, visit } from "./page_browser.mjs";

const hashOf = (page) => page.evaluate(() => location.hash);
const question = (page) => shown(page, ".question");
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel || document.activeElement.textContent);

async function takeUsual(page) {
  await page.locator(".answers .primary").press("Enter");
  await settled(page);
}

async function tabTo(page, name) {
  for (let i = 0; i < 40 && (await focused(page)) !== name; i++) await page.keyboard.press("Tab");
  assert.equal(await focused(page), name);
}

async function isOnScreen(locator, { height }) {
  const box = await locator.boundingBox();
  return box.y >= 0 && box.y + box.height <= height;
}

test("by keyboard alone, a battle is played to the end that rulec gives", () =>
  visit("armies", "#battle?$seed=3", async (page) => {
    await settled(page);
    await tabTo(page, "Set-up");
    await page.keyboard.press("Enter");
    await tabTo(page, "Start");
    do {
      await page.keyboard.press("Enter");
      await settled(page);
    } while (await page.locator(".question").count());
    const { result, attackers, defenders } = rulec("run", "armies", "battle", "--seed", "3");
    assert.equal((await shown(page, ".headline")).toLowerCase(), result);
    const left = await page.locator(".piece:not(.out) .name").allInnerTexts();
    const names = left.map((name) => name.replace(/ \d+$/, ""));
    assert.deepEqual(names.sort(), [...attackers, ...defenders].map(({ name }) => name).sort());
  }));

test("each round's cards agree with its story", () =>
  visit("three_phase", "#battle?$view=roll&$seed=3", async (page) => {
    for (const round of ["Round 2", "Round 1"]) {
      await press(page, round);
      const cards = await page.locator(".piece:not(.out)").allInnerTexts();
      const told = [...(await shown(page, ".lines")).matchAll(/^([A-Z][\w ]+), (\d+)%/gm)];
      assert.ok(told.length >= 4);
      assert.deepEqual(
        cards.map((text) => `${text.split("\n")[0]} ${text.match(/\d+$/)}`),
        told.map(([, name, left]) => `${name} ${left}`),
      );
    }
  }));

for (const [width, screen] of Object.entries({ desk: DESK, phone: PHONE })) {
  test(`${width}: a prompt outlasts a reload and an edit, is answered once, and is undone`, () =>
    visit(
      "momentum",
      '#battle?$seed=3&$seats={"players":{},"enemy":{"computer":true}}',
      async (page) => {
        await press(page, "Start");
        for (let i = 0; i < 5; i++) await takeUsual(page);
        const [fifth, link] = [await question(page), await hashOf(page)];
        assert.match(await shown(page, ".prompt"), /Players to choose/i);
        assert.ok(await isOnScreen(page.locator(".answers"), screen));
        await page.reload();
        assert.equal(await question(page), fifth);

        await press(page, "Set-up");
        await retype(page.getByLabel("How many in Party").first(), "2");
        await page.getByText("The set-up has changed").waitFor();
        await press(page, "Set-up");
        assert.equal(await question(page), fifth);

        await page.locator(".answers .primary").dblclick({ delay: 60 });
        assert.notEqual(await question(page), fifth);
        await press(page, "Undo");
        assert.equal(await hashOf(page), link);
        await takeUsual(page);
        await page.evaluate(() => history.back());
        await page.getByText(fifth, { exact: true }).waitFor();
        assert.equal(await page.getByLabel("How many in Party").first().inputValue(), "2");
      },
      screen,
    ));

  test(`${width}: a hex is chosen on the map, and has one name`, () =>
    visit(
      "battlefields",
      "#day?$seed=3",
      async (page) => {
        await press(page, "Start");
        while (!(await page.locator(".target").count())) await takeUsual(page);
        const [, unit] = (await question(page)).match(/To which hex does (.*) march/);
        assert.ok((await page.locator(".answers button").count()) < 4);
        if (screen === DESK) {
          await page.locator(".target.usual").focus();
          await page.keyboard.press("ArrowLeft");
          const hex = await focused(page);
          await page.keyboard.press("Enter");
          assert.match(await shown(page, ".story"), new RegExp(`${unit} marched from \\d{4} to ${hex}`));
        } else {
          await control(page, "0607").and(page.locator(".target")).click();
          assert.match(await shown(page, ".story"), new RegExp(`${unit} marched from \\d{4} to 0607`));
          assert.equal(await page.locator(".counter", { hasText: `${unit}, in 0607` }).count(), 1);
        }
      },
      screen,
    ));

  test(`${width}: a bad value is named at once and gives no link, and Enter keeps the odds`, () =>
    visit(
      "risk",
      "#battle?$view=odds",
      async (page) => {
        // Osborne, Mathematics Magazine 76 (2003), gives 0.568, and 5/12 for one against one.
        assert.match(await shown(page), /Attacker\s+56\.76%/);
        if (screen === PHONE) await press(page, "Set-up");
        const [attackers, defenders] = ["Attackers", "Defenders"].map((name) => page.getByRole("spinbutton", { name }));
        await retype(attackers, "");
        assert.match(await page.locator(".field .wrong").innerText(), /whole number from 0 to 2000/);
        await press(page, "Copy link");
        assert.equal(await page.evaluate(() => window.copied), undefined);
        assert.doesNotMatch(await shown(page), /%/);

        await retype(attackers, "1");
        await retype(defenders, "1");
        await defenders.press("Enter");
        const odds = await shown(page);
        assert.match(odds, /Attacker\s+41\.67%/);
        assert.ok(await isOnScreen(page.locator(".bars").first(), screen));
        await press(page, "Copy link");
        assert.ok(await isOnScreen(page.getByText("The link is copied."), screen));
        const { hash } = new URL(await page.evaluate(() => window.copied));
        await visit("risk", hash, async (other) => assert.equal(await shown(other), odds), screen);
      },
      screen,
    ));
}

test("an edited army is kept while another rule is tried, and a heat map's cell opens its match-up", () =>
  visit("three_phase", "", async (page) => {
    await retype(page.getByLabel("How many in Attackers").first(), "5");
    await page.selectOption(".menu", "duel");
    await control(page, "Match-ups").click();
    const cell = page.getByRole("button", { name: /^Paleolithic Militia against Levy: / });
    const { summary } = rulec("odds", "three_phase", "duel", "a=paleolithic_militia", "b=levy", "--of", "result");
    const chance = 100 * summary[0].values.find(({ value }) => value === "attacker").probability;
    assert.equal(await cell.innerText(), chance.toFixed(0));
    await cell.click();
    assert.match(await shown(page), new RegExp(`Attacker\\s+${chance.toFixed(2)}%`));
    await page.selectOption(".menu", "battle");
    assert.match(await shown(page), /Spearmen 5/);
  }));

test("the computer advises, and plays a side left to it", () =>
  visit("armies", "#battle?attackers=[%22Knights%22]&defenders=[%22Levy%22]&$seed=" + drawnSeed(), async (page) => {
    await press(page, "Start");
    await press(page, "Advise me");
    // The game's own example works out that knights beat a levy four times in seven.
    assert.match(await shown(page, ".answers"), /Yes\s*0%\s*No\s*57\.14%/);
    await page.getByText("Who plays").click();
    await page.getByLabel("Attackers: played by").selectOption("computer");
    assert.doesNotMatch(await shown(page, ".headline"), /retreat/);
  }));

/** One with which neither side hits in the first round. */
function drawnSeed() {
  const words = ["attackers=knights", "defenders=levy", "--choices", "true"];
  for (let seed = 1; seed < 100; seed++) {
    try {
      if (/retreat/.test(rulec("run", "armies", "battle", ...words, "--seed", String(seed)).result)) return seed;
    } catch (_) {
      continue; // The battle ended with the choice left over.
    }
  }
}

test("orders are given by touching the map, and play goes on from turn to turn", () =>
  visit("hex", "", async (page) => {
    await press(page, "Old Guard");
    await press(page, "H6");
    assert.match(await shown(page, ".fault"), /do not allow that\s+Old Guard cannot reach H6 from B3\.$/);
    await press(page, "Old Guard");
    await press(page, "D3");
    await press(page, "Start");
    assert.match(await shown(page, ".story"), /Old Guard marches from B3 to D3/);
    await press(page, "Play on from here");
    assert.match(await shown(page, ".figures"), /Side\s+Red/);
    assert.equal(await page.locator(".counter", { hasText: "Old Guard, in D3" }).count(), 1);
  }));
