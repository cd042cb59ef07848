// Starts the studio, or if the page was made for players, their table.

import { make } from "../toolkit/bindings/page/dom.js";
import { fillPage } from "../toolkit/bindings/page/whole_page.js";
import { builtText } from "./engine/parts.js";
import { loadCompiler, Runner } from "./engine/runner.js";
import { unpack } from "./game/packet.js";
import { Studio } from "./studio.js";

async function start() {
  const packet = JSON.parse(builtText("game"));
  const own = packet && unpack(packet);
  await loadCompiler();
  if (packet?.players) return fillPage(Object.assign(new Runner(), { edition: own }), own.name);
  const studio = new Studio(own);
  document.body.replaceChildren(studio.element);
  await studio.goTo(location.hash.slice(1));
}

start().catch((error) => {
  const words = "The studio could not start. It needs Chrome, Edge, Firefox or Safari from 2024 or later.";
  document.body.replaceChildren(make("p", {}, words), make("pre", {}, String(error)));
});
