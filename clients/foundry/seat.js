// This tab's connection to the table.

/** @import { Address } from "../web/connection/address.js" */
import { socketUrl } from "../web/connection/address.js";
import { offline } from "../web/connection/socket.js";
import { Refusal, Table } from "../web/holotable.js";
import { tell } from "./notices.js";
import { token, venue } from "./settings.js";

/** Fires `seated` when `table` is replaced, `connected` each time it goes live, and `news` on each entry. */
class Seat extends EventTarget {
  /** @type {Table | null} */
  table = null;

  /** Connect as the settings now say. */
  take() {
    const [where, secret] = [venue(), token()];
    const address = where && secret ? { ...where, token: secret } : null;
    const same = JSON.stringify(address) === JSON.stringify(this.table?.address);
    if (same && this.table?.condition !== "closed") return;
    const old = this.table;
    this.table = address && this.#open(address);
    old?.close();
    this.dispatchEvent(new Event("seated"));
  }

  /** The table, if it can be played at now. */
  get live() {
    return this.table?.condition === "live" && this.table.game ? this.table : null;
  }

  /** The same, or a refusal that says why not. */
  require() {
    if (this.live) return this.live;
    if (!this.table) throw new Refusal("no_seat", "Type /holo, and paste your invite link.");
    throw this.table.condition === "connecting" ? offline() : trouble(this.table);
  }

  /** @param {Address} address */
  #open(address) {
    const table = new Table(address, { keepIds: true });
    let [wasLive, complained] = [false, ""];
    table.addEventListener("update", (event) => {
      const { detail } = /** @type {CustomEvent} */ (event);
      this.dispatchEvent(new CustomEvent("news", { detail }));
    });
    table.addEventListener("change", () => {
      if (table !== this.table) return;
      const live = this.live !== null;
      if (live && !wasLive) {
        if (complained) tell("Connected again.", "info");
        complained = "";
        this.dispatchEvent(new Event("connected"));
      }
      wasLive = live;
      if (["lost", "closed"].includes(table.condition) && complained !== table.condition) {
        complained = table.condition;
        tell(trouble(table).message);
      }
    });
    return table;
  }
}

export const seat = new Seat();

/** A browser does not say why a socket failed, so name the likely causes. @param {Table} table */
function trouble({ address, refusal }) {
  const url = socketUrl(address.server);
  if (refusal && refusal.code !== "insecure_server") return refusal;
  const blocked = location.protocol === "https:" && url.startsWith("ws:");
  const cause = blocked
    ? "Foundry is served over https, so the browser needs wss://. Serve Holotable with TLS or " +
      "behind a proxy, and have the GM set its https:// address."
    : `Check that it is running, that this computer can reach it, and that any --allow-origin it was ` +
      `given includes ${location.origin}.`;
  return new Refusal("offline", `Cannot reach ${url}. ${cause} Foundry carries on without it.`);
}
