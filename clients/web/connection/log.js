/** @import { Card, Fields, Json, Update } from "./wire.js" */

const PAGE = 40;
const LARGEST_PAGE = 200;

/** @param {Update} update @param {number} session @returns {Card} */
export function cardFrom(update, session) {
  return { corrected: null, private: false, as_played: null, ...update, session, status: "stands" };
}

/** The first entry whose card an update has changed, or else Infinity. @param {Update} update */
export function staleFrom({ events, revised_from }) {
  const revealed = events.find((event) => event.type === "revealed")?.entry;
  return Math.min(revised_from ?? Infinity, revealed ?? Infinity);
}

/** The latest cards of a table, and as many older ones as have been asked for. */
export class Log {
  /** Oldest first, with no gaps. @type {Card[]} */
  cards = [];
  loaded = false;

  #query;
  #changed;
  #room = 5 * PAGE;
  /** Each step waits for the one before, so that pages and updates join up in order. */
  #steps = Promise.resolve();

  /** @param {(query: Fields) => Promise<Json>} query @param {() => void} changed */
  constructor(query, changed) {
    this.#query = query;
    this.#changed = changed;
  }

  get hasOlder() {
    return (this.cards[0]?.seq ?? 1) > 1;
  }

  /**
   * Make the cards end at this entry. Those that are held stay, unless the server has gone back
   * to a backup, and so has another entry by that number.
   * @param {number} seq
   */
  resume(seq) {
    return this.#step(async () => {
      const last = this.cards.at(-1);
      if (last?.seq === seq && last.head === (await this.card(seq))?.head) return;
      this.cards = await this.#page({ before: seq + 1, limit: PAGE });
      this.loaded = true;
    });
  }

  loadOlder() {
    return this.#step(async () => {
      const older = await this.#page({ before: this.cards[0]?.seq, limit: PAGE });
      this.cards = [...older, ...this.cards];
      this.#room += PAGE;
    });
  }

  /** @param {Update} update @param {number} session */
  add(update, session) {
    const stale = staleFrom(update);
    return this.#step(async () => {
      this.cards = [...this.cards, cardFrom(update, session)].slice(-this.#room);
      if (stale < update.seq) await this.#refresh(stale, update.seq);
    });
  }

  /** Any card, loaded or not. @param {number} seq @returns {Promise<Card | undefined>} */
  async card(seq) {
    return (await this.#page({ after: seq - 1, limit: 1 }))[0];
  }

  /**
   * All the cards after one entry and up to another, loaded or not.
   * @param {number} after @param {number} last @param {{public?: boolean}} options
   */
  async between(after, last, options = {}) {
    /** @type {Card[]} */
    const cards = [];
    // A page of long posts stops short of its limit.
    for (let at = after; at < last; ) {
      const range = { after: at, before: last + 1, limit: LARGEST_PAGE };
      const page = await this.#page({ ...range, ...options });
      cards.push(...page);
      at = page.at(-1)?.seq ?? last;
    }
    return cards;
  }

  /** @param {number} from @param {number} last */
  async #refresh(from, last) {
    const after = Math.max(from, this.cards[0]?.seq ?? from) - 1;
    const fresh = await this.between(after, last);
    this.cards = [...this.cards.filter((card) => card.seq < from), ...fresh];
  }

  /** @param {Fields} range @returns {Promise<Card[]>} */
  async #page(range) {
    return (await this.#query({ type: "history", ...range })).entries;
  }

  /** @param {() => Promise<void>} work */
  #step(work) {
    const done = this.#steps.then(work).then(this.#changed);
    this.#steps = done.catch(() => {});
    return done;
  }
}
