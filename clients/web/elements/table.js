/** @import { Table } from "../connection/table.js" */
/** @import { State } from "../connection/wire.js" */
import { DEAD_LINK } from "../connection/socket.js";
import { unlessRefusal } from "../connection/table.js";
import { openNewCharacter } from "../dialogs/character.js";
import { openTableMenu } from "../dialogs/menus.js";
import { packUpdateNotice } from "../dialogs/pack-updates.js";
import { proposalNotices } from "../dialogs/proposals.js";
import { newcomersWelcome } from "../dialogs/propose.js";
import { openDownloads } from "../dialogs/record.js";
import { openSeats } from "../dialogs/seats.js";
import { contradictionWarning } from "../drawing/contradiction.js";
import { attempt, button, emptyState } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { seatName } from "../drawing/words.js";
import { ActionsElement } from "./actions.js";
import { ComposerElement } from "./composer.js";
import { TableElement } from "./element.js";
import { LogElement } from "./log.js";
import { MapPane } from "./map-pane.js";
import { PartyElement } from "./party.js";
import { PromptsElement } from "./prompts.js";
import { RestElement } from "./rest.js";
import { SheetElement } from "./sheet.js";
import { ThreadsElement, unreadTag } from "./threads.js";
import { Tidings } from "./tidings.js";
import { TimelineElement } from "./timeline.js";

/** @type {[pane: string, text: string, icon: import("../drawing/icons.js").IconName][]} */
const PANES = [
  ["party", "Party", "party"],
  ["character", "Character", "person"],
  ["map", "Map", "map"],
  ["log", "Log", "log"],
];

/**
 * The whole table: three columns when there is room, and tabs when there is not.
 * The slots `start` and `end` are at either end of its top bar.
 */
