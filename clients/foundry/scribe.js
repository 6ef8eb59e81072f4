// One tab writes to Foundry and ticks the table, however many are open. The server says which.

/** @import { Table } from "../web/holotable.js" */
import { attempt } from "./notices.js";
import { seat } from "./seat.js";

/** @typedef {(table: Table) => Promise<unknown>} Chore */

const STANDBY_MS = 2000;

/** @type {Set<Chore>} */
const due = new Set();
let working = false;
let standby = 0;

/**
 * Do a chore as soon as this tab is the scribe. Chores run one at a time, and each compares Foundry
 * with the table as they are then, so one run covers any number of changes, missed ones too.
 * @param {Chore[]} chores
 */
export async function schedule(...chores) {
  for (const chore of chores) due.add(chore);
  if (working) return;
  working = true;
  clearTimeout(standby);
  await attempt(work);
  working = false;
  // The scribe may have just left, with these undone.
  if (due.size && seat.live) standby = setTimeout(() => schedule(), STANDBY_MS);
}

async function work() {
  for (const chore of due) {
    const table = seat.live;
    if (!table || !(await isScribe(table))) return;
    due.delete(chore);
    await attempt(() => chore(table));
  }
}

/** Whether this tab is the GM's both in Foundry and at the table. @param {Table} table */
export function runsTheGame(table) {
  return game.user.isGM && table.isGm;
}

/** @param {Table} table */
async function isScribe(table) {
  const { held } = await table.query({ type: "claim", chore: `foundry:${game.world.id}` });
  return held;
}
