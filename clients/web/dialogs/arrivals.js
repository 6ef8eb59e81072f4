// Bringing characters into play, from a form, a stat block, the library or one another.

/** @import { Table } from "../connection/table.js" */
/** @import { Command, Fields } from "../connection/wire.js" */
import { Refusal } from "../connection/socket.js";
import { h } from "../drawing/dom.js";
import { slug } from "../drawing/words.js";
import { fieldsOf } from "../forms/fields.js";
import { checkbox } from "../forms/inputs.js";
import { commandSchema, startingValues } from "../forms/schema.js";
import { settingOf } from "./command.js";

/**
 * The fields for where and how newcomers arrive.
 * @param {Table} table @param {{npc?: boolean, hidden?: boolean, scene?: string}} start
 */
export function arrivalFields(table, start, { joins = true } = {}) {
  const setting = settingOf(table);
  const scenes = Object.values(table.state?.scenes ?? {});
  const asks = [...(scenes.length > 1 ? ["scene"] : []), "npc", "hidden"].map((field) => ({
    field,
  }));
  const values = { scene: table.threads.here, ...start };
  const kind = fieldsOf(setting, commandSchema(setting.game, "add_character"), values, asks);
  const fighting = scenes.some((scene) => scene.combat);
  const joining = checkbox({ title: "Join the fight", shape: {}, value: joins, required: false });
  /** After a refusal, a second try carries on from where the first one stopped.
   * @type {Map<string, string[]>} */
  const added = new Map();
  return {
    node: h("div.stack", {}, kind.node, fighting && joining.node),
    /** @param {Element} owner @param {Fields[]} newcomers each with `name`, `sheet` and `copies` */
    async bring(owner, newcomers) {
      for (const [place, each] of newcomers.entries()) {
        const key = `${place} ${each.name}`;
        if (added.has(key)) continue;
        added.set(key, await addCharacters(table, { ...each, ...(await kind.read()) }));
      }
      const ids = [...added.values()].flat();
      if (fighting && joining.read()) await joinFight(table, ids);
      const selected = { detail: ids[0], bubbles: true, composed: true };
      owner.dispatchEvent(new CustomEvent("holotable-select", selected));
    },
  };
}

/**
 * In the form for a new character, several copies are NPCs, and an NPC starts with no points.
 * What the GM has entered, or what `draft` gave, is left alone.
 * @param {Element} form @param {Table} table @param {{npc?: boolean, sheet?: object}} draft
 */
export function suggestForNpcs(form, table, draft) {
  const box = (/** @type {string} */ field) =>
    /** @type {HTMLInputElement} */ (form.querySelector(`[data-field="${field}"] input`));
  const [copies, npc, hidden] = [box("copies"), box("npc"), box("hidden")];
  const points = startingValues(settingOf(table).game).filter(
    (field) => !(field in (draft.sheet ?? {})),
  );
  /** @type {Set<unknown>} */
  const entered = new Set(draft.npc === undefined ? [] : [npc]);
  function follow() {
    if (!entered.has(npc)) npc.checked = Number(copies.value) > 1 || hidden.checked;
    form.toggleAttribute("data-npc", npc.checked || hidden.checked);
    for (const input of points.map(box)) {
      if (!entered.has(input))
        input.value = npc.checked || hidden.checked ? "0" : input.defaultValue;
    }
  }
  form.addEventListener("input", ({ target }) => {
    entered.add(target);
    follow();
  });
  follow();
}

/**
 * Several are numbered, and so is one who has a namesake. The numbers go on from the last.
 * @param {Table} table @param {Fields} fields of `add_character`, without the id
 * @returns {Promise<string[]>} their ids
 */
async function addCharacters(table, { copies, ...fields }) {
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
  const stem = idFor(name);
  try {
    return await table.send(command(stem));
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "id_taken")) throw error;
    return table.send(command(`${stem}-${table.seq + 1}`));
  }
}

/** @param {string} name */
export function idFor(name) {
  return [...slug(name ?? "")].slice(0, 60).join("") || "unnamed";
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
