/** @import { Table } from "../connection/table.js" */
/** @import { Action, Power } from "../connection/wire.js" */
import { openAction } from "../dialogs/command.js";
import { h, patch } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { count, grouped, prose } from "../drawing/words.js";
import { TableElement } from "./element.js";

const FACTS_SHOWN = 3;

/** What a character can do, searchable, with the reason for each thing that she cannot. */
export class ActionsElement extends TableElement {
  #search = h("input", {
    type: "search",
    placeholder: "Search powers and actions",
    "aria-label": "Search powers and actions",
    oninput: this.redraw,
  });
  #list = h("div.groups");
  #panel = h("div.panel", { hidden: true });

  constructor() {
    super("actions");
    this.#panel.append(h("div.search", {}, icon("search"), this.#search), this.#list);
    this.body.append(this.#panel);
  }

  /** @param {Table} table */
  draw(table) {
    const character = table.state?.characters[this.character];
    const mine = character?.sheet && !character.retired && table.controls(this.character);
    const menu = mine && table.canAct && table.game && this.menuOf(table, this.character);
    this.#panel.hidden = !menu;
    if (!menu) return;

    const powers = new Map(table.game?.powers.map((power) => [power.id, power]));
    const words = this.#search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = menu.actions.filter(({ label, group, command, prompt }) => {
      const text = `${label} ${group} ${powers.get(command.power)?.summary ?? ""}`.toLowerCase();
      return !prompt && command.type !== "drop" && words.every((word) => text.includes(word));
    });
    const barred = found.filter((action) => action.refusal);
    const usable = found.filter((action) => !action.refusal);
    const isPower = (/** @type {Action} */ action) => powers.has(action.command.power);
    const tile = (/** @type {Action} */ action) =>
      this.#tile(table, action, powers.get(action.command.power));
    const plain = (/** @type {Action} */ action) =>
      h(
        "button.plain",
        { "data-key": action.label, onclick: () => openAction(this, table, action) },
        action.label,
      );
    const unusable = h("ul.barred", {}, barred.map(reason));
    patch(
      this.#list,
      usable.some(isPower) &&
        h(
          "section",
          {},
          h("h3.eyebrow", {}, "Powers"),
          h("div.tiles", {}, usable.filter(isPower).map(tile)),
        ),
      grouped(usable.filter((action) => !isPower(action))).map(([name, actions]) =>
        h(
          "section",
          { "data-key": name },
          h("h3.eyebrow", {}, name),
          h("div.row", {}, actions.map(plain)),
        ),
      ),
      barred.length > 0 &&
        (words.length || !usable.length
          ? h("section", { "data-key": "barred" }, h("h3.eyebrow", {}, "Not now"), unusable)
          : h(
              "details",
              {},
              h("summary", {}, `${count(barred.length, "action")} that cannot be used now`),
              unusable,
            )),
      !found.length && h("p.note", { role: "status" }, "Nothing matches. Try fewer words."),
    );
  }

  /** @param {Table} table @param {Action} action @param {Power | undefined} power */
  #tile(table, action, power) {
    const facts = power?.facts.slice(0, FACTS_SHOWN) ?? [];
    return h(
      "button.tile.power",
      { "data-key": action.label, onclick: () => openAction(this, table, action) },
      h(
        "span.tile-head",
        {},
        h("strong", {}, action.label),
        h("span.school", {}, ` ${action.group}`),
      ),
      h("span.note.summary", {}, power?.summary),
      h(
        "span.facts",
        {},
        facts.map(({ source, value }) => h("span", {}, `${source} `, h("b", {}, value))),
      ),
    );
  }
}

/** @param {Action} action */
function reason({ label, refusal }) {
  return h("li", {}, h("b", {}, label), h("span.note", {}, ` ${prose(refusal?.message ?? "")}`));
}
