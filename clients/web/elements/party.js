/** @import { Table } from "../connection/table.js" */
/** @import { Character, Scene, State } from "../connection/wire.js" */
import { openNewCharacter } from "../dialogs/character.js";
import { openCommand, settingOf } from "../dialogs/command.js";
import { openImportFile } from "../dialogs/import.js";
import { openLibrary } from "../dialogs/library.js";
import { openPaste } from "../dialogs/paste.js";
import { openProposeCharacter } from "../dialogs/propose.js";
import { openRequest } from "../dialogs/request.js";
import { openSquad } from "../dialogs/squad.js";
import { gauge, sigil } from "../drawing/character.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { isOut, knownConditions, markedName, squadOf, stillToAct } from "../drawing/standing.js";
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
        ? h(
            "p.note.nobody",
            {},
            "Nobody is here yet. Characters appear as the GM adds or approves them.",
          )
        : Object.entries(state.scenes).map(([id, scene]) => this.#scene(table, state, id, scene)),
      running &&
        !nobody &&
        button("Several at once", () => openSquad(this, table), { look: "quiet" }),
      running && button("Add character", add, { look: "dashed", icon: "plus" }),
      table.role === "player" &&
        table.canAct &&
        button("Make a character", () => openProposeCharacter(this, table), {
          look: "quiet",
          icon: "plus",
        }),
      running && button("NPC library", () => openLibrary(this, table), { look: "quiet" }),
      running &&
        table.game.stat_block_example &&
        button("Paste a stat block", () => openPaste(this, table), { look: "quiet" }),
      running &&
        table.game.imports_from.length > 0 &&
        button("Import from Foundry", () => openImportFile(this, table), { look: "quiet" }),
    );
  }

  /** @param {Table} table @param {State} state @param {string} id @param {Scene} scene */
  #scene(table, state, id, scene) {
    const { name, combat } = scene;
    const present = Object.entries(state.characters).filter(
      ([, c]) => c.scene === id && !c.retired,
    );
    const order = combat?.order ?? [];
    const fighting = present.filter(([key]) => order.includes(key));
    fighting.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
    const others = present.filter(([key]) => !order.includes(key));
    others.sort(([, a], [, b]) => Number(a.npc) - Number(b.npc));
    const row = (/** @type {[string, Character]} */ [key, character]) =>
      h("li", { "data-key": key }, this.#member(table, key, character, scene));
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
        (combat
          ? this.#fightControls(table, state, id, scene)
          : this.#peaceControls(table, id, present)),
      fighting.length > 0 && h("ol.order", { "aria-label": "Turn order" }, fighting.map(row)),
      combat && others.length > 0 && h("h3.eyebrow", {}, "Out of the fight"),
      others.length > 0 && h("ul", {}, others.map(row)),
      !present.length && h("p.note", {}, "Nobody is in this scene."),
    );
  }

  /** @param {Table} table @param {string} scene @param {[string, Character][]} present */
  #peaceControls(table, scene, present) {
    const { game } = settingOf(table);
    const standing = present.filter(([, each]) => !isOut(game, each));
    const choices = Object.fromEntries(standing.map(([id, each]) => [id, markedName(game, each)]));
    function start(/** @type {Element} */ from) {
      const lead = "Pick the fighters in turn order, or pick nobody and the whole scene joins.";
      const asks = [{ field: "order", choices }];
      openCommand(from, table, { type: "start_combat", scene }, { lead, asks, rolls: true });
    }
    const rest = (/** @type {Element} */ from) =>
      openCommand(from, table, { type: "pass_time", scene, characters: null }, { rolls: true });
    const buttons = [
      button("Start combat", start),
      button("Pass time", rest, { icon: "clock" }),
      h("div.more", {}, askButton(table, scene)),
    ];
    return h("div.controls", { "data-refusals": true }, buttons);
  }

  /** @param {Table} table @param {State} state @param {string} id @param {Scene} scene */
  #fightControls(table, state, id, scene) {
    const send =
      (/** @type {string} */ type, fields = {}) =>
      () =>
        table.send({ type, scene: id, ...fields });
    const turn = scene.combat?.turn ?? "";
    const waiting = stillToAct(settingOf(table).game, state, scene);
    const apart = waiting.findIndex((each) => squadOf(each) !== squadOf(turn));
    const past = apart < 0 ? waiting : waiting.slice(0, apart);
    const initiative = (/** @type {Element} */ from) =>
      openCommand(from, table, { type: "roll_initiative", scene: id }, { rolls: true });
    return h(
      "div.controls",
      { "data-refusals": true },
      button("Next turn", send("next_turn"), { look: "primary", icon: "forward" }),
      button("Round", send("next_round"), { name: "Next round" }),
      button("End", send("end_combat"), { name: "End combat" }),
      h(
        "div.more",
        {},
        askButton(table, id),
        button("New initiative", initiative, { look: "quiet" }),
        past.length > 0 && button("Squad is done", send("next_turn", { past }), { look: "quiet" }),
      ),
    );
  }

  /** @param {Table} table @param {string} id @param {Character} character @param {Scene} scene */
  #member(table, id, character, scene) {
    const { name, npc, hidden, pools, effects } = character;
    const out = isOut(settingOf(table).game, character);
    const acting = scene.acting === id && !out && !scene.delayed.includes(id);
    const round = scene.delayed.includes(id) ? "Delaying" : scene.acted.includes(id) && "Done";
    const onclick = () => this.fire("holotable-select", id);
    const bars = Object.entries(pools).filter(([, pool]) => pool.max);
    const counts = Object.entries(pools).filter(([, pool]) => !pool.max && pool.value);
    const conditions = knownConditions(character).map(label);
    const marks = [
      conditions.map((each) => h("span.tag.bad", {}, each)),
      effects
        .filter((each) => !conditions.includes(each.name))
        .map((each) => h("span.tag.cool", {}, each.name)),
    ].flat();
    const kind = hidden ? "Hidden" : npc ? "NPC" : table.own.includes(id) && "You";
    const standing = [kind, round].filter(Boolean).join(" · ");
    return h(
      "button.member",
      {
        onclick,
        "aria-pressed": id === this.character,
        "data-acting": acting,
        "data-hidden": hidden,
        "data-out": out,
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

/** @param {Table} table @param {string} scene */
function askButton(table, scene) {
  const open = (/** @type {Element} */ from) => openRequest(from, table, scene);
  return table.game?.request_form && button("Ask for a roll", open, { look: "quiet" });
}
