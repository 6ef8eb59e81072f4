// A chat card for each open roll. Every client can read the chat, whispers included, so cards are
// made only from history as the whole table may see it, even when the scribe is the GM.

/** @import { Card, Update } from "../web/connection/wire.js" */
/** @import { Table } from "../web/holotable.js" */
/** @import { Posted } from "./foundry.js" */
import { rollsIn } from "../web/holotable.js";
import { inert } from "./notices.js";
import { foundryRoll, showNewDice, thrownIn } from "./rolls.js";
import { postedUpTo, setPostedUpTo } from "./settings.js";

/** No amendment reaches further back. */
const REACH = 5000;
/** Of the entries made while Foundry was closed, only the last this many get a card. */
const CATCH_UP = 50;

/**
 * How far the chat is known to be right. Entries up to `floor` get no new card.
 * @type {WeakMap<Table, {floor: number, read: number, revised: number}>}
 */
const places = new WeakMap();

/**
 * Call this as soon as a table is live, so that no later entry is taken for an old one.
 * @param {Table} table
 */
export function placeIn(table) {
  const known = places.get(table);
  if (known) return known;
  const read = Math.min(postedUpTo(table.address.table) ?? table.seq, table.seq);
  const floor = Math.max(read, table.seq - CATCH_UP);
  // Any card may have been amended while Foundry was closed.
  const earliest = game.messages.contents
    .map(postedIn)
    .find((each) => each?.table === table.address.table);
  const place = {
    floor,
    read,
    revised: read < table.seq ? (earliest?.card.seq ?? Infinity) : Infinity,
  };
  places.set(table, place);
  return place;
}

/** @param {Table} table @param {Update} update */
export function noteRevisions(table, { revised_from = Infinity }) {
  const place = placeIn(table);
  place.revised = Math.min(place.revised, revised_from);
}

/** @param {Table} table */
export async function postCards(table) {
  const [place, id, upTo] = [placeIn(table), table.address.table, table.seq];
  // Only a GM can mark other users' cards, so the world's mark moves only when she is the scribe.
  const read = Math.max(place.read, Math.min(postedUpTo(id) ?? 0, upTo));
  const after = Math.max(Math.min(read, place.revised - 1), upTo - REACH, 0);
  place.revised = Infinity;
  for (const card of await table.log.between(after, upTo, { public: true })) {
    // A card that the GM has deleted stays deleted, but an amendment may give an entry its first.
    const isNew = card.seq > read || gainedItsCard(card);
    await post(table, card, isNew && card.seq > place.floor);
  }
  place.read = upTo;
  if (game.user.isGM && upTo !== postedUpTo(id)) await setPostedUpTo(id, upTo);
}

/** @param {ChatMessage.Implementation} message @returns {Posted | null} */
export function postedIn(message) {
  return JSON.parse(message.getFlag("holotable", "posted") ?? "null");
}

/** @param {Table} table @param {Card} card @param {boolean} mayCreate */
async function post(table, card, mayCreate) {
  // An entry's hash is its card's id, so Foundry can never hold two for one entry.
  const _id = card.head.slice(0, 16);
  const existing = game.messages.get(_id);
  if (!existing && !(mayCreate && deservesCard(card))) return;
  const names = Object.fromEntries(charactersIn(card).map((id) => [id, table.nameOf(id)]));
  /** @type {Posted} */
  const posted = { card, names, table: table.address.table };
  const flags = { holotable: { posted: JSON.stringify(posted) } };
  const rolls = thrownIn(card).map(foundryRoll);
  if (!existing) {
    const speaker = { alias: Object.values(names)[0] ?? card.seat };
    const message = { _id, speaker, content: content(card), rolls, flags, whisper: [] };
    await ChatMessage.create(message, { keepId: true });
  } else if (existing.getFlag("holotable", "posted") !== flags.holotable.posted) {
    if (!existing.canUserModify(game.user, "update")) return;
    const before = postedIn(existing)?.card;
    await existing.update({ content: content(card), rolls, flags });
    if (before) showNewDice(before, card);
  }
}

/** @param {Card} card */
function deservesCard({ events, as_played }) {
  return isDeed([...events, ...(as_played?.events ?? [])]);
}

/** @param {Card} card */
function gainedItsCard({ as_played }) {
  return as_played !== null && !isDeed(as_played.events);
}

/** @param {Card["events"]} events */
function isDeed(events) {
  return rollsIn(events).length > 0 || events.some(({ type }) => type === "power_declared");
}

/** @param {Card} card @returns {string[]} */
function charactersIn(card) {
  const events = [...card.events, ...(card.as_played?.events ?? [])];
  const declared = events.filter(({ type }) => type === "power_declared");
  const named = [...declared, ...rollsIn(events)].map((each) => each.character);
  return [...new Set([...named, ...declared.flatMap(({ targets }) => targets)])].filter(Boolean);
}

/** The card in words, for an exported chat log or a world without this module. @param {Card} card */
function content({ seq, status, lines, as_played }) {
  const mark = { void: ", undone", lapsed: ", lapsed", stands: as_played ? ", amended" : "" };
  const struck = (as_played?.lines ?? []).filter((line) => !lines.includes(line));
  return [
    `<p><strong>Entry ${seq}${mark[status]}</strong></p>`,
    ...struck.map((line) => `<p><s>${inert(line)}</s></p>`),
    ...lines.map((line) => `<p>${inert(line)}</p>`),
  ].join("");
}
