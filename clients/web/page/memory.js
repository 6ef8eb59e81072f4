// What the browser keeps between visits. Where storage is barred, it lasts as long as the page.

/** @import { KeptSeat } from "../elements/lobby.js" */

/**
 * `awaited` is an entry whose link was opened before this browser had a seat at its table.
 * @typedef {{seats: (KeptSeat & {seq: number, watching?: boolean})[], host?: string,
 *   theme?: string, notify?: boolean, awaited?: {table: string, entry: number} | null}} Memory
 */

const KEY = "holotable";

/** @type {Memory} */
let latest = { seats: [] };

/** @returns {Memory} */
export function recall() {
  try {
    return { ...latest, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    return latest;
  }
}

/** @param {Partial<Memory>} changes */
export function remember(changes) {
  latest = { ...recall(), ...changes };
  try {
    localStorage.setItem(KEY, JSON.stringify(latest));
  } catch {
    // `latest` has it.
  }
}

/** Keep a seat first in the list, in place of what was known of it. @param {Memory["seats"][0]} seat */
export function keepSeat(seat) {
  const isOther = (/** @type {KeptSeat} */ each) =>
    each.token !== seat.token && (each.table !== seat.table || each.seat !== seat.seat);
  remember({ seats: [seat, ...recall().seats.filter(isOther)] });
}

/** @param {string} token */
export function forgetSeat(token) {
  remember({ seats: recall().seats.filter((each) => each.token !== token) });
}
