// Fights the same battles with the npm package that `make web` writes.
import { load } from "risk";

const risk = await load();
for (let seed = 1; seed <= 20; seed++) {
  const outcome = risk.battle({ attackers: 50, defenders: 55 }, { seed });
  console.log(outcome.result, String(outcome.attackers), String(outcome.defenders));
}

const [win] = risk.battle.odds({ attackers: 10, defenders: 10 }).outcomes;
console.log(`Ten against ten win ${(100 * win.probability).toFixed(1)}% of battles`);
