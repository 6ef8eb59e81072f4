/** @typedef {{text: string, speaker: string, visibility: string, scene?: string | null}} Unsent */

/** What a seat has typed and not yet posted. Each tab keeps its own, and a new tab gets the latest. */
export class Draft {
  #key;
  #lasting;

  /** @param {string} table @param {string} seat @param {boolean} lasting whether to use local storage */
  constructor(table, seat, lasting) {
    this.#key = `holotable-draft ${table} ${seat}`;
    this.#lasting = lasting;
  }

  /** @returns {Unsent | null} */
  recall() {
    try {
      return JSON.parse(
        this.#stores.map((each) => each.getItem(this.#key)).find(Boolean) ?? "null",
      );
    } catch {
      return null; // Storage is barred.
    }
  }

  /** @param {Unsent} unsent */
  keep(unsent) {
    try {
      for (const store of this.#stores) {
        if (unsent.text) store.setItem(this.#key, JSON.stringify(unsent));
        else store.removeItem(this.#key);
      }
    } catch {
      // Storage is barred or full, and the box still has the text.
    }
  }

  get #stores() {
    return this.#lasting ? [sessionStorage, localStorage] : [sessionStorage];
  }
}
