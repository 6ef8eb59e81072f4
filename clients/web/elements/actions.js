/** @import { Table } from "../connection/table.js" */
/** @import { Action, Power, Stat } from "../connection/wire.js" */
import { factsOf, offering, openAction } from "../dialogs/command.js";
import { h, patch } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { grouped, prose } from "../drawing/words.js";
import { TableElement } from "./element.js";

const FACTS_SHOWN = 3;
const SHORT_FACT = 24;
const FEW_BARRED = 2;

/**
 * What a character can do, searchable, with the reason for each thing that she cannot.
 * It fires `holotable-consider` with the action that is pointed at, and then with null.
 */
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
    const powerOf = (/** @type {Action} */ { command }) => powers.get(command.power);
    const words = this.#search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (/** @type {string} */ text) =>
      words.every((word) => text.toLowerCase().includes(word));
    const listed = menu.actions.filter((action) => {
      // The sheet has the Drop buttons. The prompts, and a player's rest, have places of their own.
      const elsewhere =
        action.command.type === "drop" ||
        (action.command.type === "pass_time" && !table.isGm && table.state?.options.players_rest) ||
        (action.prompt && !action.refusal && !powerOf(action));
      return (
        !elsewhere && matches(`${action.label} ${action.group} ${powerOf(action)?.summary ?? ""}`)
      );
    });
    const others = words.length ? menu.actions.filter((action) => !listed.includes(action)) : [];
    const found = [...listed, ...others.flatMap((action) => spelledOut(action, matches))];
    const isPower = (/** @type {Action} */ action) =>
      action.command.type === "use_power" && powerOf(action);
    const sections = grouped(
      found.map((action) => ({ action, group: isPower(action) ? "Powers" : action.group })),
    ).map(([name, members]) => {
      const actions = members.map(({ action }) => action);
      const usable = actions.filter((action) => !action.refusal);
      const offers =
        name === "Powers"
          ? h(
              "div.tiles",
              {},
              usable.map((action) => this.#tile(table, action, powerOf(action))),
            )
          : h(
              "div.row",
              {},
              usable.map((action) => this.#plain(table, action, menu.stats)),
            );
      const barred = actions.filter((action) => action.refusal);
      const spelled = words.length > 0 || !usable.length || barred.length <= FEW_BARRED;
      return h(
        "section",
        { "data-key": name },
        h("h3.eyebrow", {}, name),
        usable.length > 0 && offers,
        reasons(barred, spelled, (action) => openAction(this, table, action)),
      );
    });
    const nothing = words.length
      ? "Nothing matches. Try fewer words."
      : "This game lists no actions.";
    patch(this.#list, sections, !found.length && h("p.note", { role: "status" }, nothing));
  }

  /** @param {Table} table @param {Action} action @param {Stat[]} stats */
  #plain(table, action, stats) {
    const score = stats.find(({ name }) => name === action.label)?.value;
    return h(
      "button.plain",
      offering(this, table, action),
      action.label,
      score && h("b.score", {}, ` ${score}`),
    );
  }

  /** @param {Table} table @param {Action} action @param {Power | undefined} power */
  #tile(table, action, power) {
    const facts = factsOf(power, action)
      .filter(({ source, value }) => source.length + value.length <= SHORT_FACT)
      .slice(0, FACTS_SHOWN)
      .map(({ source, value }) => h("span", {}, `${source} `, h("b", {}, value)));
    return h(
      "button.tile.power",
      offering(this, table, action),
      h(
        "span.tile-head",
        {},
        h("strong", {}, action.label),
        h("span.school", {}, ` ${action.group}`),
      ),
      h("span.note.brief", {}, prose(power?.summary ?? "")),
      h("span.facts", {}, facts),
    );
  }
}

/**
 * An action such as "Another skill", once for each of its choices that matches a search.
 * @param {Action} action @param {(text: string) => boolean} matches @returns {Action[]}
 */
function spelledOut(action, matches) {
  const [first] = action.asks;
  if (!first?.required || !(first.field in action.command) || action.refusal) return [];
  return Object.entries(first.choices ?? {})
    .filter(([, text]) => matches(text))
    .map(([value, text]) => ({
      ...action,
      label: `${action.label}: ${text}`,
      command: { ...action.command, [first.field]: value },
    }));
}

/**
 * What cannot be done now, under each reason once. An action that asks for something can still be
 * opened, since another target or fewer points may make it possible.
 * @param {Action[]} barred @param {boolean} spelled @param {(action: Action) => void} open
 */
function reasons(barred, spelled, open) {
  if (!barred.length) return null;
  const name = (/** @type {Action} */ action) =>
    action.asks.length
      ? h("button.anyway", { onclick: () => open(action) }, action.label)
      : h("b", {}, action.label);
  const byReason = grouped(
    barred.map((action) => ({ ...action, group: action.refusal?.message ?? "" })),
  );
  const items = byReason.map(([why, actions]) =>
    h("li", {}, h("p.names", {}, actions.map(name)), h("p.note", {}, prose(why))),
  );
  const list = h("ul.barred", { "aria-label": "Cannot be used now" }, items);
  if (spelled || items.length === 1) return list;
  const names = barred.map(({ label }) => label).join(", ");
  return h("details", {}, h("summary", {}, `Not now: ${names}`), list);
}
