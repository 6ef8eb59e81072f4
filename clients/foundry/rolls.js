/** @import { Card, Die, Roll as Rolled } from "../web/connection/wire.js" */
import { rollsIn } from "../web/holotable.js";

/** Dice So Nice's own colour sets, for the dice that a game tells apart. */
const SPECIAL = { appearance: { colorset: "fire" } };

/** @param {Card} card */
export function thrownIn(card) {
  return rollsIn(card.events).filter(({ dice }) => dice.length);
}

/**
 * Show everyone the dice that were rerolled. By itself, Dice So Nice throws only the rolls that
 * make a message's list longer.
 * @param {Card} before @param {Card} after
 */
export function showNewDice(before, after) {
  const old = thrownIn(before);
  for (const now of thrownIn(after).slice(0, old.length)) {
    const was = old.find(({ character, roll }) => character === now.character && roll === now.roll);
    if (was && was.attempt < now.attempt) {
      Reflect.get(game, "dice3d")?.showForRoll(foundryRoll(now), game.user, true);
    }
  }
}

/**
 * A roll of the table's, as a Foundry Roll that is already evaluated. It has no modifier such as
 * `x`, with which Foundry might add dice of its own.
 * @param {Rolled} rolled
 */
export function foundryRoll({ dice, total }) {
  /** @type {Map<string, Die[]>} */
  const groups = new Map();
  for (const die of dice) {
    const key = `${die.kind} ${die.sides}`;
    groups.set(key, [...(groups.get(key) ?? []), die]);
  }
  /** @type {[text: string, term: object][]} */
  const parts = [];
  for (const alike of groups.values()) {
    if (parts.length) parts.push(operator("+"));
    parts.push(diceTerm(alike));
  }
  // Bonuses, and any dice that the rules took away, are what is left of the total.
  const rest = total - dice.reduce((sum, die) => sum + die.face, 0);
  if (rest) {
    const number = Math.abs(rest);
    parts.push(operator(rest < 0 ? "-" : "+"), [`${number}`, term("NumericTerm", { number })]);
  }
  const formula = parts.map(([text]) => text).join(" ");
  const terms = parts.map(([, data]) => data);
  const data = { class: "Roll", options: {}, dice: [], formula, terms, total, evaluated: true };
  return Roll.fromJSON(JSON.stringify(data));
}

/** @param {Die[]} alike @returns {[string, object]} */
function diceTerm(alike) {
  const [{ sides: faces, kind }] = /** @type {[Die]} */ (alike);
  const results = alike.map(({ face }) => ({ result: face, active: true }));
  const options = kind === "plain" ? {} : SPECIAL;
  const number = alike.length;
  return [`${number}d${faces}`, term("Die", { number, faces, modifiers: [], results, options })];
}

/** @param {"+" | "-"} sign @returns {[string, object]} */
function operator(sign) {
  return [sign, term("OperatorTerm", { operator: sign })];
}

/** @param {string} kind @param {object} fields */
function term(kind, fields) {
  return { class: kind, options: {}, evaluated: true, ...fields };
}
