// Bringing characters into play, from a form, a stat block, the library or one another.

/** @import { Table } from "../connection/table.js" */
/** @import { Command, Fields } from "../connection/wire.js" */
import { Refusal } from "../connection/socket.js";
import { h } from "../drawing/dom.js";
import { slug } from "../drawing/words.js";
import { fieldsOf } from "../forms/fields.js";
import { checkbox } from "../forms/inputs.js";
import { commandSchema } from "../forms/schema.js";
import { settingOf } from "./command.js";

/**
 * The fields for where and how newcomers arrive.
 * @param {Table} table @param {{npc?: boolean, hidden?: boolean, scene?: string}} start
 */
export function arrivalFields(table, start) {
  const setting = settingOf(table);
  const scenes = Object.values(table.state?.scenes ?? {});
  const asks = [...(scenes.length > 1 ? ["scene"] : []), "npc", "hidden"].map((field) => ({ field }));
  const kind = fieldsOf(setting, commandSchema(setting.game, "add_character"), start, asks);
  const fighting = scenes.some((scene) => scene.combat);
  const joining = checkbox({ title: "Join the fight", shape: {}, value: true, required: false });
  return {
    node: h("div.stack", {}, kind.node, fighting && joining.node),
    read: kind.read,
    /** @param {Element} owner @param {string[]} ids of those who have just been added */
    async welcome(owner, ids) {
      if (fighting && joining.read()) await joinFight(table, ids);
      select(owner, ids[0]);
    },
  };
}

/** @param {Element} owner @param {string | undefined} detail a character's id */
export function select(owner, detail) {
  owner.dispatchEvent(
    new CustomEvent("holotable-select", { detail, bubbles: true, composed: true }),
  );
}

/**
 * Several are numbered, and so is one who has a namesake. The numbers go on from the last.
 * @param {Table} table @param {Fields} fields of `add_character`, without the id
 * @returns {Promise<string[]>} their ids
 */
export async function addCharacters(table, { copies, ...fields }) {
  const last = lastNumber(table, fields.name);
  const numbering = (copies > 1 || last > 0) && { copies: copies ?? 1, first_number: last + 1 };
  const { events } = await sendUnderFreeId(table, fields.name, (character) => ({
    type: "add_character",
    character,
    ...fields,
    ...numbering,
  }));
  return events.filter(({ type }) => type === "character_added").map((each) => each.character);
}

/**
 * Send a command that makes something, under an id made from its name. Ids are never reused.
 * @param {Table} table @param {string} name @param {(id: string) => Command} command
 */
export async function sendUnderFreeId(table, name, command) {
  const stem = [...slug(name ?? "")].slice(0, 60).join("") || "unnamed";
  try {
    return await table.send(command(stem));
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "id_taken")) throw error;
    return table.send(command(`${stem}-${table.seq + 1}`));
  }
}

/** A plain Trooper who is in play counts as Trooper 1. @param {Table} table @param {string} wanted */
function lastNumber(table, wanted = "") {
  const numbers = Object.values(table.state?.characters ?? {}).map(({ name, retired }) => {
    if (name.toLowerCase() === wanted.toLowerCase()) return retired ? 0 : 1;
    const [, stem, number] = name.match(/^(.*) (\d{1,5})$/) ?? [];
    return stem?.toLowerCase() === wanted.toLowerCase() ? Number(number) : 0;
  });
  return Math.max(0, ...numbers);
}

/** @param {Table} table @param {string[]} ids */
async function joinFight(table, ids) {
  for (const character of ids) {
    const scene = table.state?.characters[character]?.scene ?? "";
    const combat = table.state?.scenes[scene]?.combat;
    if (combat && !combat.order.includes(character)) {
      await table.send({ type: "join_combat", character });
    }
  }
}
