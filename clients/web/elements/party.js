/** @import { Table } from "../connection/table.js" */
/** @import { Character, Scene, State } from "../connection/wire.js" */
import { openNewCharacter } from "../dialogs/character.js";
import { openCommand } from "../dialogs/command.js";
import { openImportFile } from "../dialogs/import.js";
import { openPaste } from "../dialogs/paste.js";
import { gauge, sigil } from "../drawing/character.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { label } from "../drawing/words.js";
import { TableElement } from "./element.js";

/** Everyone at a glance, by scene and in turn order. It fires `holotable-select` with an id. */
export class PartyElement extends TableElement {
  constructor() {
    super("party");
  }

  /** @param {Table} table */
  draw(table) {
    const state = table.shown;
    if (!state || !table.game) return;
    const running = table.isGm && table.canAct;
    const add = () => openNewCharacter(this, table);
    const nobody = Object.values(state.characters).every((each) => each.retired);
    patch(
      this.body,
      nobody
        ? h("p.note.nobody", {}, "Nobody is here yet. Characters appear as the GM adds them.")
        : Object.entries(state.scenes).map(([id, scene]) => this.#scene(table, state, id, scene)),
      running && button("Add character", add, { look: "dashed", icon: "plus" }),
      running &&
        table.game.stat_block_example &&
        button("Paste a stat block", () => openPaste(this, table), { look: "quiet" }),
      running &&
        table.game.imports_from.length > 0 &&
        button("Import from Foundry", () => openImportFile(this, table), { look: "quiet" }),
    );
  }

  /** @param {Table} table @param {State} state @param {string} id @param {Scene} scene */
  #scene(table, state, id, { name, combat, acting }) {
    const present = Object.entries(state.characters).filter(
      ([, c]) => c.scene === id && !c.retired,
    );
    const order = combat?.order ?? [];
    const fighting = present.filter(([key]) => order.includes(key));
    fighting.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
    const others = present.filter(([key]) => !order.includes(key));
    others.sort(([, a], [, b]) => Number(a.npc) - Number(b.npc));
    const row = (/** @type {[string, Character]} */ [key, character]) =>
      h("li", { "data-key": key }, this.#member(table, key, character, acting === key));
    return h(
      "section.scene",
      { "data-key": id },
      h(
        "header",
        {},
        h("h2.eyebrow.brief", {}, name),
        combat && h("span.tag.warm", {}, `Round ${combat.round}`),
      ),
      table.isGm &&
        table.canAct &&
        present.length > 0 &&
        this.#controls(table, id, Boolean(combat)),
      fighting.length > 0 && h("ol.order", { "aria-label": "Turn order" }, fighting.map(row)),
      combat && others.length > 0 && h("h3.eyebrow", {}, "Out of the fight"),
      others.length > 0 && h("ul", {}, others.map(row)),
      !present.length && h("p.note", {}, "Nobody is in this scene."),
    );
  }

  /** @param {Table} table @param {string} scene @param {boolean} fighting */
  #controls(table, scene, fighting) {
    const send = (/** @type {string} */ type) => () => table.send({ type, scene });
    const present = Object.entries(table.state?.characters ?? {})
      .filter(([, each]) => each.scene === scene && !each.retired)
      .map(([id, { name }]) => [id, name]);
    function start(/** @type {Element} */ from) {
      const lead = "Pick the fighters in turn order, or pick nobody and the whole scene joins.";
      const asks = [{ field: "order", choices: Object.fromEntries(present) }];
      openCommand(from, table, { type: "start_combat", scene }, { lead, asks, rolls: true });
    }
    const rest = (/** @type {Element} */ from) =>
      openCommand(from, table, { type: "pass_time", scene, characters: null }, { rolls: true });
    const buttons = fighting
      ? [
          button("Next turn", send("next_turn"), { look: "primary", icon: "forward" }),
          button("Round", send("next_round"), { name: "Next round" }),
          button("End", send("end_combat"), { name: "End combat" }),
        ]
      : [button("Start combat", start), button("Pass time", rest, { icon: "clock" })];
    return h("div.controls", { "data-refusals": true }, buttons);
  }

  /** @param {Table} table @param {string} id @param {Character} character @param {boolean} acting */
  #member(table, id, { name, npc, hidden, pools, conditions, effects }, acting) {
    const onclick = () => this.fire("holotable-select", id);
    const bars = Object.entries(pools).filter(([, pool]) => pool.max);
    const counts = Object.entries(pools).filter(([, pool]) => !pool.max && pool.value);
    const marks = [
      conditions.map((each) => h("span.tag.bad", {}, label(each))),
      effects.map((each) => h("span.tag.cool", {}, each.name)),
    ].flat();
    const standing = hidden ? "Hidden" : npc ? "NPC" : table.own.includes(id) && "You";
    return h(
      "button.member",
      {
        onclick,
        "aria-pressed": id === this.character,
        "data-acting": acting,
        "data-hidden": hidden,
      },
      sigil(id, name),
      h(
        "span.about",
        {},
        h(
          "span.name",
          {},
          h("b.brief", {}, name),
          acting ? h("span.turn", {}, " Acting") : standing && h("span.note", {}, ` ${standing}`),
        ),
        bars.map(([key, pool]) =>
          h(
            "span.bar",
            {},
            h("span.note", {}, label(key)),
            gauge(pool),
            h("span.figure", {}, ` ${pool.value}/${pool.max}`),
          ),
        ),
        counts.length > 0 &&
          h(
            "span.note",
            {},
            counts.map(([key, { value }]) => `${label(key)} ${value}`).join(" · "),
          ),
        marks.length > 0 && h("span.marks", {}, marks),
      ),
    );
  }
}
