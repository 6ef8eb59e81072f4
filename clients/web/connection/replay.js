/** @import { Table } from "./table.js" */
/** @import { Card, State, Update } from "./wire.js" */
import { unlessRefusal } from "./table.js";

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
  #amendments = 0;

  /** @param {Table} table @param {() => void} changed */
  constructor(table, changed) {
    this.#table = table;
    this.#changed = changed;
    this.at = this.last = table.seq;
    table.addEventListener("update", this.#follow);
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
    const amendments = this.#amendments;
    const position = await this.#table.query({ type: "replay", at, as_played: asPlayed });
    [this.state, this.cards] = [position.state, position.entries];
    this.#changed();
    return at === this.at && asPlayed === this.asPlayed && amendments === this.#amendments;
  }

  /** A card as it read at the time of this position. @param {Card} card @returns {Promise<Card>} */
  async asItWasPlayed(card) {
    if (!card.as_played && !card.additions?.length) return card;
    const query = { type: "replay", at: this.at, as_played: true, upto: card.seq, limit: 1 };
    return (await this.#table.query(query)).entries[0];
  }

  /** An amendment changes the past that is on show. @param {Event} event */
  #follow = (event) => {
    if (this.state && this.#table.replay !== this) {
      this.#table.removeEventListener("update", this.#follow);
    } else if (/** @type {CustomEvent<Update>} */ (event).detail.revised_from) {
      this.#amendments++;
      this.go(this.at).catch(unlessRefusal);
    }
  };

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
