// See ../bindings.py.
import { load } from "./package/index.js";

const rules = await load();
const { rows } = rules.$description.types.find(({ name }) => name === "Fighter");
const [a, b] = ["mercamente", "chavero"].map((wanted) => rows.find(({ name }) => name.toLowerCase() === wanted));
const terrain = rules.$description.entries.find(({ name }) => name === "skirmish").parameters[2].default;
let [best, wounds] = [Infinity, 0];
for (let round = 0; round < 20; round++) {
  const start = performance.now();
  wounds = 0;
  for (let seed = 0; seed < 5000; seed++) wounds += rules.skirmish({ a, b, terrain }, { seed }).a.wounds;
  best = Math.min(best, (1000 * (performance.now() - start)) / 5000);
}
console.log(`${best} ${wounds}`);
