// The npm package, held against the evaluator and against worked figures.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";
import { load as loadRisk } from "risk";
import { load, RulesError } from "zoo";

const [risk, zoo] = [await loadRisk(), await load()];
const rulec = (...words) => JSON.parse(execFileSync(process.env.RULEC, [...words, "--json"], { stdio: "pipe" }));
const fault = (status) => (error) => error instanceof RulesError && error.status === status;

test("a seed gives what it gives in rulec", () => {
  for (const seed of [7, 2n ** 64n - 1n]) {
    const expected = rulec("run", process.env.RISK, "battle", "attackers=900", "defenders=500", "--seed", `${seed}`);
    assert.deepEqual(risk.battle({ attackers: 900, defenders: 500 }, { seed }), expected);
  }
  const expected = rulec("run", process.env.ZOO, "strike", "army=5 horse_guard", "foe=spear_levy", "--seed", "3");
  assert.deepEqual(zoo.strike({ army: "5 horse_guard", foe: "spear_levy" }, { seed: 3 }), expected);
});

test("odds and simulation give what they give in rulec", () => {
  const battle = [process.env.RISK, "battle", "attackers=90", "defenders=80", "--of", "attackers"];
  const [values, of] = [{ attackers: 90, defenders: 80 }, "attackers"];
  assert.deepEqual(risk.battle.odds(values, { of }).outcomes, rulec("odds", ...battle).outcomes);
  for (const plain of [false, true]) {
    const expected = rulec("sim", ...battle, "-n", "20000", "--seed", "5", ...(plain ? ["--plain"] : []));
    assert.deepEqual(risk.battle.sim(values, { of, trials: 20000, seed: 5, plain }).outcomes, expected.outcomes);
  }
});

test("a battle can be played again", () => {
  const first = risk.battle({ attackers: 900, defenders: 500 });
  assert.deepEqual(risk.battle({ attackers: 900, defenders: 500 }, { seed: first.log.seed }), first);
  assert.deepEqual(risk.battle({ attackers: 900, defenders: 500 }, { dice: first.log.dice }), first);
});

test("a tag with values is an object", () => {
  const troop = zoo.hardened({ troop: { name: "Spear Levy", tags: ["Hardy (Clear) D6"] } }).result;
  assert.deepEqual(troop.tags[1], { hardy: { in_sky: "1/2", shrugs: "d4" } });
  assert.equal(zoo.blow({ self: troop }).result, 1 + 6 + 4);
});

test("a text is any string", () => {
  assert.deepEqual(zoo.cry({ words: '"a" — b', reply: "-" }).result, ['"a" — b', "-"]);
});

test("every type comes back as it went", () => {
  const { foe } = zoo.strike({ army: [], foe: { name: "Horse Guard", strength: 60 } });
  assert.deepEqual([foe.strength, foe.weapon, foe.reach, foe.tags], [60, "2d6+1", null, ["mounted", "brutal 2"]]);
  const [place, armour] = [
    { q: -1, r: 2 },
    { head: 1, body: 9 },
  ];
  const kit = { share: "-7/2", place, skies: ["1/2", "Æther's Edge"], armour, file: [foe], self: false, from: "-" };
  assert.deepEqual(zoo.same({ kit }).result, kit);
  assert.equal(zoo.march({ field: [["plain", "wood"]], to: "0201" }).result, 3);
});

test("products of 64 bits are exact, or refused", () => {
  assert.equal(zoo.product({ a: "3037000499/7", b: "3037000499" }).result, `${3037000499n ** 2n}/7`);
  assert.throws(() => zoo.product({ a: "3037000500", b: "3037000500" }), fault("out_of_range"));
  assert.throws(() => zoo.product({ a: 2n ** 33n, b: 2n ** 33n }), fault("out_of_range"));
  assert.equal(BigInt(zoo.halve({ n: 2n ** 62n + 2n }).result), 2n ** 61n + 1n);
});

test("nothing is wrapped, rounded or dropped", () => {
  for (const a of [2 ** 32 + 5, 2 ** 60, 2.5, NaN, Infinity, null, true, () => 1]) {
    assert.throws(() => zoo.ratio({ a, b: 1 }), fault("bad_argument"), `${a}`);
  }
  assert.throws(() => zoo.blow({ self: { name: "spear_levy", reach: NaN } }), fault("bad_argument"));
  assert.throws(() => zoo.omen({}, 7), /options/);
  assert.throws(() => zoo.strike({ army: ["spear_levy"], foe: "spear_levy" }, { choose: async () => true }), /async/);
  assert.throws(() => zoo.omen({}, { sede: 1 }), /sede/);
  assert.throws(() => zoo.lottery({ drawz: 1 }), /drawz/);
});

