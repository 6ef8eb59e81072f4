/** @import { Table } from "../connection/table.js" */
/** @import { Action } from "../connection/wire.js" */
import { openAction } from "../dialogs/command.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { grouped } from "../drawing/words.js";
import { TableElement } from "./element.js";
import { requestPanels } from "./requests.js";

/** Each costs a query for every entry, and a GM may have hundreds of NPCs. */
const MOST_WATCHED = 8;

/** What the rules offer next to this seat's characters, and to a GM's chosen `character`. */
export class PromptsElement extends TableElement {
  constructor() {
    super("prompts");
  }

  /** @param {Table} table */
  draw(table) {
    const panels = (table.canAct && table.game ? this.#watched(table) : []).flatMap((id) => {
      const open = this.menuOf(table, id)?.actions.filter(
        (each) => each.prompt && !each.refusal && each.command.type !== "answer_request",
      );
      return grouped(open ?? []).map(([group, actions]) =>
        h(
          "section.prompt",
          { "data-key": `${id} ${group}`, "data-refusals": true },
          h("h2.eyebrow.brief", {}, `${table.nameOf(id)} · ${group}`),
          h(
            "div.row",
            {},
            actions.map((action) => this.#offer(table, action)),
          ),
        ),
      );
    });
    panels.unshift(...requestPanels(this, table));
    patch(this.body, h("div.prompts", { "aria-live": "polite" }, panels));
    this.toggleAttribute("waiting", panels.length > 0);
  }

  /** @param {Table} table */
  #watched(table) {
    const { characters = {}, scenes = {} } = table.state ?? {};
    const acting = Object.values(scenes).map((scene) => scene.combat?.turn);
    const npcs = Object.entries(characters)
      .filter(([id, each]) => each.npc && (each.offers.length || acting.includes(id)))
      .map(([id]) => id);
    const ids = new Set(table.isGm ? [this.character, ...table.own, ...npcs] : table.own);
    return [...ids].filter((id) => characters[id]?.retired === false).slice(0, MOST_WATCHED);
  }

  /** @param {Table} table @param {Action} action */
  #offer(table, action) {
    const asks = action.asks.length > 0 || table.state?.options.entered_dice;
    return button(action.label, () =>
      asks ? openAction(this, table, action) : table.send(action.command),
    );
  }
}
