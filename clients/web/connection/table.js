/** @import { Address } from "./address.js" */
/** @import * as Wire from "./wire.js" */
import { Absence } from "./absence.js";
import { Excerpt } from "./excerpt.js";
import { KeptHeads } from "./kept-heads.js";
import { Log } from "./log.js";
import { Replay } from "./replay.js";
import { Search } from "./search.js";
import { SentIds } from "./sent-ids.js";
import { offline, Refusal, randomId, Socket } from "./socket.js";
import { Threads } from "./threads.js";

const PULSE_MS = 15_000;
const WAKING_MS = 3000;

/**
 * One seat's live copy of a table. The elements draw it, and nothing in it touches the page.
 *
 * It fires `change` after anything has changed, and `update` (a CustomEvent whose detail is the
 * server's message) once for each entry, in order, also for those missed while disconnected.
 */
export class Table extends EventTarget {
  seat = "";
  /** @type {Wire.Role} */
  role = "spectator";
  seq = 0;
  head = "";
  /** @type {Wire.State | null} */
  state = null;
  /** @type {Wire.Description | null} */
  game = null;
  /** The seats that are connected. @type {string[]} */
  online = [];
  /** @type {Replay | null} */
  replay = null;
  /** What the log shows in place of its latest cards. @type {Excerpt | null} */
  excerpt = null;
  /** The entry that was last asked for: a new object each time. @type {{entry: number} | null} */
  sought = null;
  log = new Log(
    (query) => this.query(query),
    () => this.#changed(),
  );
  search = new Search(this, () => this.#changed());

  #absence = new Absence();
  #socket;
  #sent;
  #pulse;
  /** The last entry that `update` has told of. It trails `seq` while catching up. */
  #heard = 0;
  /** @type {Map<string, Promise<Wire.Menu>>} */
  #menus = new Map();

  /**
   * @param {Address} address
   * @param {{lastVisit?: number, keepIds?: boolean}} options `lastVisit` is the `seq` that this
   *   seat last saw; `keepIds` is whether `sentIds`, `heads`, a draft and what is unread
   *   last between visits
   */
  constructor(address, { lastVisit = 0, keepIds = false } = {}) {
    super();
    this.address = address;
    this.lastVisit = lastVisit;
    this.lasting = keepIds;
    const { server, table, token } = address;
    this.#sent = new SentIds(table, keepIds);
    this.heads = new KeptHeads(table, keepIds, async (seq) => (await this.log.card(seq))?.head);
    this.threads = new Threads(this, keepIds, () => this.#changed());
    this.#socket = new Socket(server, {
      hello: () => ({ type: "hello", table, token, since: this.#heard || null, presence: true }),
      receive: (message) => this.#receive(message),
      changed: () => this.#changed(),
    });
    this.#pulse = setInterval(() => this.checkConnection(PULSE_MS), PULSE_MS);
  }

  get condition() {
    return this.#socket.condition;
  }

  /** Why the server last turned this seat away. */
  get refusal() {
    return this.#socket.refusal;
  }

  get isGm() {
    return this.role === "gm";
  }

  /** The state to draw: that of the replay, if one is open. */
  get shown() {
    return this.replay?.state ?? this.state;
  }

  /** Whether to offer anything that sends a command. */
  get canAct() {
    const inPlay = !this.replay && !this.state?.archived;
    return this.role !== "spectator" && inPlay && this.condition !== "closed";
  }

  /** The characters that were given to this seat. */
  get own() {
    return this.state?.seats[this.seat]?.characters ?? [];
  }

  /** Those of this seat's characters whose turn it is. */
  get acting() {
    const turns = Object.values(this.state?.scenes ?? {}).map(({ combat }) => combat?.turn);
    const out = this.game?.out_conditions ?? [];
    const isUp = (/** @type {string} */ id) =>
      !this.state?.characters[id]?.conditions.some((each) => out.includes(each));
    return this.own.filter((id) => turns.includes(id) && isUp(id));
  }

  /** What happened while nobody was watching, for as long as that is news. */
  get missed() {
    return this.#absence.missed;
  }

  /** The ids of this player's commands, for `holotable verify --ids`. */
  get sentIds() {
    return this.#sent.of(this.seat);
  }

  /** @param {string} character */
  controls(character) {
    return this.isGm || this.own.includes(character);
  }

  /** @param {string} character */
  nameOf(character) {
    return (
      (this.shown?.characters[character] ?? this.state?.characters[character])?.name ?? character
    );
  }

  /** Resolves once the state and the game are known; rejects if the seat is turned away. */
  async ready() {
    while (!(this.state && this.game)) {
      if (this.condition === "closed") throw this.refusal ?? offline();
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
  }

  /**
   * Send a command. If the connection drops before the answer, it is sent again under the same
   * id, so it takes effect once. While there is no connection it is refused.
   * @param {Wire.Command} command
   * @param {{id?: string, visibility?: Wire.Visibility, faces?: number[], post?: string}} options
   * @returns {Promise<Wire.Accepted>}
   */
  async send(command, { id = randomId(), ...options } = {}) {
    if (this.condition !== "live") throw this.refusal ?? offline();
    // A GM's export is the whole log, which is no one seat's to check.
    if (!this.isGm) this.#sent.add(this.seat, id);
    return this.#socket.request({ type: "command", id, command, ...options });
  }

  /** @param {Wire.Fields} query @returns {Promise<Wire.Json>} */
  async query(query) {
    return (await this.#socket.request({ type: "query", query })).result;
  }

  /** A character's actions and numbers. It is the same promise until an update makes it stale.
   * @param {string} character @returns {Promise<Wire.Menu>} */
  menu(character) {
    const known = this.#menus.get(character);
    if (known) return known;
    const menu = this.query({ type: "actions", character });
    this.#menus.set(character, menu);
    // One that was refused is asked for again after the next update, whatever that changes.
    menu.catch(() =>
      this.addEventListener("update", () => this.#menus.delete(character), { once: true }),
    );
    return menu;
  }

  /** Show the log around an entry, however far back it is. @param {number} entry */
  async showEntry(entry) {
    if (!(entry >= 1 && entry <= this.seq)) {
      const message = `There is no entry ${entry}; the latest is ${this.seq}.`;
      throw new Refusal("unknown_entry", message);
    }
    const held = this.log.cards.some(({ seq }) => seq === entry);
    const excerpt = held ? null : new Excerpt(this.log, entry, () => this.#changed());
    await excerpt?.load();
    Object.assign(this, { excerpt, sought: { entry }, replay: null });
    this.#changed();
  }

  /** Go back to the latest cards. */
  showLatest() {
    this.excerpt = this.sought = null;
    this.#changed();
  }

  async startReplay() {
    const replay = new Replay(this, () => this.#changed());
    await replay.open(this.state?.session ?? 1);
    this.replay = replay;
    this.#changed();
  }

  endReplay() {
    this.replay = null;
    this.#changed();
  }

  /** Say whether the page is in sight. @param {boolean} watching */
  setWatching(watching) {
    const roundTrip = () => this.query({ type: "online" }).catch(unlessRefusal);
    if (watching) this.#absence.return(this.seq, this.state, roundTrip);
    else this.#absence.leave();
    this.#changed();
  }

  dismissMissed() {
    this.#absence.missed = null;
    this.#changed();
  }

  /**
   * Connect afresh unless the server answers in time. A phone that has slept, or has changed
   * networks, may hold a socket that is dead but was never closed.
   */
  checkConnection(patience = WAKING_MS) {
    if (this.condition !== "live") return;
    const timer = setTimeout(() => this.condition === "live" && this.#socket.reconnect(), patience);
    this.query({ type: "online" })
      .catch(unlessRefusal)
      .finally(() => clearTimeout(timer));
  }

  close() {
    clearInterval(this.#pulse);
    this.threads.close();
    this.#socket.close();
  }

  /** @param {Wire.Json} message */
  #receive(message) {
    if (message.type === "welcome") this.#welcome(message);
    else if (message.type === "update") this.#update(message);
    else if (message.type === "online") this.online = message.seats;
    // The server has gone back to a backup, so what is known here is of no use.
    else if (message.code === "bad_since") this.#heard = 0;
    this.#changed();
  }

  /** @param {Wire.Json} welcome */
  #welcome({ seat, role, seq, head, state, online }) {
    if (!this.state && this.lastVisit && this.lastVisit < seq) this.#recallLastVisit();
    this.#absence.catchUp(seq, state);
    Object.assign(this, { seat, role, seq, head, state, online });
    this.#menus.clear();
    this.#describe().catch(unlessRefusal);
    this.#heard ||= seq;
    this.threads.welcome();
    this.log.resume(this.#heard).catch(unlessRefusal);
    this.excerpt?.load().catch(unlessRefusal);
    this.heads.compare().then(() => {
      this.heads.keep(this.seq, this.head);
      this.#changed();
    }, unlessRefusal);
  }

  /** @param {Wire.Update} update */
  #update(update) {
    if (!this.state) return;
    if (update.seq > this.seq) {
      const characters = { ...this.state.characters, ...update.characters };
      for (const id of update.removed ?? []) delete characters[id];
      this.state = { ...this.state, ...update.table, characters };
      [this.seq, this.head] = [update.seq, update.head];
      this.#absence.follow(update, this.state, this.seat);
      for (const id of update.stale_menus ?? [...this.#menus.keys()]) this.#menus.delete(id);
      if (update.new_edition) this.#describe().catch(unlessRefusal);
    }
    this.#heard = update.seq;
    this.heads.keep(update.seq, update.head);
    const revises = update.revised_from || update.events.some(({ type }) => type === "revealed");
    if (revises) this.excerpt?.load().catch(unlessRefusal);
    this.log.add(update, this.state.session).catch(unlessRefusal);
    this.threads.follow(update);
    this.dispatchEvent(new CustomEvent("update", { detail: update }));
  }

  #recallLastVisit() {
    this.query({ type: "state", at: this.lastVisit, as_played: true }).then((earlier) => {
      this.#absence.resume(this.lastVisit, earlier);
      if (this.state) this.#absence.catchUp(this.seq, this.state);
      this.#changed();
    }, unlessRefusal);
  }

  /** A description is long, so it is fetched once for each edition. */
  async #describe() {
    if (this.game && this.game.edition === (await this.query({ type: "edition" })).edition) return;
    this.game = await this.query({ type: "ruleset" });
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

/** For work in the background, whose refusal has no one to be shown to. @param {unknown} error */
export function unlessRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
}