test("a fault leaves the rules usable", () => {
  assert.throws(
    () => zoo.strike({ army: [], foe: "spear_levy", sky: "Heavy Rain" }),
    /zoo.rules:\d+:\d+: .*no one fights/,
  );
  assert.throws(() => zoo.lottery.odds({}, { memoryLimit: 30e6 }), fault("no_memory"));
  assert.equal(zoo.ratio({ a: 7, b: 2 }).result, "7/2");
});

test("choices are asked for", () => {
  const asked = [];
  const choose = (question) => asked.push(question.prompt) < 2;
  const outcome = zoo.strike({ army: "3 spear_levy", foe: "horse_guard" }, { dice: [4, 2], choose, explain: true });
  assert.deepEqual([outcome.result, outcome.foe.strength, asked], [false, 92, ["fight on?", "fight on?"]]);
  assert.match(outcome.log.explanation, /Spear Levy 2 strikes under clear/);
});

test("constants and events", () => {
  assert.deepEqual([zoo.$constants.toll, zoo.$constants.guards[1].strength], ["7/2", 60]);
  const dice = zoo.luck({}, { dice: [-1, 4], events: true }).log.events.filter(({ kind }) => kind === "die");
  assert.deepEqual(
    dice.map(({ face }) => face),
    [-1, 4],
  );
});

test("an argument may be a part, or come from a state", () => {
  assert.equal(zoo.strike({ army: [], foe: "spear_levy", "foe.strength": 7 }).foe.strength, 7);
  const first = zoo.strike({ army: "2 horse_guard", foe: "spear_levy" }, { seed: 3 });
  const expected = zoo.strike({ army: "horse_guard", foe: first.foe }, { seed: 4 });
  for (const state of [first, JSON.stringify(first)]) {
    assert.deepEqual(zoo.strike({ army: "horse_guard" }, { state, seed: 4 }), expected);
  }
  assert.throws(() => zoo.strike({ armie: [] }, { state: first }), /armie/);
});

test("the host's own dice", () => {
  assert.equal(zoo.luck({}, { roll: (die) => die.high }).result, 7);
  assert.equal(zoo.luck({}, { roll: (die) => zoo.ratio({ a: die.low, b: 1 }).result }).result, 0);
  assert.throws(() => zoo.luck({}, { roll: () => 7 }), fault("bad_dice"));
  assert.throws(() => zoo.luck({}, { roll: () => null.face }), TypeError);
});

test("a battle pauses, and goes on from what was saved", async () => {
  const first = zoo.second_try.start({}, { askDice: true });
  first.answer(2);
  assert.throws(() => first.answer("perhaps"), fault("bad_choice"));
  const play = (await load()).second_try.resume(first.save());
  assert.deepEqual([play.question.prompt, play.outcome, play.log.dice], ["keep 2?", null, [2]]);
  play.answer(false);
  play.answer(5);
  assert.deepEqual([play.question, play.outcome, play.outcome.log.choices], [null, { result: 5 }, [false]]);
});

test("answers may be awaited", async () => {
  const later = (value) => new Promise((resolve) => setTimeout(resolve, 1, value));
  const faces = [2, 5];
  const options = { choose: () => later(false), roll: () => later(faces.shift()) };
  assert.equal((await zoo.second_try.runAsync({}, options)).result, 5);
  assert.deepEqual(await risk.battle.runAsync({}, { seed: 7 }), risk.battle({}, { seed: 7 }));
  const waiting = new AbortController();
  const unanswered = zoo.second_try.runAsync({}, { choose: () => new Promise(() => {}), cancel: waiting.signal });
  waiting.abort();
  await assert.rejects(unanswered, fault("stopped"));
});

test("best play", () => {
  assert.ok(Math.abs(zoo.second_try.odds({}, { best: "result" }).best.value - 4.25) < 1e-12);
});

test("long work can be cancelled", () => {
  let asked = 0;
  const cancel = () => ++asked % 3 === 0;
  assert.throws(() => zoo.lottery.odds({ draws: 1000 }, { cancel }), fault("stopped"));
  assert.throws(() => zoo.lottery.sim({ draws: 1000 }, { trials: 1e12, cancel }), fault("stopped"));
  assert.throws(() => zoo.dither({}, { stepLimit: 1e15, cancel }), fault("stopped"));
});
