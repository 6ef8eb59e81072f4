/** @import { Table } from "../connection/table.js" */
/** @import { Action } from "../connection/wire.js" */
import { openAction } from "../dialogs/command.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { oddsInBrief } from "../drawing/roll.js";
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
      return grouped(open ?? []).map(([group, actions]) => this.#panel(table, id, group, actions));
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

  /**
   * Offers on an older entry than her latest are folded away, so that none is taken by mistake.
   * @param {Table} table @param {string} id @param {string} group @param {Action[]} actions
   */
  #panel(table, id, group, actions) {
    const latest = table.state?.characters[id]?.offers.at(-1)?.entry ?? 0;
    const older = actions.every(({ command }) => command.entry < latest);
    const title = `${table.nameOf(id)} · ${group}`;
    return h(
      older ? "details.prompt" : "section.prompt",
      { "data-key": `${id} ${group}`, "data-refusals": true },
      older ? h("summary.eyebrow", {}, title) : h("h2.eyebrow.brief", {}, title),
      h(
        "div.row",
        {},
        actions.map((action) => this.#offer(table, action)),
      ),
    );
  }

  /** @param {Table} table @param {Action} action */
  #offer(table, action) {
    const asks = action.asks.length > 0 || table.state?.options.entered_dice;
    const offer = button(action.label, () =>
      asks ? openAction(this, table, action) : table.send(action.command),
    );
    if (action.odds) offer.append(h("span.note", {}, " ", oddsInBrief(action.odds)));
    return offer;
  }
}
