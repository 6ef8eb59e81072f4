/** @import { Table } from "../connection/table.js" */
/** @import { Character, Effect, Pool, Stat } from "../connection/wire.js" */
import { openAdjust } from "../dialogs/adjust.js";
import { openEditCharacter } from "../dialogs/character.js";
import { openCommand } from "../dialogs/command.js";
import { openLedger, openTerms } from "../dialogs/ledger.js";
import { openCharacterMenu } from "../dialogs/menus.js";
import { openInvite } from "../dialogs/seats.js";
import { openReveal } from "../dialogs/squad.js";
import { gauge, sigil } from "../drawing/character.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { grouped, label, prose } from "../drawing/words.js";
import { TableElement } from "./element.js";

/** One character's pools, conditions, effects, cooldowns and numbers. */
export class SheetElement extends TableElement {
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
      conditions.map((name) =>
        h("li.mark.bad", { "data-key": name }, mark(label(name), meanings.get(name))),
      ),
      effects.map((effect) => this.#effect(table, effect)),
      cooldowns.map(({ name, note }) =>
        h("li.mark.spent", { "data-key": name }, mark(name, note, "spent")),
      ),
    ].flat();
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
      menu && menu.stats.length > 0 && this.#numbers(menu.stats, table.controls(id)),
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
    const { name, npc, hidden, retired, scene } = character;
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
    const tools = table.isGm &&
      table.canAct &&
      !retired && [
        hidden && button("Reveal", reveal, { icon: "eye", name: `Reveal ${name}` }),
        !npc && !players && button("Invite a player", () => openInvite(this, table, [id])),
        button("Adjust", () => openAdjust(this, table, id, character), { icon: "sliders" }),
        button("Edit", () => openEditCharacter(this, table, id), { icon: "edit" }),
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
          retired ? "Retired" : `${kind} · ${place?.name} `,
          place?.acting === id && h("span.tag.warm", {}, "Acting now"),
        ),
      ),
      button("History", () => table.search.find({ character: id }), {
        look: "quiet",
        icon: "log",
        name: `History of ${name}`,
      }),
      tools && h("div.row", {}, tools),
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

  /** @param {Table} table @param {Effect} effect */
  #effect(table, { id, name, power, note, lasts, holds, droppable }) {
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
      held ? "li.mark.warm" : "li.mark.cool",
      { "data-key": id, "data-refusals": true },
      mark(name, note, held ? `${held} held, ${lasts}` : lasts),
      mine && droppable && button("Drop", drop, { name: `Drop ${name}` }),
      mine && !droppable && table.isGm && button("End", end, { name: `End ${name}` }),
    );
  }

  /** @param {Stat[]} stats @param {boolean} folded so that the actions below stay in sight */
  #numbers(stats, folded) {
    const item = (/** @type {Stat} */ stat) =>
      h(
        stat.terms.length ? "button.stat" : "span.stat",
        { onclick: stat.terms.length ? () => openTerms(this, stat) : null },
        h("span", {}, stat.name),
        h("b", {}, ` ${stat.value}`),
      );
    const groups = grouped(stats).map(([name, members]) =>
      h("div.stat-group", {}, h("h3.eyebrow", {}, name), h("div.stats", {}, members.map(item))),
    );
    const gist = stats.map(({ name, value }) => `${name} ${value}`);
    return h(
      "details.numbers",
      { open: !folded, "data-key": folded },
      h("summary", {}, "Numbers", h("span.gist", {}, gist.join(" · "))),
      groups,
    );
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
