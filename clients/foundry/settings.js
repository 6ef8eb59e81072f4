// What is remembered, and where. Every player can read a world's settings, so no token goes there.

/** @import { Link, Standing, Venue } from "./foundry.js" */

/** @param {{venue(): void, links(): void}} changed */
export function registerSettings(changed) {
  const stored = { config: false, type: String, default: "" };
  const { venue, links } = changed;
  game.settings.register("holotable", "venue", { ...stored, scope: "world", onChange: venue });
  game.settings.register("holotable", "links", { ...stored, scope: "world", onChange: links });
  game.settings.register("holotable", "posted", { ...stored, scope: "world" });
  game.settings.register("holotable", "standings", { ...stored, scope: "world" });
  game.settings.register("holotable", "tokens", { ...stored, scope: "client", onChange: venue });
  game.settings.register("holotable", "npcEffects", {
    name: "Show NPCs' effects on their tokens",
    hint: "At the table, only the GM sees an NPC's effects. On a token, everyone does.",
    scope: "world",
    config: true,
    type: Boolean,
    default: true,
    onChange: links,
  });
  game.settings.register("holotable", "positions", {
    name: "Measure distances between tokens",
    hint: "Ranges are worked out from where tokens stand. The table's map shows them, fog or no fog.",
    scope: "world",
    config: true,
    type: Boolean,
    default: true,
    onChange: links,
  });
}

/** The server and the table that this world plays at. @returns {Venue | null} */
export function venue() {
  return read("venue");
}

/** @param {Venue} chosen */
export function setVenue({ server, table }) {
  return write("venue", { server, table });
}

/** @returns {string | undefined} */
export function token() {
  return read("tokens")?.[tokenKey()];
}

/** @param {string} secret */
export function setToken(secret) {
  return write("tokens", { ...read("tokens"), [tokenKey()]: secret });
}

/** A browser's client settings are shared by every world and user on one Foundry server. */
function tokenKey() {
  return `${game.world.id} ${game.user.id} ${venue()?.table}`;
}

/**
 * Which actor is which character. It is not a flag, which an actor's owner could change, and which
 * a copy of the actor would share.
 * @returns {Link[]}
 */
export function links() {
  return read("links") ?? [];
}

/** @param {Link[]} all */
export function setLinks(all) {
  return write("links", all);
}

/** The last entry that a GM has brought the chat up to. @param {string} table */
export function postedUpTo(table) {
  return /** @type {number | undefined} */ (read("posted")?.[table]);
}

/** @param {string} table @param {number} seq */
export function setPostedUpTo(table, seq) {
  return write("posted", { [table]: seq });
}

/** By character. @param {string} table @returns {Record<string, Standing>} */
export function standings(table) {
  return read("standings")?.[table] ?? {};
}

/** @param {string} table @param {Record<string, Standing>} all */
export function setStandings(table, all) {
  return write("standings", { [table]: all });
}

/** @typedef {"venue" | "links" | "posted" | "standings" | "tokens"} Key */

/** @param {Key} key */
function read(key) {
  return JSON.parse(game.settings.get("holotable", key) || "null");
}

/** @param {Key} key @param {unknown} value */
async function write(key, value) {
  await game.settings.set("holotable", key, JSON.stringify(value));
}
