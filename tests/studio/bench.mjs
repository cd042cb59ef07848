// How soon the studio follows an edit, in milliseconds from the keystroke: the median and the worst of ten.
import test from "node:test";
import { inBrowser, press, see, STUDIO, verdict } from "./studio.mjs";

const EDITS = 10;
/** A game, a sheet, and the place of a figure in it. */
const GAMES = [
  ["new_game", "troops.csv", "attack, row 2"],
  ["armies", "troops.csv", "cost, row 2"],
  ["skirmish", "weapons.csv", "power, row 2"],
  ["tarrochi", "fighters.csv", "base attack, row 2"],
];

/** In the page. Each part is ready when what it had is gone, and it is not at work on the new. */
function timeEdit(box, change) {
  const parts = {
    examples: [".problems > *", ".strip .working"],
    odds: [".live > .steady > *", ".live > .steady .rulec-table"],
    map: [".map .steady > *", ".map .working"],
  };
  const old = Object.entries(parts).map(([name, [shown, worker]]) => [name, document.querySelector(shown), worker]);
  box.focus();
  const start = performance.now();
  box.value = String(Number(box.value) + change);
  box.dispatchEvent(new Event("input"));
  const times = {};
  return new Promise((resolve) => {
    const timer = setInterval(() => {
      for (const [name, shown, worker] of old) {
        const isReady = !shown?.isConnected && document.querySelector(worker).ariaBusy !== "true";
        if (isReady) times[name] ??= shown ? performance.now() - start : NaN;
      }
      if (Object.keys(times).length === old.length) resolve((clearInterval(timer), times));
    }, 2);
  });
}

for (const [game, sheet, label] of GAMES) {
  test(game, () =>
    inBrowser(async (open) => {
      const page = await open(`${STUDIO}#start=${game}`);
      await verdict(page, "passed");
      await see(page, ".live .basis", /Exact odds|Simulated/);
      await press(page, sheet);
      const all = [];
      for (let i = 0; i < EDITS; i++) {
        await page.waitForTimeout(500);
        all.push(await page.getByLabel(new RegExp(`^${label}$`, "i")).evaluate(timeEdit, i % 2 ? -1 : 1));
      }
      const figures = Object.keys(all[0])
        .sort()
        .map((name) => {
          const sorted = all.map((times) => Math.round(times[name])).sort((a, b) => a - b);
          return `${name} ${sorted[EDITS / 2]}, ${sorted[EDITS - 1]}`;
        });
      console.log(`${game}: ${figures.join("; ")}`);
    }),
  );
}
