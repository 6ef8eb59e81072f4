/** @import { Table } from "../connection/table.js" */
import { Refusal } from "../connection/socket.js";
import { h } from "../drawing/dom.js";
import { slug } from "../drawing/words.js";
import { fieldsOf, sheetFields } from "../forms/fields.js";
import { commandSchema, resolve } from "../forms/schema.js";
import { settingOf } from "./command.js";
import { openForm, ownerOf } from "./dialog.js";

/**
 * The form for a new character. `draft` fills it in, as from an imported actor.
 * @param {Element} from @param {Table} table
 * @param {{name?: string, npc?: boolean, sheet?: object}} draft
 */
export function openNewCharacter(from, table, draft = {}) {
  const [owner, setting] = [ownerOf(from), settingOf(table)];
  const schema = commandSchema(setting.game, "add_character");
  const scenes = Object.keys(table.state?.scenes ?? {}).length > 1 ? ["scene"] : [];
  const asks = ["name", ...scenes, "copies", "npc", "hidden"].map((field) => ({ field }));
  const who = fieldsOf(setting, schema, draft, asks);
  const sheet = sheetFields(setting, draft.sheet);
  const heading = {
    title: "Add a character",
    lead: "Only a name is needed. An NPC's sheet is yours alone, and a hidden one is unknown to the players.",
    verb: "Add character",
    wide: true,
  };
  openForm(owner, heading, [who.node, h("h3.eyebrow", {}, "Sheet"), sheet.node], async () => {
    const command = { type: "add_character", ...(await who.read()), sheet: await sheet.read() };
    const id = await sendUnderFreeId(table, command.name, (character) => ({
      ...command,
      character,
    }));
    const detail = command.copies ? `${id}-1` : id;
    owner.dispatchEvent(
      new CustomEvent("holotable-select", { detail, bubbles: true, composed: true }),
    );
  });
}

/** @param {Element} from @param {Table} table @param {string} id */
export function openEditCharacter(from, table, id) {
  const setting = settingOf(table);
  const { name, sheet: before } = table.state?.characters[id] ?? {};
  const schema = commandSchema(setting.game, "edit_character");
  const who = fieldsOf(setting, schema, { name }, [{ field: "name", required: true }]);
  const sheet = sheetFields(setting, before ?? {});
  const untouched = sheet.read();
  const heading = { title: `Edit ${name}`, verb: "Save", wide: true };
  openForm(from, heading, [who.node, h("h3.eyebrow", {}, "Sheet"), sheet.node], async () => {
    // Sending only what was edited keeps whatever play has changed while the form was open.
    const [old, now] = [await untouched, await sheet.read()];
    const edited = Object.entries(now)
      .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(old[key]))
      .map(([key, value]) => [key, value === undefined ? defaultOf(table, key) : value]);
    const changes = { ...(await who.read()), sheet: Object.fromEntries(edited) };
    return table.send({ type: "edit_character", character: id, ...changes });
  });
}

/**
 * Send a command that makes something, under an id made from its name. Ids are never reused.
 * @param {Table} table @param {string} name
 * @param {(id: string) => import("../connection/wire.js").Command} command
 */
export async function sendUnderFreeId(table, name, command) {
  const stem = [...slug(name ?? "")].slice(0, 60).join("") || "unnamed";
  try {
    await table.send(command(stem));
    return stem;
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "id_taken")) throw error;
    const numbered = `${stem}-${table.seq + 1}`;
    await table.send(command(numbered));
    return numbered;
  }
}

/** @param {Table} table @param {string} field */
function defaultOf(table, field) {
  const { game } = settingOf(table);
  return resolve(game, game.sheet).properties?.[field]?.default;
}
