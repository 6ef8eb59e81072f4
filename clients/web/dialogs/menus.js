// The GM's menus. Any command that no part of the page has a place for appears in one of them,
// so a game's own commands need no code here.

/** @import { Table } from "../connection/table.js" */
/** @import { Command, State } from "../connection/wire.js" */
/** @import { Item } from "./dialog.js" */
import { grouped, label } from "../drawing/words.js";
import { fieldsOf } from "../forms/fields.js";
import { commandSchema, summary } from "../forms/schema.js";
import { usesMap } from "../map/geometry.js";
import { openCommand, settingOf } from "./command.js";
import { openForm, openMenu } from "./dialog.js";
import { openLoadPack } from "./load-pack.js";
import { castingItems } from "./npcs.js";
import { powersItem } from "./powers.js";
import { openRequest } from "./request.js";
import { openNewScene } from "./scenes.js";
import { appliesTo, openReveal } from "./squad.js";
import { tableSettings } from "./table-settings.js";

const PLACED = `invite_to_scene fight_on
  set_npc save_npcs remove_npc add_link rename_table archive_table unarchive_table
  add_character edit_character adjust drop end_effect narrate roll_dice invite reissue
  assign revoke reveal contest dismiss amend show_preview withdraw_preview update_packs whisper
  answer_request close_request save_powers remove_powers restore_powers
  propose_character propose_edit withdraw_character approve_character decline_character
  describe_character write_notes take_up put_down pay
  draw_scenery change_scenery erase_scenery place place_squad unplace`.split(/\s+/);

const GROUPS = {
  Combat:
    "start_combat next_turn next_round roll_initiative delay_turn end_combat join_combat move_in_combat leave_combat",
  "Scenes and time": "open_scene move_characters close_scene pass_time",
  Rolls: "request_roll",
  Sessions: "start_session end_session reveal_seed",
  "House rules": "set_options load_pack",
  Character: "add_effect reveal_character retire_character",
};

/** @type {Record<string, string>} */
const NAMES = { request_roll: "Ask for a roll" };

/** These fields are for players, so the GM is not asked. @type {Record<string, object>} */
const AS_GM = { next_turn: { turn_of: null, skip: false }, end_combat: { agreeing: [] } };

const ROLLING = ["start_combat", "next_turn", "next_round", "roll_initiative", "pass_time"];

/** @type {Item} */
const MAP = {
  group: "Scenes and time",
  label: "Open the map",
  note: "Put characters on a grid, and the rules work out the distances.",
  open: (from) => from.dispatchEvent(new Event("holotable-open-map")),
};

/** @param {Element} from @param {Table} table */
export function openTableMenu(from, table) {
  const types = unplaced(table).filter((type) => !isAboutOne(table, type));
  const items = types.map((type) => item(table, { type }));
  const map = usesMap(table.state) ? [] : [MAP];
  const settings = tableSettings(/** @type {State} */ (table.state), {
    rename: (name) => table.send({ type: "rename_table", name }),
    archive: () => table.send({ type: "archive_table" }),
  });
  openMenu(
    from,
    "Run the table",
    grouped([...items, ...map, ...settings, ...powersItem(table), ...packsToAdd(table)]),
  );
}

/** The game's optional packs that the table lacks. @param {Table} table @returns {Item[]} */
function packsToAdd(table) {
  return settingOf(table)
    .game.optional_packs.filter(({ name }) => !table.state?.packs.includes(name))
    .map(({ id, name, summary }) => ({
      group: "House rules",
      label: `Add ${name}`,
      note: summary,
      open(from) {
        const heading = { title: `Add ${name}`, lead: summary, verb: "Add to the table" };
        openForm(from, heading, [], () => table.send({ type: "load_pack", text: id }));
      },
    }));
}

/** @param {Element} from @param {Table} table @param {string} id */
export function openCharacterMenu(from, table, id) {
  const { state } = table;
  const character = state?.characters[id];
  if (!character) return;
  const types = unplaced(table).filter(
    (type) => isAboutOne(table, type) && appliesTo(type, state, id),
  );
  const items = types.map((type) => item(table, { type, character: id }));
  openMenu(from, character.name, grouped([...castingItems(table, id, character), ...items]));
}

/** @param {Table} table */
function unplaced(table) {
  return Object.keys(settingOf(table).game.commands).filter((type) => !PLACED.includes(type));
}

/** @param {Table} table @param {string} type */
function isAboutOne(table, type) {
  return commandSchema(settingOf(table).game, type).required?.includes("character");
}

/** @param {Table} table @param {Command} command @returns {Item} */
function item(table, command) {
  const { game } = settingOf(table);
  const { type, character } = command;
  const core = Object.entries(GROUPS).find(([, types]) => types.split(" ").includes(type));
  const name = NAMES[type] ?? label(type);
  const title = character ? `${name}: ${table.nameOf(character)}` : name;
  return {
    group: core?.[0] ?? game.title,
    label: name,
    note: summary(commandSchema(game, type)),
    open(from) {
      if (type === "open_scene") openNewScene(from, table);
      else if (type === "reveal_character") openReveal(from, table, [character]);
      else if (type === "request_roll") openRequest(from, table);
      else if (type === "load_pack") openLoadPack(from, table);
      else if (type === "set_options") openOptions(from, table);
      else {
        const settled = { ...command, ...AS_GM[type] };
        const fields = Object.keys(commandSchema(game, type).properties);
        const asks = fields.flatMap((field) => (field in settled ? [] : { field }));
        const start = !character && fields.includes("scene") && { scene: table.threads.here };
        const rolls = !core || ROLLING.includes(type);
        openCommand(from, table, { ...start, ...settled }, { title, asks, rolls });
      }
    },
  };
}

/** @param {Element} from @param {Table} table */
function openOptions(from, table) {
  const setting = settingOf(table);
  const fields = fieldsOf(setting, setting.game.options, table.state?.options);
  const untouched = fields.read();
  const lead = `Earlier entries keep their results. Packs: ${table.state?.packs.join(", ") || "none"}.`;
  openForm(from, { title: "Options", lead, verb: "Save", wide: true }, fields.node, async () => {
    const old = await untouched;
    const edited = Object.entries(await fields.read()).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(old[key]),
    );
    if (edited.length)
      await table.send({ type: "set_options", options: Object.fromEntries(edited) });
  });
}
