/** @import { Description, Schema } from "../connection/wire.js" */

/** For fields of the commands that every game shares, where the name alone says too little. */
const HINTS = {
  because: { description: "An entry's number. If that entry is undone, this goes with it." },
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

/** The first paragraph of a description. @param {Schema} schema */
export function summary(schema) {
  return schema.description?.split("\n\n")[0] ?? "";
}
