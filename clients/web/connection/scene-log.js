/** @import { Table } from "./table.js" */
/** @import { Card, Update } from "./wire.js" */
import { cardFrom, staleFrom } from "./log.js";

const PAGE = 30;
const MOST_UNREAD = 100;

/** The latest cards of one scene, and as many older ones as have been asked for. */
export class SceneLog {
  /** Oldest first. @type {Card[]} */
  cards = [];
  hasOlder = false;
  loaded = false;

  #table;
  #scene;
  #changed;
  #unread;
  /** Each step waits for the one before, so that pages and updates join up in order. */
  #steps = Promise.resolve();

  /**
   * @param {Table} table @param {string} scene
   * @param {number} read the entry up to which it has been read @param {() => void} changed
   */
  constructor(table, scene, read, changed) {
    this.#unread = { after: read, until: table.seq };
    this.#table = table;
    this.#scene = scene;
    this.#changed = changed;
  }

  /** The first card by someone else that was unread when this log was opened. */
  get firstUnread() {
    const { after, until } = this.#unread;
    const { seat: own } = this.#table;
    return this.cards.find(({ seq, seat }) => seq > after && seq <= until && seat !== own)?.seq;
  }

  /** Fetch it afresh, going back as far as before, and to what is unread. */
  load() {
    return this.#step(async () => {
      const first = this.cards[0]?.seq ?? Infinity;
      /** @param {Card[]} cards */
      const fallShort = (cards) => {
        const oldest = cards[0]?.seq ?? 0;
        return oldest > first || (oldest > this.#unread.after && cards.length < MOST_UNREAD);
      };
      let page = await this.#before([]);
      while (page.hasOlder && fallShort(page.cards)) page = await this.#before(page.cards);
      Object.assign(this, page, { loaded: true });
    });
  }

  loadOlder() {
    return this.#step(async () => void Object.assign(this, await this.#before(this.cards)));
  }

  /** @param {Update} update @param {number} session */
  add(update, session) {
    if (staleFrom(update) < update.seq) return this.load();
    return this.#step(async () => {
      const isNew = update.seq > (this.cards.at(-1)?.seq ?? 0);
      if (isNew && update.scene === this.#scene)
        this.cards = [...this.cards, cardFrom(update, session)];
    });
  }

  /** These cards, with a page of earlier ones. @param {Card[]} cards */
  async #before(cards) {
    const query = { type: "search", scene: this.#scene, before: cards[0]?.seq, limit: PAGE };
    /** @type {{entries: Card[], more: boolean}} */
    const { entries, more } = await this.#table.query(query);
    return { cards: [...entries.reverse(), ...cards], hasOlder: more };
  }

  /** @param {() => Promise<void>} work */
  #step(work) {
    const done = this.#steps.then(work).then(this.#changed);
    this.#steps = done.catch(() => {});
    return done;
  }
}
