import { randomId } from "./socket.js";

/**
 * The ids that a browser has sent to one table. A die's face follows from its command's id, so
 * with these a player can show that the host did not choose her rolls.
 */
export class SentIds {
  #table;
  #lasting;
  /** Each visit writes to a key of its own, so that two tabs never write over each other. */
  #visit = randomId();
  /** @type {string[]} */
  #ids = [];

  /** @param {string} table @param {boolean} lasting whether to use local storage */
  constructor(table, lasting) {
    this.#table = table;
    this.#lasting = lasting;
  }

  /** @param {string} seat @param {string} id */
  add(seat, id) {
    this.#ids.push(id);
    this.#store((storage) =>
      storage.setItem(this.#prefix(seat) + this.#visit, this.#ids.join("\n")),
    );
  }

  /** @param {string} seat */
  of(seat) {
    const kept = this.#store((storage) =>
      Object.keys(storage)
        .filter((key) => key.startsWith(this.#prefix(seat)))
        .flatMap((key) => storage.getItem(key)?.split("\n") ?? []),
    );
    return [...new Set([...(kept ?? []), ...this.#ids])];
  }

  /** @param {string} seat */
  #prefix(seat) {
    return `holotable-ids ${this.#table} ${JSON.stringify(seat)} `;
  }

  /** @template T @param {(storage: Storage) => T} work */
  #store(work) {
    try {
      return this.#lasting ? work(localStorage) : null;
    } catch {
      return null; // Storage is barred or full, and this visit's ids are still in memory.
    }
  }
}
