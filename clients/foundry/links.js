// Which actor is which character. An unlinked token has an actor of its own, so it can be one too.

/** @import { Table } from "../web/holotable.js" */
import { isOd6s, woundTable } from "./od6s.js";
import { links, setLinks } from "./settings.js";

/** @param {Table} table @param {Actor.Implementation | null | undefined} actor */
export function characterOf(table, actor) {
  return standing(table).find((link) => link.actor === actor?.uuid)?.character;
}

/** True even if her character has since been retired. @param {Table} table @param {Actor.Implementation} actor */
export function isLinked(table, { uuid }) {
  return ours(table).some((link) => link.actor === uuid);
}

/** Each linked actor that still exists, with its character's id. @param {Table} table */
export function linkedActors(table) {
  return ours(table).flatMap(({ actor: uuid, character }) => {
    const actor = find(uuid);
    return actor ? [{ actor, character }] : [];
  });
}

/**
 * A character has one actor, so that no two sheets can pull her different ways.
 * @param {Table} table @param {Actor.Implementation} actor @param {string | null} character
 */
export function link(table, { uuid }, character) {
  const id = table.address.table;
  const clashes = (/** @type {import("./foundry.js").Link} */ each) =>
    each.table === id && (each.actor === uuid || each.character === character);
  const kept = links().filter((each) => !clashes(each) && find(each.actor));
  return setLinks(character ? [...kept, { table: id, actor: uuid, character }] : kept);
}

/**
 * An actor as Export Data would write it, and the world's wound table, which no export holds.
 * @param {Actor.Implementation} actor
 */
export function exported(actor) {
  const [data, name] = [actor.toObject(), actor.token?.name ?? actor.name];
  const flags = { ...data.flags, holotable: { wound_table: isOd6s() ? woundTable(actor) : null } };
  return { ...data, name, flags, _stats: { systemId: game.system.id } };
}

/** @param {Table} table */
function ours(table) {
  return links().filter((each) => each.table === table.address.table);
}

/** An undo may take a character away, and another may bring her back. @param {Table} table */
function standing(table) {
  return ours(table).filter((each) => table.state?.characters[each.character]?.retired === false);
}

/** @param {string} uuid Actor.…, or Scene.….Token.….Actor.… */
function find(uuid) {
  const [kind, id = "", , token = ""] = uuid.split(".");
  return kind === "Actor" ? game.actors.get(id) : game.scenes.get(id)?.tokens.get(token)?.actor;
}
