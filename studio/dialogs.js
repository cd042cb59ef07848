// The two menus of the heading: the games that can be opened, and what the open one can be exported as.

import { button, make, refill } from "../toolkit/bindings/page/dom.js";
import { titled } from "../toolkit/bindings/page/values.js";
import { library } from "./engine/parts.js";
import { download, downloadZip, linkTo, pageWith, stemOf } from "./game/exports.js";
import { discard, keptGames } from "./game/shelf.js";
import { Job, runLine, writtenIn } from "./panels/job.js";

/** @typedef {import("../toolkit/bindings/page/dom.js").Child} Child */

const BUILD_FOLDER = ".build";

/**
 * @param {string} title
 * @param {...Child} children
 */
function showDialog(title, ...children) {
  const heading = make(
    "header",
    {},
    make("h2", {}, title),
    button("Close", () => dialog.close()),
  );
  const dialog = make(
    "dialog",
    { class: "menu-of", "aria-label": title, onclose: () => dialog.remove() },
    heading,
    ...children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} title
 * @param {string} about
 * @param {() => void} onclick
 */
function card(title, about, onclick) {
  return make("button", { type: "button", class: "option", onclick }, make("b", {}, title), make("span", {}, about));
}

/**
 * @param {string} title
 * @param {Node[]} cards
 */
function group(title, cards) {
  return cards.length > 0 && make("section", {}, make("h3", {}, title), make("div", { class: "options" }, ...cards));
}

/** @param {import("./studio.js").Studio} studio */
export async function showGames(studio) {
  /** @type {(act: () => unknown) => () => void} */
  const closing = (act) => () => {
    dialog.close();
    studio.notices.attempt(act);
  };
  const kept = keptGames().map(({ id, name, time }) => {
    const when = new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const remove = () => {
      if (!confirm(`Delete “${name}” from this browser? That cannot be undone.`)) return;
      discard(id);
      item.remove();
      if (id === studio.keeper?.id) studio.goTo("");
    };
    const open = card(
      name,
      `Changed ${when}`,
      closing(() => studio.goTo(`game=${id}`)),
    );
    const item = make("div", { class: "kept" }, open, button("Delete", remove, { "aria-label": `Delete ${name}` }));
    return item;
  });
  const { games } = await library();
  /** @type {(wanted: string) => Node[]} */
  const ours = (wanted) =>
    games
      .filter((game) => game.group === wanted)
      .map(({ id, about }) =>
        card(
          titled(id),
          about,
          closing(() => studio.goTo(`start=${id}`)),
        ),
      );
  const openLink = () => {
    const link = prompt("Paste the link:");
    return link && studio.goTo(`link=${link.trim().replace(/^.*#link=/, "")}`);
  };
  const dialog = showDialog(
    "Games",
    group("Yours, in this browser", kept),
    group("Start from", [
      card(
        "Tutorial",
        "Write a game from nothing, a step at a time.",
        closing(() => studio.startTutorial()),
      ),
      ...ours("template"),
    ]),
    group("Whole systems", ours("system")),
    group("From elsewhere", [
      card(
        "Files or a zip",
        "Or drop them anywhere on the page.",
        closing(() => studio.pickFiles()),
      ),
      card(
        "A folder",
        "With its rule files and sheets.",
        closing(() => studio.pickFiles(true)),
      ),
      card("A link", "One that the studio made.", closing(openLink)),
    ]),
  );
}

/** @param {import("./game/game.js").Edition} edition */
export function showExports(edition) {
  const stem = stemOf(edition);
  const job = new Job();
  /** @type {(work: Parameters<Job["run"]>[2]) => () => void} */
  const running = (work) => () => job.run(edition, "Working…", work);
  /** @type {(words: string) => Child[]} */
  const done = (words) => [make("p", {}, words)];

  const zip = running(async () => {
    downloadZip(stem, edition.files);
    return done(`Unpack ${stem}.zip, and in its folder try: rulec test ${edition.main}`);
  });
  const code = running(async (task) => {
    downloadZip(
      `${stem}_c`,
      writtenIn(await runLine(task, ["build", `./${edition.main}`, "-o", BUILD_FOLDER]), BUILD_FOLDER),
    );
    return done(`Unpack ${stem}_c.zip, and run make in its folder.`);
  });
  const players = running(async (task) => {
    writtenIn(await runLine(task, ["check", `./${edition.main}`]), "");
    download(`${stem}.html`, pageWith(edition, true));
    return done(`${stem}.html works offline, and from any web host. It holds all the game's files.`);
  });
  const studio = running(async () => {
    download(`${stem}_studio.html`, pageWith(edition, false));
    return done(`${stem}_studio.html opens on the game as it is now.`);
  });
  const link = running(async () => {
    const box = make("input", {
      readonly: true,
      value: await linkTo(edition),
      "aria-label": "Link",
      onfocus: () => box.select(),
    });
    const said = make("span", { role: "status" });
    const copy = async () => {
      box.focus();
      await navigator.clipboard.writeText(box.value);
      refill(said, "Copied.");
    };
    const isLocal = location.protocol === "file:";
    return [
      make("div", { class: "row" }, box, navigator.clipboard && button("Copy", copy), said),
      isLocal &&
        make(
          "p",
          {},
          "This studio is a file on your computer, so others must paste the link into theirs, under Games.",
        ),
    ];
  });
  const options = [
    card("Zip", "The game's files, as the command line takes them. Keep one as a backup.", zip),
    card("Link", "It holds a small game whole. Nothing is sent anywhere.", link),
    card("Page for players", "One file to play on, with no editor.", players),
    card("Studio", "This page, with the game inside.", studio),
    card("C", "A library and a program, with the CSV tables.", code),
  ];
  const outcome = make("div", { class: "rulec-table" }, job.status.element, job.result);
  showDialog("Export", make("div", { class: "options" }, ...options), outcome).addEventListener("close", () =>
    job.end(),
  );
}
