/** @import { Card, Description, GameEvent, State } from "../connection/wire.js" */

/** @typedef {{game?: Description | null, state?: State | null}} Known */

const SPEECH = ["narrated", "whispered"];
const DEEDS = ["power_declared", "rolled"];

/**
 * The character whose doing an entry is. Null if it is the seat's own, or someone's out of sight.
 * @param {Card["command"]} command @param {GameEvent[]} events @param {Known} known
 * @returns {string | null}
 */
export function actorOf(command, events, { game, state }) {
  // The character in one of the GM's own commands is the one that it is done to.
  if (command) return game?.commands[command.type]?.gm_only ? null : (command.character ?? null);
  const speech = events.find(({ type }) => SPEECH.includes(type));
  if (speech) return speech.character;
  // Only an NPC's command is kept from the table. A player's character here is answering it.
  const first = events.find(({ type, data }) => DEEDS.includes(type) || data?.weapon)?.character;
  return first && state?.characters[first]?.npc !== false ? first : null;
}
