// The player aids, as `rulec doc` writes them, to look at and to print.

import { button, make } from "../../toolkit/bindings/page/dom.js";
import { download } from "../game/exports.js";
import { textOf } from "../game/game.js";
import { Job, runLine, writtenIn } from "./job.js";

const FOLDER = ".aids";

export class Aids {
  job = new Job();
  element = make("div", { class: "rulec-table aids" }, this.job.status.element, this.job.result);

  /** @param {import("./live.js").Live} live */
  constructor(live) {
    this.live = live;
  }

  end() {
    this.job.end();
  }

  shown() {
    const { edition, description } = this.live.rules ?? {};
    if (!edition || !description || edition === this.job.edition) return;
    const place = this.element.querySelector("iframe")?.contentWindow?.scrollY ?? 0;
    this.job.run(edition, "Laying out the charts…", async (task) => {
      const name = `${description.name}.html`;
      const page = writtenIn(await runLine(task, ["doc", `./${edition.main}`, "-o", FOLDER]), FOLDER).get(name);
      // The frame runs no script. It shares our origin only so that it can be printed from here.
      const frame = make("iframe", { title: "Player aids", sandbox: "allow-same-origin allow-modals" });
      frame.srcdoc = (page && textOf(page)) ?? "";
      frame.addEventListener("load", () => {
        // Here a link to a part of the page would load the studio instead.
        for (const link of frame.contentDocument?.links ?? []) link.href = `about:srcdoc${link.hash}`;
        frame.contentWindow?.scrollTo(0, place);
      });
      const print = button("Print", () => frame.contentWindow?.print(), { class: "primary" });
      return [
        make(
          "div",
          { class: "tools" },
          print,
          button("Save", () => download(name, frame.srcdoc)),
        ),
        frame,
      ];
    });
  }
}
