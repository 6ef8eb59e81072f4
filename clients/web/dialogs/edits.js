// Choosing an edit to one entry: for the GM to make, or for a player to propose.

/** @import { Table } from "../connection/table.js" */
/** @import { Card, Remedy, Roll } from "../connection/wire.js" */
/** @import { Choices, Field } from "../forms/inputs.js" */
import { Refusal } from "../connection/socket.js";
import { cardView } from "../drawing/card.js";
import { segments } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { rollsIn } from "../drawing/roll.js";
import { announce, select } from "../forms/inputs.js";
import { correctionOf } from "./correction.js";

/** @typedef {Record<string, Field & {name: string}>} Ways */
/** @typedef {Field & {title(): string}} Editor its title says what it would do, as it is now set */

/**
 * An entry's card, and the GM's edit to it. It starts as the `remedy`, if there is one.
 * @param {Table} table @param {number} entry @param {Remedy} [remedy] @returns {Promise<Editor>}
 */
export async function editField(table, entry, remedy) {
  const card = await cardOf(table, entry);
  const ways = { ...(await waysToEdit(table, card, remedy)), ...wayToTakeBack(table, card) };
  const { node, read, chosen } = oneOf(`What to do with entry ${entry}`, ways, remedy?.type);
  const played = cardView(card, (id) => table.nameOf(id), { known: table });
  return {
    // A long card would push what is proposed out of sight.
    node: h("div.stack", {}, remedy ? [node, played] : [played, node]),
    async read() {
      const { changes, ...edit } = await read();
      return { entry, ...edit };
    },
    title: () =>
      `${chosen() === "addition" ? "Undo an addition to" : ways[chosen()]?.name} entry ${entry}`,
  };
}

/**
 * An entry's card, and what a player proposes for it. It reads as null if she proposes nothing.
 * @param {Table} table @param {number} entry @returns {Promise<Field>}
 */
export async function remedyField(table, entry) {
  const card = await cardOf(table, entry);
  const none = { name: "Just ask", ...note("The GM chooses what to do.") };
  const { node, read } = oneOf("What you propose", { none, ...(await waysToEdit(table, card)) });
  return {
    node: h(
      "div.stack",
      {},
      cardView(card, (id) => table.nameOf(id), { known: table }),
      node,
    ),
    async read() {
      const { command, ...remedy } = await read();
      if (command && !Object.keys(remedy.changes).length) {
        throw new Refusal("bad_remedy", "Change the field that you think is wrong.");
      }
      return remedy.type === "none" ? null : remedy;
    },
  };
}

/** @param {Table} table @param {number} entry */
async function cardOf(table, entry) {
  const card = entry >= 1 && (await table.log.card(entry));
  if (!card) throw new Refusal("unknown_entry", `Give an entry from 1 to ${table.seq}.`);
  return card;
}

/** @param {string} title @param {Ways} ways @param {string} [first]
 * @returns {Field & {chosen(): string}} */
function oneOf(title, ways, first) {
  let way = first && first in ways ? first : (Object.keys(ways)[0] ?? "");
  const details = h("div", {}, ways[way]?.node);
  const names = Object.fromEntries(Object.entries(ways).map(([key, { name }]) => [key, name]));
  /** @param {string} key */
  function choose(key) {
    way = key;
    details.replaceChildren(ways[way]?.node ?? "");
    announce(details);
  }
  return {
    node: h("div.stack.ways", {}, segments(title, names, choose, way), details),
    read: async () => ({ type: way, ...(await ways[way]?.read()) }),
    chosen: () => way,
  };
}

/** @param {string} text */
function note(text) {
  return { node: h("p.note", {}, text), read: () => ({}) };
}

/** @param {Table} table @param {Card} card @param {Remedy} [remedy] @returns {Promise<Ways>} */
async function waysToEdit(table, card, remedy) {
  if (card.status === "void") {
    return { restore: { name: "Restore", ...note("Bring it back, with the dice that it had.") } };
  }
  /** @type {Ways} */
  const ways = { void: { name: "Undo", ...note("Play on as if it had never happened.") } };
  if (card.events.some((event) => event.type === "edited")) return ways;

  const rolls = rollsIn((card.status === "lapsed" && card.as_played?.events) || card.events);
  const checks = rolls.filter((roll) => roll.success !== null);
  if (rolls.length) ways.reroll = { name: "Reroll", ...whichRoll(table, rolls, remedy, true) };
  if (checks.length) {
    const roll = whichRoll(table, checks, remedy, false);
    const proposed = remedy?.type === "overrule";
    const value = proposed ? (remedy.success ?? "dice") : !checks[0]?.success;
    const verdict = select({ title: "Verdict", shape: {}, value, required: true }, [
      [true, "It succeeds"],
      [false, "It fails"],
      ["dice", "Let the dice decide"],
    ]);
    ways.overrule = {
      name: "Overrule",
      node: h("div.fields", {}, roll.node, verdict.node),
      read: () => ({ ...roll.read(), success: verdict.read() === "dice" ? null : verdict.read() }),
    };
  }
  const command = card.corrected ?? card.command;
  const correction = command && (await correctionOf(table, command, remedy?.changes ?? {}));
  if (correction) ways.replace = { name: "Correct", ...correction };
  return ways;
}

/** Voiding an addition leaves the action that it joined.
 * @param {Table} table @param {Card} card @returns {Ways} */
function wayToTakeBack(table, { additions = [], status }) {
  if (!additions.length || status !== "stands") return {};
  const { node, read } = select(
    { title: "Addition", shape: {}, value: additions[0]?.entry, required: true },
    additions.map(({ entry, character, name }) => [entry, `${table.nameOf(character)}: ${name}`]),
  );
  return {
    addition: { name: "Undo addition", node, read: () => ({ type: "void", entry: read() }) },
  };
}

/**
 * @param {Table} table @param {Roll[]} among @param {Remedy | undefined} remedy
 * @param {boolean} orAll whether all of them may be chosen at once @returns {Field}
 */
function whichRoll(table, among, remedy, orAll) {
  /** @type {Choices} */
  const choices = among.map((roll, index) => [index, rollName(table, roll, among)]);
  if (orAll) choices.unshift([-1, "All of its dice"]);
  const proposed = among.findIndex(
    ({ roll, character }) =>
      (remedy?.roll || remedy?.character) &&
      (remedy.roll ?? roll) === roll &&
      (remedy.character ?? character) === character,
  );
  const value = Math.max(proposed, orAll ? -1 : 0);
  const { node, read } = select({ title: "Roll", shape: {}, value, required: true }, choices);
  return {
    node,
    read: () => ({ roll: among[read()]?.roll, character: among[read()]?.character || null }),
  };
}

/** A volley has several rolls of one name, told apart by their order and totals.
 * @param {Table} table @param {Roll} roll @param {Roll[]} among */
function rollName(table, roll, among) {
  const { character, label, total } = roll;
  const alike = among.filter((each) => each.character === character && each.label === label);
  const which = ` ${alike.indexOf(roll) + 1} of ${alike.length} (rolled ${total})`;
  return `${character ? `${table.nameOf(character)}: ` : ""}${label}${alike.length > 1 ? which : ""}`;
}
