// Plays a game as test_games.py describes.
import { pathToFileURL } from "node:url";

const [module, ...entries] = process.argv.slice(2);
const { load, RulesError } = await import(pathToFileURL(module));
const rules = await load();
for (const entry of entries) {
  let values = {};
  for (const seed of [1, 2]) {
    try {
      const outcome = rules[entry](values, { seed });
      console.log(JSON.stringify(outcome));
      values = Object.fromEntries(Object.entries(outcome).filter(([key]) => key !== "result"));
    } catch (error) {
      if (!(error instanceof RulesError)) throw error;
      console.log(JSON.stringify(error.status));
    }
  }
}
