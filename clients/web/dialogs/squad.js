// What the GM does to several characters at once.

/** @import { Table } from "../connection/table.js" */
/** @import { Character, State } from "../connection/wire.js" */
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { label } from "../drawing/words.js";
import { fieldsOf } from "../forms/fields.js";
import { commandSchema } from "../forms/schema.js";
import { openAdjust } from "./adjust.js";
import { openCommand, settingOf } from "./command.js";
import { openDialog, ownerOf } from "./dialog.js";

/** @type {Record<string, string>} */
const TITLES = {
  reveal_character: "Reveal",
  retire_character: "Retire",
  move_characters: "Move to a scene",
};

/** Pick some characters, and then what to do with them. @param {Element} from @param {Table} table */
export function openSquad(from, table) {
  const [owner, setting] = [ownerOf(from), settingOf(table)];
  const schema = commandSchema(setting.game, "move_characters");
  const who = fieldsOf(setting, schema, {}, [{ field: "characters" }]);
  const choices = h("div.row");
  const types = Object.entries(setting.game.commands)
    .filter(([type, { gm_only }]) => gm_only && commandSchema(setting.game, type).properties.others)
    .map(([type]) => type)
    .reverse(); // the game's own first, and retiring last

  async function offer() {
    /** @type {string[]} */
    const ids = (await who.read()).characters;
    const { state } = table;
    const possible = ["move_characters", ...types].filter(
      (type) => state && ids.length && ids.every((id) => appliesTo(type, state, id)),
    );
    const choice = (/** @type {string} */ type) =>
      button(TITLES[type] ?? label(type), () => {
        dialog.close();
        openFor(owner, table, type, ids);
      });
    patch(choices, possible.map(choice), !ids.length && h("p.note", {}, "Pick someone first."));
  }
  const body = h("div.dialog-body", { oninput: offer }, who.node, choices);
  const dialog = openDialog(owner, { title: "Several at once" }, body);
  offer();
}

/**
 * Ask before revealing hidden characters, and offer to reveal more with them.
 * @param {Element} from @param {Table} table @param {string[]} ids
 */
export function openReveal(from, table, ids) {
  const [character, ...others] = ids;
  const hidden = Object.entries(table.state?.characters ?? {})
    .filter(([id, each]) => each.hidden && !each.retired && id !== character)
    .map(([id, { name }]) => [id, name]);
  const more = hidden.length > 0 && !others.length;
  const asks = more ? [{ field: "others", choices: Object.fromEntries(hidden) }] : [];
  const title = `Reveal ${namesOf(table, ids)}?`;
  const lead = "Every player will see who is there. This cannot be undone.";
  const command = { type: "reveal_character", character, others };
  openCommand(from, table, command, { title, lead, verb: "Reveal", asks });
}

/** Whether a GM's command can make sense for a character.
 * @param {string} type @param {State} state @param {string} id */
export function appliesTo(type, { characters, scenes }, id) {
  const fighting = scenes[characters[id]?.scene ?? ""]?.combat?.order.includes(id);
  /** @type {Record<string, boolean | undefined>} */
  const pointless = {
    reveal_character: !characters[id]?.hidden,
    join_combat: fighting || Object.values(scenes).every((scene) => !scene.combat),
    move_in_combat: !fighting,
    leave_combat: !fighting,
    delay_turn: Object.values(scenes).every((scene) => scene.combat?.turn !== id),
    move_characters: Object.keys(scenes).length < 2,
  };
  return !pointless[type];
}

/** @param {Element} from @param {Table} table @param {string} type @param {string[]} ids */
function openFor(from, table, type, ids) {
  const [character = "", ...others] = ids;
  const [names, verb] = [namesOf(table, ids), TITLES[type] ?? label(type)];
  if (type === "reveal_character") return openReveal(from, table, ids);
  if (type === "adjust") {
    const first = /** @type {Character} */ (table.state?.characters[character]);
    return openAdjust(from, table, character, { ...first, name: names }, others);
  }
  const command = type === "move_characters" ? { characters: ids } : { character, others };
  return openCommand(from, table, { type, ...command }, { title: `${verb}: ${names}`, verb });
}

/** @param {Table} table @param {string[]} ids */
function namesOf(table, ids) {
  const names = ids.map((id) => table.nameOf(id));
  return names.length > 3 ? `${names.length} characters` : new Intl.ListFormat("en").format(names);
}
