// The stand-alone page. It alone knows of the address bar and of storage.

import { DEAD_LINK } from "../connection/socket.js";
import { Host, LobbyElement, Table, WholeTableElement } from "../holotable.js";
import { closeDialogsOnBack } from "./back.js";
import { forgetSeat, keepSeat, recall, remember } from "./memory.js";
import { notifyOf, wireBell } from "./notifications.js";

const server = location.origin + location.pathname;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const [home, bell, theme] = /** @type {[HTMLElement, HTMLElement, HTMLElement]} */ ([
  .../** @type {HTMLTemplateElement} */ (document.querySelector("template")).content.children,
]);
/** @type {Table | Host | null} */
let connection = null;

/** Show what the fragment names, and take any token out of it. */
function route() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [table, seat, host] = [fields.get("table"), fields.get("seat"), fields.get("host")];
  const seats = recall().seats.filter((e) => e.table === table && (!seat || e.seat === seat));
  // A player who has also opened the reading link is still a player.
  const kept = seats.find((each) => !each.watching) ?? seats[0];
  const entry = Number(fields.get("entry")?.match(/^\d+/)?.[0]);
  const token = fields.get("token") ?? kept?.token;
  if (host) remember({ host });
  connection?.close();
  if (table && entry) remember({ awaited: { table, entry } });
  if (table && token) showTable(table, token);
  else showLobby(table && entry ? noSeatFor(entry) : "");
}

/** @param {Record<string, string>} fields */
function showAddress(fields) {
  const fragment = String(new URLSearchParams(fields));
  if (location.hash.slice(1) === fragment) return;
  history.replaceState(null, "", fragment ? `#${fragment}` : location.pathname);
}

/** @param {number} entry */
function noSeatFor(entry) {
  return (
    `That link is to entry ${entry} of a table where this browser has no seat. Open your own ` +
    "link to the table, or the reading link that its GM has published, and you will come to it."
  );
}

/** @param {string} notice */
function showLobby(notice) {
  const { host: token, seats } = recall();
  const host = token ? new Host(server, token) : null;
  host?.addEventListener("change", () => {
    if (host.refusal?.code === "bad_token" && recall().host === token) remember({ host: "" });
  });
  connection = host;
  const lobby = new LobbyElement();
  lobby.show(host, seats, notice);
  lobby.append(theme);
  lobby.addEventListener("holotable-enter", (event) => {
    const { server: theirs = server, table, token } = /** @type {CustomEvent} */ (event).detail;
    if (theirs !== server)
      return location.assign(`${theirs}#${new URLSearchParams({ table, token })}`);
    history.pushState(null, "", location.pathname);
    connection?.close();
    showTable(table, token);
  });
  lobby.addEventListener("holotable-forget", (event) =>
    forgetSeat(/** @type {CustomEvent<string>} */ (event).detail),
  );
  showAddress({});
  document.title = "Holotable";
  main.replaceChildren(lobby);
}

/** @param {string} id @param {string} token */
function showTable(id, token) {
  const known = recall().seats.find((each) => each.token === token);
  let kept = known ?? { table: id, token, seat: "", name: "A table", gm: false, seq: 0 };
  // Kept before the server has answered, so that a reload does not lose the only copy.
  keepSeat(kept);
  const table = new Table({ server, table: id, token }, { lastVisit: kept.seq, keepIds: true });
  connection = table;
  let addressed = false;
  function keep() {
    const { state, seat, isGm, refusal } = table;
    // A seat outlasts a server that lacks its table, as the demo does on the campaign's port.
    if (refusal && DEAD_LINK.includes(refusal.code)) forgetSeat(token);
    if (!state || table.condition !== "live") return;
    const seq = document.hidden ? kept.seq : table.seq;
    if (seq !== kept.seq || seat !== kept.seat) {
      kept = {
        ...kept,
        seat,
        name: state.name,
        gm: isGm,
        seq,
        watching: table.role === "spectator",
      };
      keepSeat(kept);
    }
    // Once only: an update may come after a link is followed, and before `route` has read it.
    if (!addressed) showAddress({ table: id, seat });
    addressed = true;
    document.title = `${table.acting.length ? "Your turn · " : ""}${state.name} · ${seat}`;
  }
  table.addEventListener("change", keep);
  notifyOf(table);
  document.onvisibilitychange = window.ononline = () => {
    table.setWatching(!document.hidden);
    if (!document.hidden) table.checkConnection();
  };
  table.setWatching(!document.hidden);
  showAddress({ table: id });
  const element = new WholeTableElement();
  element.table = table;
  element.append(home, bell, theme);
  main.replaceChildren(element);
  const { awaited } = recall();
  if (awaited?.table !== id) return;
  remember({ awaited: null });
  element.showEntry(awaited.entry);
}

function showTheme() {
  document.documentElement.style.colorScheme = recall().theme ?? "";
}

theme.addEventListener("click", () => {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  remember({ theme: (recall().theme ?? (dark ? "dark" : "light")) === "dark" ? "light" : "dark" });
  showTheme();
});
addEventListener("hashchange", route);
wireBell(bell);
closeDialogsOnBack();
showTheme();
route();
