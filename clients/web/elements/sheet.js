/** @import { Table } from "../connection/table.js" */
/** @import { Action, Character, Effect, Menu, Pool, Stat } from "../connection/wire.js" */
import { openAdjust } from "../dialogs/adjust.js";
import { openAction, openCommand, settingOf } from "../dialogs/command.js";
import { openBelongings, openEditCharacter } from "../dialogs/edit-character.js";
import { openLedger, openTerms } from "../dialogs/ledger.js";
import { openCharacterMenu } from "../dialogs/menus.js";
import { openInvite } from "../dialogs/seats.js";
import { openReveal } from "../dialogs/squad.js";
import { gauge, sigil } from "../drawing/character.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { printAlone } from "../drawing/paper.js";
import { part, statsView } from "../drawing/sheet.js";
import { label, prose } from "../drawing/words.js";
import { PRONOUNS, writtenView } from "../drawing/written.js";
import { TableElement } from "./element.js";

const HANDLING = ["take_up", "put_down"];

/**
 * One character's pools, conditions, effects, cooldowns and sheet. With the attribute `switches`,
 * whoever plays the character chooses between the sheet and the actions that follow this element.
 * It has the attribute `reading` while it shows the sheet.
 */
export class SheetElement extends TableElement {
  #reading = false;

  constructor() {
    super("sheet");
  }

  /** @param {Table} table */
  draw(table) {
    const id = this.character;
    const character = table.shown?.characters[id];
    if (!character || !table.game) return patch(this.body);
    const { sheet, pools, conditions, effects, cooldowns, retired } = character;
    const menu = sheet && !retired && !table.replay ? this.menuOf(table, id) : null;
    const meanings = new Map(Object.entries(table.game.conditions));
    const marks = [
      conditions
        .filter((name) => !effects.some((effect) => effect.name === label(name)))
        .map((name) =>
          h("li.mark.bad", { "data-key": name }, mark(label(name), meanings.get(name))),
        ),
      effects.map((effect) => {
        const timed = conditions.find((name) => effect.name === label(name));
        return this.#effect(table, effect, timed && (meanings.get(timed) ?? ""));
      }),
      cooldowns.map(({ name, note }) =>
        h("li.mark.spent", { "data-key": name }, mark(name, note, "spent")),
      ),
    ].flat();
    const acts = sheet && !retired && table.canAct && table.controls(id);
    const switches = acts && this.hasAttribute("switches");
    this.toggleAttribute("reading", this.#reading || !switches);
    patch(
      this.body,
      this.#heading(table, character),
      !sheet &&
        h("p.hint", {}, character.npc ? "An NPC's sheet is the GM's." : "This sheet is private."),
      h(
        "div.pools",
        { "data-refusals": true },
        Object.entries(pools).map(([key, pool]) => this.#pool(table, key, pool)),
      ),
      marks.length > 0 && h("ul.marks", { "aria-label": "Conditions and effects" }, marks),
      switches && this.#switch(character),
      sheet && this.#paper(table, character, menu),
      table.replay &&
        h(
          "p.note",
          {},
          `As things stood just after entry ${table.replay.at}. Live play goes on meanwhile.`,
        ),
    );
  }

  /** @param {Table} table @param {Character} character */
  #heading(table, character) {
    const { name, npc, hidden, retired, scene, pronouns, sheet } = character;
    const id = this.character;
    const seats = Object.values(table.shown?.seats ?? {}).filter((s) => s.characters.includes(id));
    const players = seats.map((seat) => (seat.name === table.seat ? "you" : seat.name)).join(", ");
    const kind = hidden
      ? "Hidden NPC"
      : npc
        ? "NPC"
        : players
          ? `Played by ${players}`
          : "No player yet";
    const place = table.shown?.scenes[scene];
    const reveal = () => openReveal(this, table, [id]);
    const mine = table.canAct && table.controls(id) && !retired;
    const edit = button("Edit", () => openEditCharacter(this, table, id), {
      icon: "edit",
      name: "Edit",
    });
    const about = [sheet?.species, PRONOUNS[pronouns], kind, place?.name].filter(Boolean);
    const tools = mine &&
      table.isGm && [
        hidden && button("Reveal", reveal, { icon: "eye", name: `Reveal ${name}` }),
        !npc && !players && button("Invite a player", () => openInvite(this, table, [id])),
        button("Adjust", () => openAdjust(this, table, id, character), { icon: "sliders" }),
        edit,
        button("", () => openCharacterMenu(this, table, id), {
          icon: "more",
          name: `More for ${name}`,
        }),
      ];
    return h(
      "header.heading",
      { "data-refusals": true },
      sigil(id, name),
      h(
        "div.grow",
        {},
        h("h2.brief", {}, name),
        h(
          "p.note.brief",
          {},
          retired ? "Retired" : `${about.join(" · ")} `,
          place?.acting === id && h("span.tag.warm", {}, "Acting now"),
        ),
      ),
      button("History", () => table.search.find({ character: id }), {
        look: "quiet",
        icon: "log",
        name: `History of ${name}`,
      }),
      tools ? h("div.row", {}, tools) : mine && edit,
    );
  }

  /** @param {Table} table @param {string} key @param {Pool} pool */
  #pool(table, key, pool) {
    const { value, held, max } = pool;
    const tile = table.replay
      ? h("div.pool")
      : button("", () => openLedger(this, table, this.character, key), { look: "pool" });
    tile.dataset.key = key;
    tile.toggleAttribute("data-bounded", Boolean(max));
    tile.append(
      h("span.eyebrow", {}, label(key)),
      h(
        "span.amount",
        {},
        h("strong", {}, ` ${value}`),
        max !== null && h("span.of", {}, ` / ${max}`),
        held > 0 && h("span.held", {}, ` ${held} held`),
      ),
      gauge(pool) ?? "",
    );
    return tile;
  }