export class WholeTableElement extends TableElement {
  #parts = {
    party: new PartyElement(),
    sheet: new SheetElement(),
    actions: new ActionsElement(),
    rest: new RestElement(),
    threads: new ThreadsElement(),
    log: new LogElement(),
    prompts: new PromptsElement(),
    composer: new ComposerElement(),
    timeline: new TimelineElement(),
  };
  #map = new MapPane(this.redraw);
  #tidings = new Tidings(this.#parts.log, () => this.#turnTo("log"), this.redraw);
  #title = h("div.title");
  #tools = h("div.tools", { "data-refusals": true });
  #warnings = h("div.warnings", { role: "status" });
  #missing = h("div", { "data-refusals": true });
  #waiting = h("div.waiting");
  #welcome = h("div");
  #tabs = h("nav.tabs", { "aria-label": "Panes" });
  #panes;
  #pane = "";
  /** @type {Table["sought"]} */
  #sought = null;
  #filters = {};
  /** @type {number | undefined} */
  #missedSince;

  constructor() {
    super("table");
    const { party, sheet, actions, rest, threads, log, prompts, composer, timeline } = this.#parts;
    sheet.toggleAttribute("switches", true);
    this.#panes = h(
      "div.panes",
      { hidden: true },
      h("section.party", { "aria-label": "Party" }, party),
      this.#map.node,
      h(
        "section.character",
        { "aria-label": "Character", tabindex: 0 },
        this.#welcome,
        sheet,
        actions,
        rest,
      ),
      h("section.log", { "aria-label": "Log" }, threads, log, prompts, composer),
    );
    const slot = (/** @type {string} */ name) => h("slot", { name });
    const bar = h("header.bar", {}, slot("start"), this.#title, this.#tools, slot("end"));
    this.body.append(
      bar,
      this.#warnings,
      this.#missing,
      timeline,
      this.#waiting,
      this.#panes,
      this.#tabs,
    );
    this.body.addEventListener("holotable-select", (event) => {
      this.character = /** @type {CustomEvent<string>} */ (event).detail;
      if (event.target !== this.#map.map) this.#turnTo("character");
    });
    this.addEventListener("holotable-acted", () => {
      if (this.#pane !== "map" || !log.offsetParent) this.#turnTo("log");
    });
    this.addEventListener("holotable-consider", (event) => {
      this.#map.map.consider(/** @type {CustomEvent} */ (event).detail);
    });
    this.addEventListener("holotable-open-map", () => {
      this.#map.open();
      this.#turnTo("map");
    });
  }

  /** @param {Table} table */
  draw(table) {
    const state = table.game && table.condition !== "closed" ? table.shown : null;
    // Someone who has been away starts with what she missed.
    const away = table.lastVisit && table.lastVisit < table.seq;
    if (state)
      this.#pane ||= away || (table.threads.byPost && table.own.length) ? "log" : "character";
    if (table.missed && table.missed.since !== this.#missedSince) this.#pane = "log";
    this.#missedSince = table.missed?.since;
    if (table.sought && table.sought !== this.#sought) this.#pane = "log";
    this.#sought = table.sought;
    if (table.search.active && table.search.filters !== this.#filters) this.#pane = "log";
    this.#filters = table.search.filters;
    const chosen = state ? this.#chosen(table, state) : "";
    this.#map.draw(table, chosen);
    const mapless = this.#map.size === "none";
    if (mapless && this.#pane === "map") this.#pane = "character";
    this.body.dataset.map = this.#map.size;
    this.#panes.hidden = this.#tabs.hidden = !state;
    this.body.toggleAttribute("data-replay", Boolean(table.replay));
    this.body.dataset.pane = this.#pane;
    patch(this.#waiting, !state && waiting(table));
    patch(
      this.#warnings,
      state && [
        contradictionWarning(table, this.redraw),
        warning(table),
        yourTurn(table),
        askedToRoll(table, () => this.#turnTo("log")),
        this.#tidings.view(table),
        proposalNotices(this, table),
        packUpdateNotice(this, table),
      ],
    );
    patch(this.#title, title(table, state));
    patch(this.#tools, state && this.#toolbar(table));
    for (const part of Object.values(this.#parts))
      Object.assign(part, { table, character: chosen });
    patch(this.#welcome, state && !chosen && this.#firstSteps(table));
    patch(
      this.#tabs,
      PANES.map((pane) => !(mapless && pane[0] === "map") && this.#tab(table, ...pane)),
    );
  }

  /** Open the log at an entry once the seat has been taken, or say why not. @param {number} entry */
  showEntry(entry) {
    return attempt(this.#missing, async () => {
      await this.table?.ready().catch(unlessRefusal);
      if (this.table?.state) await this.table.showEntry(entry);
    });
  }

  /** @param {string} pane */
  #turnTo(pane) {
    this.#pane = pane;
    this.redraw();
  }

  /** @param {Table} table @param {State} state */
  #chosen(table, { characters }) {
    // A player with no character is asked to make one, and not shown somebody else's.
    const ids = [
      this.character,
      ...table.own,
      ...(isPlaying(table) ? [] : Object.keys(characters)),
    ];
    return ids.find((id) => characters[id]?.retired === false) ?? "";
  }

  /** @param {Table} table */
  #toolbar(table) {
    const replay = () => (table.replay ? table.endReplay() : table.startReplay());
    /** @type {(text: string, icon: import("../drawing/icons.js").IconName, work: () => unknown) => Node} */
    const tool = (text, icon, work) => button(text, work, { look: "quiet", icon, name: text });
    return [
      h(
        "p.presence",
        {},
        h("span.dot", { "data-on": table.condition === "live" }),
        seatName(table.seat),
        table.role !== "player" &&
          table.seat !== table.role &&
          ` (${table.isGm ? "GM" : table.role})`,
      ),
      tool("Seats", "party", () => openSeats(this, table)),
      tool("Replay", "replay", replay),
      tool("Record", "download", () => openDownloads(this, table)),
      table.isGm &&
        table.canAct &&
        tool("Run the table", "sliders", () => openTableMenu(this, table)),
    ];
  }

  /** @param {Table} table */
  #firstSteps(table) {
    if (isPlaying(table)) return newcomersWelcome(this, table);
    if (!table.canAct) return emptyState("person", "No characters yet");
    const steps = [
      "Invite each player from Seats.",
      "Approve the characters that they make, or add them yourself.",
      "Set the scene in the log.",
    ];
    return emptyState(
      "logo",
      "The table is set",
      h(
        "ol.steps",
        {},
        steps.map((step) => h("li", {}, step)),
      ),
      button("Add the first character", () => openNewCharacter(this, table), {
        look: "primary",
        icon: "plus",
      }),
    );
  }

  /** @param {Table} table @param {(typeof PANES)[0]} pane */
  #tab(table, ...[pane, text, picture]) {
    const disputes = pane === "log" && table.isGm ? table.state?.contests.length : 0;
    return h(
      "button",
      { "aria-pressed": pane === this.#pane, "data-pane": pane, onclick: () => this.#turnTo(pane) },
      icon(picture),
      text,
      Boolean(disputes) && h("span.tag.warm", {}, disputes),
      pane === "log" && table.threads.several && unreadTag(table.threads.unread),
    );
  }
}

/** @param {Table} table */
function isPlaying(table) {
  return table.role === "player" && table.canAct;
}

/** @param {Table} table @param {State | null} state */
function title(table, state) {
  const session = state && `Session ${state.session}${state.session_open ? "" : ", ended"}`;
  return [
    h("h1", {}, state?.name ?? "Holotable"),
    state && h("p.note", {}, `${table.game?.title} · ${session}`),
  ];
}

/** @param {Table} table */
function warning(table) {
  if (table.condition === "lost") {
    const why = table.refusal?.message ?? "Trying again; you will miss nothing.";
    return h("p.warning.lost", {}, h("b", {}, "Connection lost. "), why);
  }
  if (table.state?.archived) {
    const bringBack = () => table.send({ type: "unarchive_table" });
    return h(
      "div.warning",
      { "data-refusals": true },
      "This table is archived. It can be read, but not played.",
      table.isGm && button("Bring it back", bringBack),
    );
  }
  if (table.state?.session_open || table.replay) return null;
  const start = () => table.send({ type: "start_session" });
  return h(
    "div.warning",
    { "data-refusals": true },
    "The session has ended, and its dice can now be checked.",
    table.isGm && button("Start the next session", start),
  );
}

/** @param {Table} table */
function yourTurn(table) {
  const names = table.acting.map((id) => table.nameOf(id)).join(", ");
  return names && h("p.warning.turn", {}, h("b", {}, "Your turn"), " ", names);
}

/** For a phone, where the prompt is on another tab. @param {Table} table @param {() => void} show */
function askedToRoll(table, show) {
  const asked = table.state?.requests.some(({ waiting }) =>
    waiting.some((id) => table.own.includes(id)),
  );
  const text = "The GM asks for a roll";
  return asked && table.canAct && h("button.warning.asked", { onclick: show }, text);
}

/** @param {Table} table */
function waiting({ condition, refusal, address }) {
  if (condition === "closed") {
    const [title, advice] = DEAD_LINK.includes(refusal?.code ?? "")
      ? ["This seat is closed", "Ask the GM for a new link."]
      : ["This table is not open here", "Tell the host, and reload once it is back."];
    return emptyState("hidden", title, refusal && h("p", {}, `${refusal.message} ${advice}`));
  }
  const why = refusal?.message ?? `Nothing answers at ${address.server}. Trying again.`;
  return condition === "lost"
    ? emptyState("logo", "The server cannot be reached", h("p", {}, why))
    : emptyState("logo", "Taking your seat…");
}
