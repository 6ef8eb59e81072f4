/**
 * All is read up to `since`, and some scenes further. `seen` has what was put away.
 * @typedef {{since?: number, read: Record<string, number>, seen: string[]}} Marks
 */

/** How far one seat has read, in this browser. */
export class ReadMarks {
  #key;
  /** @type {Marks} */
  #marks = { read: {}, seen: [] };

  /** @param {string} table @param {string} seat @param {boolean} lasting whether to use local storage */
  constructor(table, seat, lasting) {
    this.#key = lasting ? `holotable-read ${table} ${seat}` : null;
  }

  /** Another tab may have read on. @returns {Marks} */
  get() {
    try {
      return (this.#key && JSON.parse(localStorage.getItem(this.#key) ?? "null")) || this.#marks;
    } catch {
      return this.#marks; // Storage is barred.
    }
  }

  /** @param {Partial<Marks>} changes */
  set(changes) {
    this.#marks = { ...this.get(), ...changes };
    try {
      if (this.#key) localStorage.setItem(this.#key, JSON.stringify(this.#marks));
    } catch {
      // Storage is barred or full, and they last as long as the page.
    }
  }
}
