/** @import { Fields, Lobby, SeatLink } from "./wire.js" */
import { offline, Socket } from "./socket.js";

/** The host's line to a server's lobby. It fires `change` after anything has changed. */
export class Host extends EventTarget {
  /** @type {Lobby | null} */
  lobby = null;
  /** @type {Socket} */
  #socket;

  /** @param {string} server @param {string} token */
  constructor(server, token) {
    super();
    this.#socket = new Socket(server, {
      hello: () => ({ type: "host_hello", token }),
      receive: (message) => {
        if (message.type === "lobby") this.lobby = message;
        this.dispatchEvent(new Event("change"));
      },
      changed: () => {
        // The lobby does not know a repeat, so it would create the table twice.
        if (this.condition === "lost") this.#socket.abandon(offline());
        this.dispatchEvent(new Event("change"));
      },
    });
  }

  get condition() {
    return this.#socket.condition;
  }

  get refusal() {
    return this.#socket.refusal;
  }

  /**
   * @param {{name: string, ruleset: string, options: Fields, packs: string[]}} table
   * @returns {Promise<SeatLink & {table: string}>} the GM's seat
   */
  createTable(table) {
    return this.#ask({ type: "create_table", ...table });
  }

  /** @param {string} table @returns {Promise<SeatLink & {table: string}>} the host's own seat */
  openTable(table) {
    return this.#ask({ type: "open_table", table });
  }

  /** @param {string} [address] one of the lobby's, in place of the likeliest */
  openToNetwork(address) {
    return this.#ask({ type: "open_to_network", address });
  }

  /** The lobby answers only `text`. @param {Fields} query */
  query(query) {
    return this.#ask({ type: "query", query });
  }

  close() {
    this.#socket.close();
  }

  /** @param {Fields} message */
  async #ask(message) {
    if (this.condition !== "live") throw this.refusal ?? offline();
    return (await this.#socket.request(message)).result;
  }
}