  /**
   * @param {Table} table @param {Effect} effect
   * @param {string} [meaning] of the condition that it gives, if it is named after one
   */
  #effect(table, { id, name, power, note, lasts, holds, droppable }, meaning) {
    const { character } = this;
    const held = Object.values(holds).reduce((sum, amount) => sum + amount, 0);
    const drop = () => table.send({ type: "drop", character, power: power ?? id });
    const end = () =>
      openCommand(
        this,
        table,
        { type: "end_effect", character, effect: id },
        { title: `End ${name}` },
      );
    const mine = table.canAct && table.controls(character);
    return h(
      held ? "li.mark.warm" : meaning === undefined ? "li.mark.cool" : "li.mark.bad",
      { "data-key": id, "data-refusals": true },
      mark(name, note || meaning, held ? `${held} held, ${lasts}` : lasts),
      mine && droppable && button("Drop", drop, { name: `Drop ${name}` }),
      mine && !droppable && table.isGm && button("End", end, { name: `End ${name}` }),
    );
  }

  /** Whether to show the sheet or, beneath this element, what the character can do.
   * @param {Character} character */
  #switch({ name }) {
    const view = (/** @type {string} */ text, /** @type {boolean} */ reading) => {
      const onclick = () => {
        this.#reading = reading;
        this.redraw();
      };
      return h("button", { "aria-pressed": reading === this.#reading, onclick }, text);
    };
    const props = { role: "group", "aria-label": `What to show of ${name}` };
    return h("div.views", props, view("Actions", false), view("Sheet", true));
  }

  /** @param {Table} table @param {Character} character @param {Menu | null} menu */
  #paper(table, { sheet, private_notes, retired }, menu) {
    const id = this.character;
    const { game } = settingOf(table);
    const mine = table.canAct && table.controls(id) && !retired;
    const actions = (mine && menu?.actions.filter((each) => !each.refusal)) || [];
    const text = (/** @type {string} */ title, /** @type {unknown} */ words) =>
      typeof words === "string" && words && part(title, h("p.prose", {}, words));
    const handling = actions
      .filter(({ command }) => HANDLING.includes(command.type))
      .map((action) =>
        button(action.label, () =>
          action.asks.length ? openAction(this, table, action) : table.send(action.command),
        ),
      );
    const money = (/** @type {string} */ type) =>
      type in game.commands &&
      button(label(type), () => openCommand(this, table, { type, character: id }));
    return h(
      "div.paper",
      {},
      typeof sheet?.description === "string" && h("p.prose", {}, sheet.description),
      statsView(menu?.stats ?? [], (stat) => this.#stat(table, stat, actions)),
      writtenView(game, sheet ?? {}, (field) => field.listed),
      text("Notes", sheet?.notes),
      text("Private notes", private_notes),
      h(
        "div.row.errands",
        { "data-refusals": true },
        mine && [
          button("Gear and notes", () => openBelongings(this, table, id), { icon: "edit" }),
          handling,
          money("pay"),
          table.isGm && money("give_credits"),
        ],
        button("Print", () => printAlone(this.body, table.nameOf(id))),
      ),
    );
  }

  /** Its name rolls it, and its figure explains it.
   * @param {Table} table @param {Stat} stat @param {Action[]} actions */
  #stat(table, stat, actions) {
    const { name, value, terms } = stat;
    const action = actions.find((each) => each.label === name && !each.command.power);
    const roll = action && (() => openAction(this, table, action));
    const explain = () => openTerms(this, stat);
    return [
      roll
        ? h("button", { onclick: roll, "aria-label": `Roll ${name}` }, name)
        : h("span", {}, name),
      terms.length
        ? h("button.figure", { onclick: explain, "aria-label": `${name} ${value}` }, ` ${value}`)
        : h("b.figure", {}, ` ${value}`),
    ];
  }
}

/** @param {string} name @param {string | undefined} note @param {string} [lasts] */
function mark(name, note, lasts) {
  return h(
    "div.grow",
    {},
    h("b", {}, name),
    lasts && h("span.lasts", {}, ` ${lasts}`),
    note && h("p.note", {}, prose(note)),
  );
}
