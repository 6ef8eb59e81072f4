// Keeping linked actors in step with their characters.

/** @import { Character, Gauge } from "../web/connection/wire.js" */
/** @import { Table } from "../web/holotable.js" */
import { label, slug } from "../web/drawing/words.js";
import { linkedActors } from "./links.js";
import { attempt, tell } from "./notices.js";
import { runsTheGame } from "./scribe.js";

const REMEMBERED = 200;
const EFFECT_ICON = "icons/svg/aura.svg";
/** From v14, an effect with no duration shows on its token only if it asks to. */
const ALWAYS_SHOWN = { showIcon: 2 };

/** The latest changes to actors' numbers, newest first.
 * @type {{actor: string, changed: object, user: string}[]} */
let recent = [];

/** @param {Actor.Implementation} actor @param {object} changed @param {string} user */
export function noteEdit({ uuid }, changed, user) {
  if ("system" in changed)
    recent = [{ actor: uuid, changed, user }, ...recent.slice(0, REMEMBERED)];
}

/** @param {Table} table */
export async function mirrorActors(table) {
  if (!runsTheGame(table)) return;
  const known = table.game?.imports_from.includes(game.system.id);
  /** @type {Gauge[]} */
  const gauges = known ? (await table.query({ type: "gauges" })).gauges : [];
  for (const { actor, character } of linkedActors(table)) {
    const now = () => table.state?.characters[character];
    await attempt(async () => {
      if (now()?.retired === false) await takeEdits(table, actor, character, gauges);
    });
    await attempt(async () => {
      await writeBack(actor, character, now(), gauges);
      await showEffects(actor, now(), gauges);
    });
  }
}

/**
 * Whatever differs from the last values agreed on was edited in Foundry, perhaps while the server
 * was away. Only the GM's edits count: a player's points change by play.
 * @param {Table} table @param {Actor.Implementation} actor @param {string} character
 * @param {Gauge[]} gauges
 * @returns {Promise<void>}
 */
async function takeEdits(table, actor, character, gauges) {
  const agreed = actor.getFlag("holotable", "agreed");
  if (agreed?.character !== character) return;
  const edited = gauges.filter((gauge, n) => {
    if (onActor(actor, gauge) === agreed.values[n]) return false;
    const editor = editorOf(actor, gauge);
    if (editor?.isGM === false)
      tell(`${editor.name} edited ${actor.name}'s numbers. They were put back.`);
    return editor?.isGM !== false;
  });
  if (!edited.length) return;
  const values = Object.fromEntries(edited.map((gauge) => [gauge.path, onActor(actor, gauge)]));
  const head = table.head;
  const { commands } = await table.query({ type: "match_gauges", character, values });
  for (const [step, command] of commands.entries()) {
    await table.send(command, { id: `foundry:${head}:${actor.uuid}:${step}` });
  }
  // Noted apart from the values, so that an edit made meanwhile still reads as one.
  const taken = gauges.map((gauge, n) => values[gauge.path] ?? agreed.values[n] ?? 0);
  await actor.setFlag("holotable", "agreed", { character, values: taken });
  await takeEdits(table, actor, character, gauges);
}

/**
 * @param {Actor.Implementation} actor @param {string} id @param {Character | undefined} character
 * @param {Gauge[]} gauges
 */
async function writeBack(actor, id, character, gauges) {
  if (!character || !gauges.length) return;
  const values = gauges.map((gauge) => atTable(character, gauge));
  const agreed = actor.getFlag("holotable", "agreed");
  const settled = (/** @type {Gauge} */ gauge, /** @type {number} */ n) =>
    onActor(actor, gauge) === values[n] && agreed?.values[n] === values[n];
  if (agreed?.character === id && gauges.every(settled)) return;
  const fields = gauges.map((gauge, n) => [`system.${gauge.path}`, values[n]]);
  const flags = { holotable: { agreed: { character: id, values } } };
  // With no diff, an unlinked token keeps even the values that it shares with its base actor.
  await actor.update({ ...Object.fromEntries(fields), flags }, { diff: false });
}

/**
 * @param {Actor.Implementation} actor @param {Character | undefined} character
 * @param {Gauge[]} gauges
 */
async function showEffects(actor, character, gauges) {
  const wanted = new Set(character && isOnShow(character) ? effectsOf(character, gauges) : []);
  const stale = [];
  for (const effect of actor.effects) {
    const key = effect.getFlag("holotable", "effect");
    if (key && effect.id && !wanted.delete(key)) stale.push(effect.id);
  }
  const fresh = [...wanted].map((name) => ({
    ...ALWAYS_SHOWN,
    name,
    img: EFFECT_ICON,
    statuses: [`holotable-${slug(name)}`],
    flags: { holotable: { effect: name } },
  }));
  if (stale.length) await actor.deleteEmbeddedDocuments("ActiveEffect", stale);
  if (fresh.length) await actor.createEmbeddedDocuments("ActiveEffect", fresh);
}

/** Take this module's effects off an actor. @param {Actor.Implementation} actor */
export function clearEffects(actor) {
  return showEffects(actor, undefined, []);
}

/** @param {Character} character */
function isOnShow({ npc, hidden }) {
  return !hidden && (!npc || game.settings.get("holotable", "npcEffects"));
}

/**
 * Her effects, and the conditions that the actor's own sheet has no place for.
 * @param {Character} character @param {Gauge[]} gauges
 */
function effectsOf({ effects, conditions }, gauges) {
  const unplaced = conditions.filter(
    (each) => !gauges.some(({ ladder }) => ladder?.includes(each)),
  );
  return [...effects.map(({ name }) => name), ...unplaced.map(label)];
}

/** Of an edit from before this tab was opened, only the actor's last editor is known.
 * @param {Actor.Implementation} actor @param {Gauge} gauge */
function editorOf({ uuid, _stats }, { path }) {
  const edit = recent.find(
    ({ actor, changed }) =>
      actor === uuid && foundry.utils.getProperty(changed, `system.${path}`) !== undefined,
  );
  return game.users.get(edit?.user ?? _stats.lastModifiedBy ?? "");
}

/** @param {Character} character @param {Gauge} gauge */
function atTable({ pools, conditions }, { pool, ladder = [] }) {
  if (pool) return pools[pool]?.value ?? 0;
  return ladder.findLastIndex((condition) => conditions.includes(condition)) + 1;
}

/** As stored, before any of Foundry's effects. @param {Actor.Implementation} actor @param {Gauge} gauge */
function onActor(actor, { path }) {
  return Math.trunc(Number(foundry.utils.getProperty(actor._source, `system.${path}`))) || 0;
}
