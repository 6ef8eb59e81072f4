/** @import { Log } from "./log.js" */
/** @import { Card } from "./wire.js" */

const AROUND = 10;
const PAGE = 40;

/** The cards around one entry, however far back it is. */
export class Excerpt {
  /** Oldest first, with no gaps. @type {Card[]} */
  cards = [];

  #log;
  #changed;
  #after;
  #last;
  #loads = 0;

  /** @param {Log} log @param {number} entry @param {() => void} changed */
  constructor(log, entry, changed) {
    this.#log = log;
    this.#changed = changed;
    this.#after = Math.max(0, entry - 1 - AROUND);
    this.#last = entry + AROUND;
  }

  get hasOlder() {
    return this.#after > 0;
  }

  loadOlder() {
    this.#after = Math.max(0, this.#after - PAGE);
    return this.load();
  }

  loadNewer() {
    this.#last = (this.cards.at(-1)?.seq ?? this.#last) + PAGE;
    return this.load();
  }

  /** Read the cards afresh, as after an amendment. */
  async load() {
    const load = ++this.#loads;
    const cards = await this.#log.between(this.#after, this.#last);
    if (load !== this.#loads) return;
    this.cards = cards;
    this.#changed();
  }
}
