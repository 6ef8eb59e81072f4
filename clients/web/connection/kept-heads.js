/** @typedef {{seq: number, hash: string, seen: string}} Head */
/** @typedef {{heads: Head[], contradicted: Head | null}} Kept */

const MOST = 200;

/**
 * Hashes that a browser has seen at the head of one table's log. Each covers all the entries
 * before it, so a server that has rewritten or lost any of those no longer has it.
 */
export class KeptHeads {
  #key;
  #lasting;
  #hashAt;
  /** @type {Kept} */
  #kept = { heads: [], contradicted: null };
  /** While this is false nothing is kept, since a new head would hide a dispute over an old one. */
  #agreed = false;

  /**
   * @param {string} table @param {boolean} lasting whether to use local storage
   * @param {(seq: number) => Promise<string | undefined>} hashAt asks the server
   */
  constructor(table, lasting, hashAt) {
    this.#key = `holotable-heads ${table}`;
    this.#lasting = lasting;
    this.#hashAt = hashAt;
    this.#read();
  }

  /** Oldest first. */
  get all() {
    return this.#read().heads;
  }

  /** The earliest head that the server no longer has, until that is acknowledged. */
  get contradicted() {
    return this.#kept.contradicted;
  }

  /** Ask the server for the kept heads. Call it at each connection, before keeping any more. */
  async compare() {
    this.#agreed = false;
    const heads = this.all;
    // All the heads after a contradicted one are contradicted too, so try the last, then bisect.
    let [sound, limit] = [0, heads.length];
    for (let at = limit - 1; sound < limit; at = (sound + limit) >> 1) {
      const { seq, hash } = /** @type {Head} */ (heads[at]);
      if ((await this.#hashAt(seq)) === hash) sound = at + 1;
      else limit = at;
    }
    const contradicted = heads[sound];
    if (contradicted) this.#write({ heads: heads.slice(0, sound), contradicted });
    this.#agreed = true;
  }

  /** @param {number} seq @param {string} hash */
  keep(seq, hash) {
    if (!this.#agreed) return;
    const { heads, contradicted } = this.#read();
    const other = heads.find((each) => each.seq === seq && each.hash !== hash);
    if (other) this.#write({ heads: heads.filter((e) => e.seq < seq), contradicted: other });
    else if (seq > (heads.at(-1)?.seq ?? 0)) {
      const head = { seq, hash, seen: new Date().toISOString() };
      this.#write({ heads: [...thinned(heads), head], contradicted });
    }
  }

  acknowledge() {
    this.#write({ ...this.#read(), contradicted: null });
  }

  /** Another tab may have written since. */
  #read() {
    try {
      const stored = this.#lasting && localStorage.getItem(this.#key);
      if (stored) this.#kept = JSON.parse(stored);
    } catch {
      this.#lasting = false; // Storage is barred, so the heads last as long as the page.
    }
    return this.#kept;
  }

  /** @param {Kept} kept */
  #write(kept) {
    this.#kept = kept;
    try {
      if (this.#lasting) localStorage.setItem(this.#key, JSON.stringify(kept));
    } catch {
      this.#lasting = false;
    }
  }
}

/** When there are too many, every other one of the older half goes. @param {Head[]} heads */
function thinned(heads) {
  return heads.length < MOST ? heads : heads.filter((_, at) => at >= MOST / 2 || at % 2 === 0);
}
