/** @import { Table } from "../connection/table.js" */
import { unlessRefusal } from "../connection/table.js";
import { button, segments } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { TableElement } from "./element.js";

const STEP_MS = 1200;

/** The controls of a replay. It is empty unless the table has one open. */
export class TimelineElement extends TableElement {
  /** @type {Table["replay"]} */
  #replay = null;
  #refresh = () => {};
  #playing = 0;

  constructor() {
    super("timeline");
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.#pause();
  }

  /** @param {Table} table */
  draw(table) {
    if (table.replay !== this.#replay) {
      this.#replay = table.replay;
      this.#pause();
      this.body.replaceChildren();
      if (table.replay) this.#build(table, table.replay);
    }
    if (table.replay) this.#refresh();
  }

  #pause() {
    clearInterval(this.#playing);
    this.#playing = 0;
  }

  /** @param {Table} table @param {NonNullable<Table["replay"]>} replay */
  #build(table, replay) {
    const go = (/** @type {number} */ at, asPlayed = replay.asPlayed) =>
      replay.go(at, asPlayed).catch(unlessRefusal);
    const slider = h("input", { type: "range", "aria-label": "Entry" });
    slider.oninput = () => go(slider.valueAsNumber);
    const numbers = Array.from({ length: table.state?.session ?? 1 }, (_, index) => index + 1);
    const sessions = h(
      "select",
      { "aria-label": "Session" },
      numbers.map((n) => h("option", { value: n, selected: n === replay.session }, `Session ${n}`)),
    );
    sessions.onchange = () => replay.open(Number(sessions.value)).catch(unlessRefusal);
    const toggle = () => {
      if (this.#playing) this.#pause();
      else this.#playing = setInterval(() => go(replay.at + 1), STEP_MS);
      go(this.#playing && replay.at === replay.last ? replay.first : replay.at);
    };
    const play = h("button.quiet", { onclick: toggle });
    /** @param {"back" | "forward"} picture @param {string} name @param {number} by */
    const step = (picture, name, by) =>
      h("button.quiet", { "aria-label": name, onclick: () => go(replay.at + by) }, icon(picture));
    const place = h("span.place");
    const readings = { amended: "As amended", played: "As played" };
    this.body.append(
      h(
        "section.timeline",
        { "aria-label": "Replay" },
        h("h2.eyebrow", {}, icon("replay"), "Replay"),
        sessions,
        h(
          "div.transport",
          {},
          step("back", "Previous entry", -1),
          play,
          step("forward", "Next entry", 1),
          slider,
          place,
        ),
        segments("Reading", readings, (reading) => go(replay.at, reading === "played")),
        button("Back to live", () => table.endReplay(), { look: "primary" }),
      ),
    );
    this.#refresh = () => {
      if (replay.at === replay.last) this.#pause();
      Object.assign(slider, { min: replay.first, max: replay.last, value: replay.at });
      place.textContent = `#${replay.at} of ${replay.last}`;
      play.setAttribute("aria-label", this.#playing ? "Pause" : "Play");
      patch(play, icon(this.#playing ? "pause" : "play"));
    };
    this.#refresh();
    slider.focus();
  }
}
