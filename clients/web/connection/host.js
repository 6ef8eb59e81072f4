/** @import { Fields, Lobby, SeatLink } from "./wire.js" */
import { offline, randomId, Socket } from "./socket.js";

/** The host's line to a server's lobby. It fires `change` after anything has changed. */
export class Host extends EventTarget {
  /** @type {Lobby | null} */
  lobby = null;
  /** @type {Socket} */
  #socket;
  /** What has come of each download, by its request's id. @type {Map<string, string[]>} */
  #chunks = new Map();

  /** @param {string} server @param {string} token */
  constructor(server, token) {
    super();
    this.#socket = new Socket(server, {
      hello: () => ({ type: "host_hello", token }),
      receive: (message) => {
        if (message.type === "chunk") return this.#chunks.get(message.id)?.push(message.text);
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

  /**
   * @param {string} table @param {string} [token] one that was kept, and is used if it still works
   * @returns {Promise<SeatLink & {table: string}>} a GM's seat
   */
  openTable(table, token) {
    return this.#ask({ type: "open_table", table, token });
  }

  /** @param {string} table @param {{name?: string, archived?: boolean}} changes */
  changeTable(table, changes) {
    return this.#ask({ type: "change_table", table, ...changes });
  }

  /** @param {string} table */
  listWebhooks(table) {
    return this.#ask({ type: "list_webhooks", table });
  }

  /** @param {string} table @param {string | null} scene @param {string | null} address null stops it */
  setWebhook(table, scene, address) {
    return this.#ask({ type: "set_webhook", table, scene, address });
  }

  /** @returns {Promise<{file: File, damage: string[]}>} */
  async downloadBackup() {
    const [id, chunks] = [randomId(), /** @type {string[]} */ ([])];
    this.#chunks.set(id, chunks);
    try {
      const { name, media_type, damage } = await this.#ask({ type: "download_backup", id });
      return { file: new File(chunks, name, { type: media_type }), damage };
    } finally {
      this.#chunks.delete(id);
    }
  }

  /** @param {{size: number, offset: number, data: string}} piece of a file, in base64 */
  uploadBackup(piece) {
    return this.#ask({ type: "upload_backup", ...piece });
  }

  /** @returns {Promise<{restored: string[], skipped: string[]}>} the names of the uploaded tables */
  restoreBackup() {
    return this.#ask({ type: "restore_backup" });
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
