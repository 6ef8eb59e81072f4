/** @import { Fields, Json } from "./wire.js" */
import { socketUrl } from "./address.js";

const PROTOCOL = 1;
const MESSAGE_BYTES = 1024 * 1024;
const RETRY_MS = [250, 500, 1000, 2000, 4000];
const GREETING_MS = 30_000;
/** Refusals of a hello that may not be repeated if it is sent again. */
const PASSING = ["bad_since", "no_hello", "server_error", "storage_failed", "too_many_connections"];

/** Refusals after which a token is of no more use. */
export const DEAD_LINK = ["bad_token", "revoked"];

/** The server's no. Programs read the code, and people the message. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** `crypto.randomUUID` is absent over plain http, and this is not. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @typedef {"connecting" | "live" | "lost" | "closed"} Condition
 * @typedef {object} Listener
 * @property {() => Fields} hello the first message of each connection
 * @property {(message: Json) => void} receive any message that settles no request
 * @property {() => void} changed told when `condition` does
 * @typedef {object} Waiting
 * @property {string} text
 * @property {boolean} inDoubt whether it is a command that may have been stored
 * @property {(reply: Json) => void} resolve
 * @property {(why: Error) => void} reject
 */

/** A websocket that reconnects, and sends again whatever had no answer, under the same id. */
export class Socket {
  /** @type {Condition} */
  condition = "connecting";
  /** Why the server last turned it away. @type {Refusal | null} */
  refusal = null;

  #url;
  #listener;
  /** @type {WebSocket | null} */
  #wire = null;
  /** @type {Map<string, Waiting>} */
  #waiting = new Map();
  #failures = 0;
  #timer = 0;

  /** @param {string} server @param {Listener} listener */
  constructor(server, listener) {
    this.#url = socketUrl(server);
    this.#listener = listener;
    this.#timer = setTimeout(() => this.#open());
  }

  /**
   * Resolves with the message that answers this one, or rejects with a `Refusal`.
   * @param {Fields} message
   * @returns {Promise<Json>}
   */
  request(message) {
    const id = message.id ?? randomId();
    const text = wellFormed(JSON.stringify({ ...message, id }));
    return new Promise((resolve, reject) => {
      if (this.condition === "closed") throw this.refusal ?? closed();
      if (new Blob([text]).size > MESSAGE_BYTES) {
        throw new Refusal("too_large", "That is more than the 1 MiB that one message may hold.");
      }
      if (this.#waiting.has(id)) throw new Refusal("id_reused", "That is already on its way.");
      this.#waiting.set(id, { text, inDoubt: false, resolve, reject });
      if (this.condition === "live") this.#wire?.send(text);
    });
  }

  /** Give up on the present connection, and make another. */
  reconnect() {
    if (this.condition === "closed") return;
    this.#hangUp();
    const delay = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#timer = setTimeout(() => this.#open(), delay);
    this.#become("lost");
  }

  /** @param {Refusal | null} refusal */
  close(refusal = null) {
    this.#hangUp();
    this.refusal = refusal;
    this.abandon(refusal ?? closed());
    this.#become("closed");
  }

  /** Give up on whatever has had no answer, so that it is not sent again. @param {Refusal} why */
  abandon(why) {
    for (const { reject } of this.#waiting.values()) reject(why);
    this.#waiting.clear();
  }

  #open() {
    try {
      this.#wire = new WebSocket(this.#url);
    } catch {
      const why = `The browser will not open ${this.#url}. A page served over https needs wss://.`;
      this.close(new Refusal("insecure_server", why));
      return;
    }
    const wire = this.#wire;
    wire.onopen = () =>
      wire.send(JSON.stringify({ ...this.#listener.hello(), protocol: PROTOCOL }));
    wire.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    wire.onclose = () => this.reconnect();
    this.#timer = setTimeout(() => this.reconnect(), GREETING_MS);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#wire) return;
    this.#wire.onopen = this.#wire.onmessage = this.#wire.onclose = null;
    this.#wire.close();
    this.#wire = null;
  }

  /** @param {Json} message */
  #receive(message) {
    const refusal = message.type === "refused" && new Refusal(message.code, message.message);
    const waiting = message.type !== "chunk" && this.#waiting.get(message.id);
    if (waiting && refusal) {
      waiting.inDoubt ||= refusal.code === "in_doubt";
      // Only its own id, and a database that works, can settle it without spending twice.
      if (waiting.inDoubt && ["in_doubt", "storage_failed"].includes(refusal.code)) {
        return this.reconnect();
      }
    }
    if (waiting) {
      this.#waiting.delete(message.id);
      if (refusal) waiting.reject(refusal);
      else waiting.resolve(message);
      return;
    }
    this.#listener.receive(message);
    if (refusal && PASSING.includes(refusal.code)) this.refusal = refusal;
    else if (refusal) this.close(refusal);
    else if (this.condition !== "live") this.#greeted();
  }

  #greeted() {
    clearTimeout(this.#timer);
    this.#failures = 0;
    this.refusal = null;
    for (const { text } of this.#waiting.values()) this.#wire?.send(text);
    this.#become("live");
  }

  /** @param {Condition} condition */
  #become(condition) {
    this.condition = condition;
    this.#listener.changed();
  }
}

/**
 * JSON with no half of an emoji in it, such as text that was cut short may end in. The server
 * could not read the message, nor even say which one it was refusing.
 * @param {string} json
 */
function wellFormed(json) {
  return json.replace(/\\(?:\\|ud[89a-f]..)/g, (found) => (found.length > 2 ? "\uFFFD" : found));
}

function closed() {
  return new Refusal("closed", "The connection has been closed.");
}

export function offline() {
  return new Refusal("offline", "The server cannot be reached. Try again when it is back.");
}
