/** @import { Table } from "./table.js" */
/** @import { Card, Fields } from "./wire.js" */
import { Refusal } from "./socket.js";

const PAGE = 20;
const LARGEST_PAGE = 200;

/** The cards that match some filters. It keeps up with live play, or with the replay. */
export class Search {
  /** Those fields of the `search` query that have a value. @type {Fields} */
  filters = {};
  /** Newest first. @type {Card[]} */
  cards = [];
  more = false;
  /** Whether the server has answered since the search began. */
  answered = false;
  /** Why it gave no cards, if it refused. @type {Refusal | null} */
  refusal = null;

  #table;
  #changed;
  #room = PAGE;
  #fetched = "";
  #fetching = false;

  /** @param {Table} table @param {() => void} changed */
  constructor(table, changed) {
    this.#table = table;
    this.#changed = changed;
    table.addEventListener("change", () => this.#keepUp());
  }

  get active() {
    return Object.keys(this.filters).length > 0;
  }

  /** Whether the log shows what was found. It does not while one match is seen in its place. */
  get shown() {
    return this.active && !this.#table.sought;
  }

  /** Look for something else. With no filters, the search ends. @param {Fields} filters */
  find(filters) {
    const given = Object.entries(filters).filter(([, value]) => (value ?? "") !== "");
    this.filters = Object.fromEntries(given);
    this.#room = PAGE;
    if (!this.active) [this.cards, this.answered, this.#fetched] = [[], false, ""];
    this.#table.showLatest();
  }

  loadMore() {
    this.#room += PAGE;
    return this.#keepUp();
  }

  /** Show an entry among its neighbours. A replay moves to it. @param {number} entry */
  async goTo(entry) {
    const { replay, log, seq } = this.#table;
    const card = replay && entry >= 1 && entry <= seq && (await log.card(entry));
    if (!card) return this.#table.showEntry(entry);
    this.find({});
    if (card.session !== replay.session) await replay.open(card.session);
    await replay.go(entry);
  }

  /** All that the matches depend on. */
  get #wanted() {
    const { replay, seq, head, condition } = this.#table;
    const range = { before: (replay?.at ?? seq) + 1, as_played: replay?.asPlayed ?? false };
    return {
      query: { type: "search", ...this.filters, ...range },
      room: this.#room,
      head,
      condition,
    };
  }

  /** One question is out at a time, so fast typing cannot bring answers out of order. */
  async #keepUp() {
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      while (this.active && this.#fetched !== JSON.stringify(this.#wanted)) {
        const wanted = this.#wanted;
        this.#fetched = JSON.stringify(wanted);
        const found = await this.#fetch(wanted.query, wanted.room);
        if (this.active) Object.assign(this, found, { answered: true });
        this.#changed();
      }
    } finally {
      this.#fetching = false;
    }
  }

  /** @param {Fields} query @param {number} room */
  async #fetch(query, room) {
    /** @type {Card[]} */
    const cards = [];
    let more = true;
    try {
      while (more && cards.length < room) {
        const limit = Math.min(LARGEST_PAGE, room - cards.length);
        const page = await this.#table.query({
          ...query,
          limit,
          before: cards.at(-1)?.seq ?? query.before,
        });
        const replay = query.as_played ? this.#table.replay : null;
        /** @type {Card[]} */
        const hits = page.entries;
        cards.push(...(await Promise.all(hits.map((hit) => replay?.asItWasPlayed(hit) ?? hit))));
        more = page.more;
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { cards: [], more: false, refusal: error };
    }
    return { cards, more, refusal: null };
  }
}
