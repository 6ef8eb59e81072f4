/** @import { State, Update } from "./wire.js" */

/**
 * The entries after `since` and up to `until`, with the state on either side of them.
 * @typedef {{since: number, until: number, earlier: State, now: State}} Missed
 */

/** After this many entries that the person has watched, a summary is no longer news. */
const FRESH_FOR = 5;

/** What a person has missed, with the page closed, out of sight or cut off from the server. */
export class Absence {
  /** @type {Missed | null} */
  missed = null;

  #watching = true;
  /** A page that was frozen is handed its entries only after it wakes. They were missed too. */
  #waking = false;
  /** The last entry that was on a page in sight. @type {{seq: number, state: State} | null} */
  #seen = null;

  /** @param {number} seq @param {State} state as it was when an earlier visit ended */
  resume(seq, state) {
    this.#seen = { seq, state };
    this.missed = null;
  }

  leave() {
    this.#watching = false;
    this.missed = null;
  }

  /**
   * @param {number} seq @param {State | null} state
   * @param {() => Promise<unknown>} roundTrip its answer comes after any entries on their way
   */
  async return(seq, state, roundTrip) {
    const wasAway = !this.#watching;
    this.#watching = true;
    if (state) this.catchUp(seq, state);
    if (!wasAway) return;
    this.#waking = true;
    await roundTrip();
    this.#waking = false;
  }

  /** The table has come this far, unwatched. @param {number} seq @param {State} state */
  catchUp(seq, state) {
    if (!this.#watching && this.#seen) return;
    const seen = this.#seen;
    this.#seen = { seq, state };
    if (!seen || seq === seen.seq) return;
    // A phone wakes first, and only then finds that its connection was dead.
    const { since, earlier } =
      this.missed?.until === seen.seq ? this.missed : { since: seen.seq, earlier: seen.state };
    this.missed = seq > seen.seq ? { since, until: seq, earlier, now: state } : null;
  }

  /**
   * An entry has come as it was played. The summary goes once it is untrue, answered or old.
   * @param {Update} update @param {State} state @param {string} seat
   */
  follow(update, state, seat) {
    if (!this.#watching) return;
    if (this.#waking) return this.catchUp(update.seq, state);
    this.#seen = { seq: update.seq, state };
    const untrue = state.seats[seat]?.characters.some((id) => id in update.characters);
    const old = this.missed && update.seq - this.missed.until >= FRESH_FOR;
    if (untrue || old || update.seat === seat) this.missed = null;
  }
}
