// Must pass the type checker, which must find each mistake that is marked.
import { load, RulesError, type Input, type Sky, type Troop } from "zoo";

const zoo = await load();
const army: Input.Troop[] = ["Spear Levy", "horse_guard", { name: "Horse Guard", strength: 60, tags: ["brutal 3"] }];
const outcome = zoo.strike({ army, foe: "spear_levy" }, { seed: 7n, choose: (question) => question.options[0] });
const foe: Troop = outcome.foe;
const sky: Sky = zoo.omen().result;
const dice: number[] = zoo.tally({ log: 1 }).$log.dice;
const low: number = zoo.omen.sim({}, { trials: 10 }).outcomes[0].low;
console.log(zoo.strike({ army: [foe], foe, sky }).log.seed, dice, low, new RulesError().status);
const later: number = (await zoo.second_try.runAsync({}, { choose: async () => false, roll: (die) => die.high }))
  .result;
const paused: string = zoo.strike.start({ army }, { state: outcome, askDice: true }).save();
console.log(later, zoo.strike.resume(paused).outcome?.foe.strength, zoo.$constants.guards[0].weapon);

// @ts-expect-error A simulation needs its trials.
zoo.omen.sim({});
// @ts-expect-error No such row.
zoo.strike({ army, foe: "Spear Levi" });
// @ts-expect-error A parameter is missing.
zoo.strike({ army });
// @ts-expect-error So are all of them.
zoo.strike();
// @ts-expect-error No such option.
zoo.omen({}, { sede: 7 });
// @ts-expect-error Only a `var` parameter is part of the outcome.
console.log(outcome.army);
