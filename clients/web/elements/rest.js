/** @import { Table } from "../connection/table.js" */
/** @import { Fields, Resting } from "../connection/wire.js" */
import { unlessRefusal } from "../connection/table.js";
import { openAction, settingOf } from "../dialogs/command.js";
import { latest } from "../dialogs/dialog.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { duration, label, signed } from "../drawing/words.js";
import { commandSchema } from "../forms/schema.js";
import { TableElement } from "./element.js";

const MINUTE_MS = 60_000;

/** Where players rest on their own: the hourly rates, and what a character could claim now. */
export class RestElement extends TableElement {
  /** @type {{character: string, resting: Resting | undefined} | null} */
  #answer = null;
  /** All that the last question rested on. @type {unknown[]} */
  #askedFor = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #ask = latest(
    async () => {
      const { character, table } = this;
      return {
        character,
        resting: await table?.query({ type: "rest", character }).catch(unlessRefusal),
      };
    },
    (answer) => {
      this.#answer = answer;
      this.redraw();
    },
  );

  constructor() {
    super("rest");
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    clearTimeout(this.#timer);
  }

  /** @param {Table} table */
  draw(table) {
    const { state, game } = table;
    const character = state?.characters[this.character];
    const rests = state?.options.players_rest && table.own.includes(this.character);
    clearTimeout(this.#timer);
    if (!(character && rests && game && table.canAct)) return patch(this.body);
    this.#timer = setTimeout(this.redraw, MINUTE_MS);
    const basis = [character, game, table.condition, Math.floor(Date.now() / MINUTE_MS)];
    if (basis.some((each, index) => each !== this.#askedFor[index])) this.#ask();
    this.#askedFor = basis;

    const resting = this.#answer?.character === this.character && this.#answer.resting;
    const fighting = Boolean(state.scenes[character.scene]?.combat?.order.includes(this.character));
    patch(this.body, resting && this.#panel(table, resting, fighting));
  }

  /** @param {Table} table @param {Resting} resting @param {boolean} fighting */
  #panel(table, { minutes, rates }, fighting) {
    const able = !fighting && minutes !== 0;
    /** @type {(title: string, fields: Fields) => () => void} */
    const rest = (title, fields) => () => {
      const settled = { type: "pass_time", scene: null, characters: [this.character], ...fields };
      const { properties = {} } = commandSchema(settingOf(table).game, "pass_time");
      const asks = Object.keys(properties).flatMap((field) => (field in settled ? [] : { field }));
      const command = { ...settled, minutes: minutes ?? 60 };
      openAction(this, table, {
        label: title,
        group: "",
        command,
        asks,
        prompt: false,
        refusal: null,
        visibilities: ["table"],
      });
    };
    const tile = (/** @type {Resting["rates"][0]} */ rate) =>
      h(
        "button.tile",
        {
          "data-key": rate.label,
          disabled: !able,
          onclick: rest(`Rest: ${rate.label}`, rate.fields),
        },
        h("strong", {}, rate.label),
        h("span.note", {}, `${rate.per_hour} an hour`),
        Boolean(minutes) &&
          h("span.gain", {}, `${signed(rate.gain)} ${label(rate.pool).toLowerCase()}`),
      );
    return h(
      "section.rest",
      { "aria-label": "Resting" },
      h("h3.eyebrow", {}, "Resting"),
      h("p.note", {}, fighting ? "There is no resting in a fight." : allowance(minutes)),
      rates.length
        ? h("div.tiles", {}, rates.map(tile))
        : able && h("div.row", {}, button("Take a rest", rest("Rest", {}), { icon: "clock" })),
    );
  }
}

/** @param {number | null} minutes */
function allowance(minutes) {
  if (minutes === null) return "Rest for as long as the story allows.";
  if (!minutes) return "Nothing to claim yet. Time to rest builds up as real time passes.";
  return [h("b", {}, `${duration(minutes)} to claim.`), " Any rest starts the count again."];
}
