/** @import { Table } from "./table.js" */
/** @import { Card, State } from "./wire.js" */

/** A look at the past of a table. Live play goes on behind it. */
export class Replay {
  /** The entry that is wanted. `state` and `cards` follow as fast as the server answers. */
  at;
  asPlayed = false;
  /** @type {State | null} */
  state = null;
  /** @type {Card[]} */
  cards = [];
  session = 0;
  first = 1;
  last = 1;

  #table;
  #changed;
  #fetching = false;

  /** @param {Table} table @param {() => void} changed */
  constructor(table, changed) {
    this.#table = table;
    this.#changed = changed;
    this.at = this.last = table.seq;
  }

  /** @param {number} session */
  async open(session) {
    const [first, next] = await Promise.all([this.#start(session), this.#start(session + 1)]);
    [this.session, this.first, this.last] = [session, first, next - 1];
    await this.go(this.last);
  }

  /** @param {number} at */
  async go(at, asPlayed = this.asPlayed) {
    this.at = Math.max(this.first, Math.min(this.last, at));
    this.asPlayed = asPlayed;
    this.#changed();
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      while (!(await this.#fetch()));
    } finally {
      this.#fetching = false;
    }
  }

  /** Whether what was fetched is still what is wanted. */
  async #fetch() {
    const { at, asPlayed } = this;
    const [state, page] = await Promise.all([
      this.#table.query({ type: "state", at, as_played: asPlayed }),
      this.#table.query({ type: "history", before: at + 1, limit: 20 }),
    ]);
    this.state = state;
    this.cards = page.entries.map(asPlayed ? asItWasPlayed : (/** @type {Card} */ card) => card);
    this.#changed();
    return at === this.at && asPlayed === this.asPlayed;
  }

  /** The first entry of a session, or the one after the latest. @param {number} session */
  async #start(session) {
    let [low, high] = [1, this.#table.seq + 1];
    if (session <= 1) return low;
    if (session > (this.#table.state?.session ?? 0)) return high;
    while (low < high) {
      const middle = (low + high) >> 1;
      const card = await this.#table.log.card(middle);
      if (card && card.session < session) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** @param {Card} card @returns {Card} */
export function asItWasPlayed(card) {
  return { ...card, ...card.as_played, status: "stands", as_played: null };
}
