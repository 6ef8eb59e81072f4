// The combat tracker drives the table's turns. Each pass moves the table up to where the tracker
// stands and never past it, so no change is ticked twice, however many tabs hear of it.

/** @import { Command, Scene } from "../web/connection/wire.js" */
/** @import { Table } from "../web/holotable.js" */
/** @import { Following } from "./foundry.js" */
import { previewImport, sendImport } from "../web/dialogs/import.js";
import { stillToAct } from "../web/drawing/standing.js";
import { characterOf, exported, isLinked, link } from "./links.js";
import { runsTheGame } from "./scribe.js";

/** @typedef {NonNullable<Scene["combat"]>} Fight */

/** Scenes whose tracker has been deleted, and whose combat has yet to end. @type {Set<string>} */
const abandoned = new Set();

/** @param {Table} table @param {Combat.Implementation} combat */
export function followed(table, combat) {
  const following = combat.getFlag("holotable", "following");
  const fight = following?.table === table.address.table && fightIn(table, following.scene);
  return following && fight ? { ...following, fight } : null;
}

/**
 * Where the tracker stands, in the table's terms. On the turn of a combatant who is no character,
 * that is still the turn of the last one who is.
 * @param {Table} table @param {Combat.Implementation} combat @param {number} lead
 */
export function positionOf(table, combat, lead) {
  const characters = combat.turns.map((combatant) => characterOf(table, combatant.actor));
  const order = [...new Set(characters)].filter((each) => each !== undefined);
  const reached = new Set(characters.slice(0, (combat.turn ?? 0) + 1).filter(Boolean));
  return { order, round: combat.round - lead, turn: Math.max(0, reached.size - 1) };
}

/** @param {Table} table @param {Combat.Implementation} combat */
export function abandon(table, combat) {
  const scene = followed(table, combat)?.scene;
  if (scene) abandoned.add(scene);
}

/** Every tab notes a deleted tracker, and must forget it once any tab has acted. @param {Table} table */
export function forgetEnded(table) {
  for (const scene of abandoned) if (!fightIn(table, scene)) abandoned.delete(scene);
}

/** @param {Table} table */
export async function followTrackers(table) {
  if (!runsTheGame(table)) return;
  forgetEnded(table);
  for (const scene of abandoned) await table.send({ type: "end_combat", scene });
  for (const combat of game.combats) if (combat.round > 0) await follow(table, combat);
}

/** @param {Table} table @param {Combat.Implementation} combat */
async function follow(table, combat) {
  for (const { actor } of combat.turns) if (actor) await enlist(table, actor);
  // Taken once: the tracker may move again while this pass is waiting for the server.
  const wanted = positionOf(table, combat, 0);
  const stamp = `foundry:${combat.id}:${combat._stats.modifiedTime}:${wanted.round}:${wanted.turn}`;
  if (!wanted.order.length) return;
  const { scene, lead } = followed(table, combat) ?? (await begin(table, combat, wanted, stamp));
  await arrange(table, scene, wanted.order);

  /** @param {"next_round" | "next_turn"} type @param {(fight: Fight) => number} behind */
  async function catchUp(type, behind) {
    const fight = fightIn(table, scene);
    for (let left = fight ? behind(fight) : 0; left > 0; left--) {
      await table.send({ type, scene }, { id: `${stamp}:${type}:${left}` });
    }
  }
  const round = wanted.round - lead;
  await catchUp("next_round", (fight) => round - fight.round);
  await catchUp("next_turn", (fight) =>
    fight.round === round ? turnsUpTo(table, scene, fight, wanted.turn) : 0,
  );
}

/**
 * The turns that the table has yet to begin, as far as a place in the order. The fallen have none.
 * @param {Table} table @param {string} id @param {Fight} fight @param {number} place
 */
function turnsUpTo({ game: rules, state }, id, { order, turn }, place) {
  const scene = state?.scenes[id];
  if (!rules || !scene || order.indexOf(turn ?? "") >= place) return 0;
  return stillToAct(rules, state, scene).filter((each) => order.indexOf(each) <= place).length;
}

/**
 * An unlinked token of an imported actor becomes a character of its own as it enters a fight.
 * @param {Table} table @param {Actor.Implementation} actor
 */
async function enlist(table, actor) {
  const { token } = actor;
  const model = token && table.state?.characters[characterOf(table, token.baseActor) ?? ""];
  if (!model || isLinked(table, actor)) return;
  const preview = await previewImport(table, exported(actor), null);
  const kind = { npc: model.npc, hidden: token.hidden };
  await sendImport(table, preview, `foundry:${actor.uuid}:${table.seq}`, kind);
  await link(table, actor, preview.character);
}

/**
 * Start the table's combat, or take over the one that the GM has started there.
 * @param {Table} table @param {Combat.Implementation} combat
 * @param {{order: string[], round: number}} wanted @param {string} stamp
 * @returns {Promise<Following>}
 */
async function begin(table, combat, { order, round }, stamp) {
  const sceneOf = (/** @type {string} */ id) => table.state?.characters[id]?.scene ?? "";
  let scene = sceneOf(order[0] ?? "");
  // A scene has one combat, so a second tracker needs a scene of its own.
  if (game.combats.some((other) => followed(table, other)?.scene === scene)) {
    scene = `tracker-${combat.id}`;
    if (!table.state?.scenes[scene]) {
      await table.send({ type: "open_scene", scene, name: "Another fight" });
    }
  }
  if (!fightIn(table, scene)) {
    const characters = order.filter((id) => sceneOf(id) !== scene);
    if (characters.length) await table.send({ type: "move_characters", scene, characters });
    await table.send({ type: "start_combat", scene, order }, { id: `${stamp}:start_combat` });
  }
  const lead = round - (fightIn(table, scene)?.round ?? 1);
  const following = { table: table.address.table, scene, lead };
  await combat.setFlag("holotable", "following", following);
  return following;
}

/**
 * Bring the table's order into line with the tracker's. Those who leave go last, since the combat
 * would end if it were ever empty.
 * @param {Table} table @param {string} scene @param {string[]} order
 */
async function arrange(table, scene, order) {
  const now = () => fightIn(table, scene)?.order ?? [];
  for (const [place, character] of order.entries()) {
    const before = now().filter((each) => order.includes(each))[place] ?? null;
    if (before === character) continue;
    /** @type {Command} */
    const command = now().includes(character)
      ? { type: "move_in_combat", character, before }
      : { type: "join_combat", character, before, scene };
    await table.send(command);
  }
  for (const character of now().filter((each) => !order.includes(each))) {
    await table.send({ type: "leave_combat", character });
  }
}

/** @param {Table} table @param {string} scene */
function fightIn(table, scene) {
  return table.state?.scenes[scene]?.combat;
}
