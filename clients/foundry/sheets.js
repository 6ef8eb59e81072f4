// Keeping linked actors in step with their characters.

/** @import { Character, Gauge } from "../web/connection/wire.js" */
/** @import { Table } from "../web/holotable.js" */
/** @import { Agreed } from "./foundry.js" */
import { label, slug } from "../web/drawing/words.js";
import { ActorGauge } from "./gauges.js";
import { linkedActors } from "./links.js";
import { attempt, tell } from "./notices.js";
import { showWound } from "./od6s.js";
import { runsTheGame } from "./scribe.js";

const REMEMBERED = 200;
const EFFECT_ICON = "icons/svg/aura.svg";
/** From v14, an effect with no duration shows on its token only if it asks to. */
const ALWAYS_SHOWN = { showIcon: 2 };
/**
 * The options of this module's own updates. With no diff, an unlinked token keeps even the values
 * that it shares with its base actor. With no hook, the system cannot add changes of its own.
 */
const WRITE_BACK = { holotable: true, diff: false, noHook: true };

/** The latest changes to actors' numbers, newest first.
 * @type {{actor: string, changed: object, user: string}[]} */
let recent = [];

/** @param {object} options of an update to an actor */
export function isWriteBack(options) {
  return "holotable" in options;
}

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
    const kept = gauges.flatMap((gauge) => ActorGauge.find(actor, gauge) ?? []);
    await attempt(async () => {
      if (now()?.retired === false) await takeEdits(table, actor, character, kept, gauges);
    });
    await attempt(async () => {
      await writeBack(actor, character, now(), kept, gauges);
      await showEffects(actor, now(), kept);
    });
  }
}

/**
 * A number that differs from the last one agreed on was edited in Foundry, perhaps while the server
 * was away. Only the GM's edits count: a player's points change by play.
 * @param {Table} table @param {Actor.Implementation} actor @param {string} character
 * @param {ActorGauge[]} kept @param {Gauge[]} gauges
 * @returns {Promise<void>}
 */
async function takeEdits(table, actor, character, kept, gauges) {
  const agreed = agreedOn(actor, character, gauges);
  const edited = kept.filter(({ path, stored }) => {
    if (stored === (agreed.get(path)?.stored ?? stored)) return false;
    const editor = editorOf(actor, path);
    if (editor?.isGM === false)
      tell(`${editor.name} edited ${actor.name}'s numbers. They were put back.`);
    return editor?.isGM !== false;
  });
  if (!edited.length) return;
  const values = Object.fromEntries(edited.map((each) => [each.gauge.path, each.read()]));
  // Noted now, so that an edit made while the commands are on their way still reads as one.
  for (const { path, stored } of edited) agreed.set(path, { path, stored, written: stored });
  const head = table.head;
  const { commands } = await table.query({ type: "match_gauges", character, values });
  for (const [step, command] of commands.entries()) {
    await table.send(command, { id: `foundry:${head}:${actor.uuid}:${step}` });
  }
  await agree(actor, character, [...agreed.values()]);
  await takeEdits(table, actor, character, kept, gauges);
}

/**
 * Write the character's numbers to the actor, and then note what it really kept: a system may drop
 * or alter a write, and that must never be taken for the GM's edit.
 * @param {Actor.Implementation} actor @param {string} id @param {Character | undefined} character
 * @param {ActorGauge[]} kept @param {Gauge[]} gauges
 */
async function writeBack(actor, id, character, kept, gauges) {
  if (!character) return;
  const agreed = agreedOn(actor, id, gauges);
  const writes = kept.map((each) => ({
    path: each.path,
    written: each.wanted(character),
    was: each.stored,
    edit: lastEdit(actor, each.path),
  }));
  const settled = writes.every(
    ({ path, written, was }) =>
      agreed.get(path)?.written === written && agreed.get(path)?.stored === was,
  );
  if (settled) return;
  const wounds = kept.find((each) => each.isWounds);
  const woundsWere = wounds?.stored;
  const fields = Object.fromEntries(writes.map(({ path, written }) => [`system.${path}`, written]));
  const unconfirmed = writes.map(({ path, written }) => ({ path, written, stored: null }));
  await agree(actor, id, unconfirmed, fields);
  const confirmed = writes.map(({ path, written, edit }, n) => {
    const editedSince = lastEdit(actor, path) !== edit;
    return { path, written, stored: editedSince ? written : (kept[n]?.stored ?? null) };
  });
  await agree(actor, id, confirmed);
  if (wounds && wounds.stored !== woundsWere) await showWound(actor, wounds.meaning ?? 0);
}

/**
 * The numbers last agreed on, by path.
 * @param {Actor.Implementation} actor @param {string} character @param {Gauge[]} gauges
 * @returns {Map<string, Agreed>}
 */
function agreedOn(actor, character, gauges) {
  const flag = actor.getFlag("holotable", "agreed");
  if (flag?.character !== character) return new Map();
  // The first release of this module noted only what it wrote, in the order of the gauges.
  const numbers =
    flag.numbers ??
    gauges.map(({ path }, n) => ({ path, written: null, stored: flag.values?.[n] ?? null }));
  return new Map(numbers.map((each) => [each.path, each]));
}

/**
 * @param {Actor.Implementation} actor @param {string} character @param {Agreed[]} numbers
 * @param {Record<string, number>} fields to write in the same update
 */
function agree(actor, character, numbers, fields = {}) {
  const flags = { holotable: { agreed: { character, numbers } } };
  return actor.update({ ...fields, flags }, { ...WRITE_BACK });
}

/**
 * @param {Actor.Implementation} actor @param {Character | undefined} character
 * @param {ActorGauge[]} gauges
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
 * The character's effects, and the conditions that the actor's own sheet has no place for.
 * @param {Character} character @param {ActorGauge[]} gauges
 */
function effectsOf({ effects, conditions }, gauges) {
  const unplaced = conditions.filter((each) => !gauges.some((gauge) => gauge.shows(each)));
  return [...effects.map(({ name }) => name), ...unplaced.map(label)];
}

/** @param {Actor.Implementation} actor @param {string} path */
function lastEdit({ uuid }, path) {
  return recent.find(
    ({ actor, changed }) =>
      actor === uuid && foundry.utils.getProperty(changed, `system.${path}`) !== undefined,
  );
}

/** Of an edit from before this tab was opened, only the actor's last editor is known.
 * @param {Actor.Implementation} actor @param {string} path */
function editorOf(actor, path) {
  return game.users.get(lastEdit(actor, path)?.user ?? actor._stats.lastModifiedBy ?? "");
}
