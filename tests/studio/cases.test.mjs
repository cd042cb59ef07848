// The studio's compiler against the native one: the cases, and every game in its library.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { inBrowser, inStudio, newFolder, ROOT, rulec, see, STUDIO, verdict } from "./studio.mjs";

const LIST_CASES = `
import json, pathlib, tomllib
print(json.dumps({str(file.parent): tomllib.loads(file.read_text())["case"] for file in pathlib.Path().rglob("cases.toml")}))`;
const CASES = path.join(ROOT, "tests/cases");

/** Those that need only their own folder, and no input or limit from a shell. Each gets a seed, if it has no dice. */
function commandsOf(cases) {
  const plain = cases.filter(
    (each) => !["make", "stdin", "seconds", "memory_kb", "stack_kb"].some((key) => key in each),
  );
  return plain
    .map(({ args }) => args)
    .filter((args) => !/\{tmp\}|\.\.\/|(^| )\//.test(args.join(" ")))
    .map((args) => (/^(run|sim)$/.test(args[0]) && !/--seed|--dice/.test(args.join()) ? [...args, "--seed=1"] : args));
}

/** In the page: starts a worker as the studio does, and gives a function that runs a command in it. */
async function commandLine() {
  const text = (id) => document.getElementById(id).textContent;
  const bytes = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  const wasm = new Blob([bytes(text("wasm"))]).stream().pipeThrough(new DecompressionStream("gzip"));
  const compiled = await WebAssembly.compile(await new Response(wasm).arrayBuffer());
  const worker = new Worker(URL.createObjectURL(new Blob([text("worker")])));
  worker.postMessage({ compiled });
  window.run = ([files, words]) =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }) => "ok" in data && resolve([data.status, data.output ?? data.error.message]);
      const edition = files && { files: new Map(files.map(([name, base64]) => [name, bytes(base64)])) };
      worker.postMessage({ edition, request: { command: "line", words } });
    });
}

test("the cases give the native bytes", (t) =>
  inStudio(async (page) => {
    await page.evaluate(commandLine);
    const differences = [];
    let count = 0;
    for (const [name, cases] of Object.entries(
      JSON.parse(execFileSync("python3", ["-c", LIST_CASES], { cwd: CASES })),
    )) {
      const cwd = newFolder();
      cpSync(path.join(CASES, name), cwd, { recursive: true });
      const names = readdirSync(cwd, { recursive: true }).filter((file) => statSync(path.join(cwd, file)).isFile());
      let files = names.map((file) => [file, readFileSync(path.join(cwd, file), "base64")]);
      for (const words of commandsOf(cases)) {
        const native = spawnSync(process.env.RULEC, words, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
        if (native.stdout.length > 500000) continue;
        const [status, output] = await page.evaluate((job) => window.run(job), [files, words]);
        // The studio has one stream, in which the two may take turns. It shows no BOM, and has no C compiler.
        const lines = (text) =>
          text
            .replace(/^\ufeff|^rulec: note: using the evaluator.*\n/gm, "")
            .split("\n")
            .sort()
            .join("\n");
        if (status !== native.status || lines(output) !== lines(native.stdout + native.stderr))
          differences.push(`${name}: ${words.join(" ")}\n${output.slice(0, 300)}`);
        files = null;
        count++;
      }
    }
    t.diagnostic(`${count} commands`);
    assert.ok(count > 300);
    assert.deepEqual(differences, []);
  }));

for (const game of readdirSync(path.join(ROOT, "rulesdefs")).filter((name) => !name.includes("."))) {
  test(`${game} opens, passes its examples and shows odds`, () =>
    inBrowser(async (open) => {
      const page = await open(`${STUDIO}#start=${game}`);
      const [passed] = rulec("test", path.join(ROOT, "rulesdefs", game, `${game}.rules`)).split(" ");
      await verdict(page, `No errors · ${passed} examples passed`);
      await see(page, ".live .basis", /Exact odds|Simulated/);
    }));
}
