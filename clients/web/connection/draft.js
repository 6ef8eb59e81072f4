/** @typedef {{text: string, speaker: string, visibility: string, scene?: string | null}} Unsent */

/** What a seat has typed and not yet posted. It outlasts a reload, and each tab has its own. */
export class Draft {
  #key;

  /** @param {string} table @param {string} seat */
  constructor(table, seat) {
    this.#key = `holotable-draft ${table} ${seat}`;
  }

  /** @returns {Unsent | null} */
  recall() {
    try {
      return JSON.parse(sessionStorage.getItem(this.#key) ?? "null");
    } catch {
      return null; // Storage is barred.
    }
  }

  /** @param {Unsent} unsent */
  keep(unsent) {
    try {
      if (unsent.text) sessionStorage.setItem(this.#key, JSON.stringify(unsent));
      else sessionStorage.removeItem(this.#key);
    } catch {
      // Storage is barred or full, and the box still has the text.
    }
  }
}
