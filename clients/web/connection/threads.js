/** @import { Table } from "./table.js" */
/** @import { Thread, Update, Waiting } from "./wire.js" */
import { ReadMarks } from "./read-marks.js";
import { SceneLog } from "./scene-log.js";
import { unlessRefusal } from "./table.js";

const LONGEST_TIMER_MS = 3_600_000;

/** A table's scenes as threads: which is being read, what is unread, and what waits in any. */
export class Threads {
  /** The open scenes, and then the closed ones. @type {Thread[]} */
  all = [];
  /** The scene whose log is on show, or null for the whole table's. @type {string | null} */
  chosen = null;
  /** @type {SceneLog | null} */
  log = null;
  /** Null until the server has said. @type {Waiting[] | null} */
  waiting = null;

  #table;
  #changed;
  #lasting;
  /** @type {ReadMarks | null} */
  #marks = null;
  /** The last entry that the counts of unread ones take in. */
  #counted = 0;
  /** The last entry that was on show in the whole table's log. */
  #watched = 0;
  #steps = Promise.resolve();
  #askingAgain = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {Table} table @param {boolean} lasting @param {() => void} changed */
  constructor(table, lasting, changed) {
    this.#table = table;
    this.#lasting = lasting;
    this.#changed = changed;
  }

  /** Whether players run their own scenes here. */
  get byPost() {
    return Boolean(this.#table.state?.options.players_run_scenes);
  }

  /** The open scene whose log is on show, which is where the GM's forms start. */
  get here() {
    return this.chosen && this.#table.state?.scenes[this.chosen] ? this.chosen : undefined;
  }

  get several() {
    return this.all.length > 1;
  }

  get unread() {
    return this.all.reduce((sum, each) => sum + each.unread, 0);
  }

  /** The seat has been taken, perhaps again. */
  welcome() {
    const { address, seat, seq, lastVisit, own, state } = this.#table;
    const first = !this.#marks;
    this.#marks ??= new ReadMarks(address.table, seat, this.#lasting);
    const { since } = this.#marks.get();
    // A mark past the end means that the server has gone back to a backup.
    if (since === undefined || since > seq)
      this.#marks.set({ since: Math.min(lastVisit || seq, seq), read: {} });
    this.#watched = seq;
    const home = own.map((id) => state?.characters[id]?.scene).find((id) => id && id !== "main");
    if (first && this.byPost && home) this.#turnTo(home);
    else this.log?.load().catch(unlessRefusal);
    this.#step(() => this.#list());
    this.#askWhatWaits();
  }

  /** @param {string | null} scene */
  choose(scene) {
    this.#turnTo(scene);
    this.#table.search.find({});
  }

  /** @param {Update} update */
  follow(update) {
    const { seat, state, own } = this.#table;
    this.log?.add(update, state?.session ?? 0).catch(unlessRefusal);
    if (update.seq < this.#table.seq) return; // the welcome has counted it
    const recast = update.events.some(({ type }) =>
      ["scene_opened", "scene_closed"].includes(type),
    );
    this.#step(async () => (recast || update.revised_from ? this.#list() : this.#count(update)));
    // The log follows this seat's own move, so that it never seems to have come to nothing.
    const entered = update.events.some((e) => e.type === "moved" && own.includes(e.character));
    // What concerns the whole table, such as a seed or a seat, is no reason to leave a thread.
    const placed = update.events.some((each) => each.character || each.scene);
    const follows = (this.chosen && placed) || (this.byPost && entered);
    if (update.seat === seat && update.scene && follows) this.#turnTo(update.scene);
    if (update.table || update.seat === seat || own.some((id) => id in update.characters)) {
      this.#askWhatWaits();
    }
  }

  /** The log is in sight. The whole table's counts only for what arrives while it is. */
  markRead() {
    const seq = this.#counted;
    if (!this.#marks || (this.log && !this.log.loaded)) return;
    const { since = 0, read } = this.#marks.get();
    const isRead = (/** @type {Thread} */ { scene, unread, first = 0 }) =>
      unread && (this.chosen ? scene === this.chosen : !this.several || first > this.#watched);
    const done = this.all.filter(isRead);
    for (const each of done) each.unread = 0;
    const further = Object.fromEntries(done.map(({ scene }) => [scene, seq]));
    if (!this.unread && seq > since) this.#marks.set({ since: seq, read: {} });
    else if (done.length) this.#marks.set({ read: { ...read, ...further } });
    if (done.length) this.#changed();
  }

  /** The log is out of sight, so what has come so far was not watched. */
  markUnwatched() {
    this.#watched = this.#table.seq;
  }

  /** Stop showing an invitation, or the answer to a contest. @param {string} key */
  putAway(key) {
    const kept = this.#marks?.get().seen.slice(-50) ?? [];
    this.#marks?.set({ seen: [...kept, key] });
    this.waiting = this.waiting?.filter((each) => each.key !== key) ?? null;
    this.#changed();
  }

  close() {
    clearTimeout(this.#timer);
  }

  /** @param {string | null} scene */
  #turnTo(scene) {
    if (scene === this.chosen) return;
    this.chosen = scene;
    this.markUnwatched();
    const { since = this.#table.seq, read = {} } = this.#marks?.get() ?? {};
    this.log = scene
      ? new SceneLog(this.#table, scene, Math.max(since, read[scene] ?? 0), this.#changed)
      : null;
    this.log?.load().catch(unlessRefusal);
  }

  async #list() {
    const { since, read } = this.#marks?.get() ?? {};
    /** @type {{scenes: Thread[], seq: number}} */
    const { scenes, seq } = await this.#table.query({ type: "scenes", since, read });
    // Where nothing was unread before, all that is unread now has come since.
    const firsts = new Map(this.all.map((e) => [e.scene, e.unread ? e.first : this.#counted + 1]));
    const fresh = this.#counted ? this.#counted + 1 : 0;
    this.all = scenes.map((e) => ({
      ...e,
      first: firsts.has(e.scene) ? firsts.get(e.scene) : fresh,
    }));
    this.#counted = seq;
    // Its opening has been undone.
    if (seq >= this.#table.seq && !scenes.some(({ scene }) => scene === this.chosen))
      this.#turnTo(null);
  }

  /** @param {Update} update */
  #count({ seq, seat, scene }) {
    if (seq <= this.#counted) return;
    this.#counted = seq;
    const thread = this.all.find((each) => each.scene === scene);
    if (!thread || seat === this.#table.seat) return;
    if (!thread.unread) thread.first = seq;
    thread.unread += 1;
  }

  /** A burst of entries asks once. A turn also becomes late with no entry at all. */
  #askWhatWaits() {
    if (this.#askingAgain || this.#table.role === "spectator") return;
    this.#askingAgain = true;
    this.#step(async () => {
      this.#askingAgain = false;
      /** @type {{waiting: Waiting[], recheck: number | null}} */
      const { waiting, recheck } = await this.#table.query({ type: "waiting" });
      const seen = this.#marks?.get().seen ?? [];
      this.waiting = waiting.filter(({ key }) => !seen.includes(key));
      clearTimeout(this.#timer);
      if (recheck === null) return;
      const wait = Math.min(recheck * 1000, LONGEST_TIMER_MS);
      this.#timer = setTimeout(() => this.#askWhatWaits(), wait);
    });
  }

  /** @param {() => Promise<unknown>} work */
  #step(work) {
    const done = this.#steps.then(work).then(this.#changed).catch(unlessRefusal);
    this.#steps = done.catch(reportError);
  }
}
