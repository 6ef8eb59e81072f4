// How a character stands in a fight, as far as this seat can tell.

/** @import { Character, Description, Scene, State } from "../connection/wire.js" */
import { label } from "./words.js";

/** All of them if her sheet can be read, and otherwise those that the log has shown.
 * @param {Character} character */
export function knownConditions({ sheet, conditions, marks }) {
  return sheet ? conditions : marks;
}

/** Whether she is dead or defeated. @param {Description} game @param {Character} character */
export function isOut(game, character) {
  return knownConditions(character).some((each) => game.out_conditions.includes(each));
}

/** Her name for a list of targets, such as "Trooper 2 (wounded)".
 * @param {Description} game @param {Character} character */
export function markedName(game, character) {
  const shown = knownConditions(character).filter((each) => game.visible_conditions.includes(each));
  const marks = shown.map((each) => label(each).toLowerCase()).join(", ");
  return marks ? `${character.name} (${marks})` : character.name;
}

/** Those who have a turn to come in this round, in order.
 * @param {Description} game @param {State} state @param {Scene} scene */
export function stillToAct(game, state, { combat, acted, delayed }) {
  return (combat?.order ?? []).filter((id) => {
    const character = state.characters[id];
    const idle = (/** @type {string} */ each) => game.idle_conditions.includes(each);
    const able = character && !knownConditions(character).some(idle);
    return able && (!acted.includes(id) || delayed.includes(id));
  });
}

/** What the numbered copies of one character have in common. @param {string} id */
export function squadOf(id) {
  return id.replace(/-\d+$/, "");
}

/** The squads among some characters, each with its name and at least two members.
 * @param {State} state @param {string[]} ids @returns {[string, string[]][]} */
export function squadsAmong(state, ids) {
  return [...new Set(ids.map(squadOf))].flatMap((squad) => {
    const members = ids.filter((id) => squadOf(id) === squad);
    const name = state.characters[members[0] ?? ""]?.name.replace(/ \d+$/, "") ?? "";
    return members.length > 1 ? [/** @type {[string, string[]]} */ ([name, members])] : [];
  });
}
