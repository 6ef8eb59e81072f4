/** @import { Description, Schema } from "../connection/wire.js" */

/** For fields of the commands that every game shares, where the name alone says too little. */
const HINTS = {
  because: {
    description: "An entry's number. If that entry is undone, this goes with it.",
    seldom_needed: true,
  },
  copies: { description: "For a squad, how many." },
  order: { ordered: true },
  until_turn_of: { oneself: true },
};

/** @typedef {Schema & {nullable?: boolean}} Shape */

/**
 * A schema with its reference followed, and with "or null" taken out of its alternatives.
 * @param {Description} game @param {Schema} schema
 * @returns {Shape}
 */
export function resolve(game, { $ref, anyOf, ...own }) {
  if ($ref)
    return { ...resolve(game, game.definitions[$ref.split("/").pop() ?? ""] ?? {}), ...own };
  const options = anyOf?.filter((each) => each.type !== "null") ?? [];
  const nullable = options.length < (anyOf?.length ?? 0);
  if (options.length === 1 && options[0]) return { ...resolve(game, options[0]), ...own, nullable };
  return { ...own, nullable, anyOf: anyOf && options.map((each) => resolve(game, each)) };
}

/** @param {Description} game @param {string} type */
export function commandSchema(game, type) {
  const { properties: { type: _, ...properties } = {}, ...rest } = resolve(
    game,
    game.commands[type]?.schema ?? {},
  );
  for (const [name, hint] of Object.entries(HINTS)) {
    if (properties[name]) properties[name] = { ...hint, ...properties[name] };
  }
  return { ...rest, properties };
}

/** The names of the sheet's fields that pools begin with. @param {Description} game */
export function startingValues(game) {
  const { properties = {} } = resolve(game, game.sheet);
  return Object.keys(properties).filter((key) => properties[key]?.starting_value);
}

/** What the form for a new character starts with. @param {Description} game */
export function suggestedSheet(game) {
  const { properties = {} } = resolve(game, game.sheet);
  return Object.fromEntries(Object.entries(properties).map(([key, each]) => [key, each.suggested]));
}

/** The same for an NPC, who starts with no points. @param {Description} game */
export function npcSheet(game) {
  const points = startingValues(game).map((key) => [key, 0]);
  return { ...suggestedSheet(game), ...Object.fromEntries(points) };
}

/** The first paragraph of a description. @param {Schema} schema */
export function summary(schema) {
  return schema.description?.split("\n\n")[0] ?? "";
}
