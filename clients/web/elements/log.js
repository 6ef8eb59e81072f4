/** @import { Table } from "../connection/table.js" */
/** @import { Card, Contest } from "../connection/wire.js" */
import { openCheck } from "../dialogs/check.js";
import { openCommand } from "../dialogs/command.js";
import { openCopy } from "../dialogs/record.js";
import { cardView } from "../drawing/card.js";
import { comparison } from "../drawing/character.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { unfolded } from "../drawing/roll.js";
import { count } from "../drawing/words.js";
import { additionTool, cardTool, disputeNotices, undoLastButton } from "./disputes.js";
import { TableElement } from "./element.js";
import { SearchBar } from "./search-bar.js";

/** Whether each of these events leaves a combat with nobody in sight whose turn it is. */
const BETWEEN_TURNS = new Map([
  ["round_began", true],
  ["turn_ended", true],
  ["turn_began", false],
  ["combat_ended", false],
]);

/** The cards, newest last, under the open contests and the news since the last visit. */
export class LogElement extends TableElement {
  #searchBar = new SearchBar();
  #notices = h("div.notices", { tabindex: 0, role: "region", "aria-label": "Notices" });
  #cards = h("div.cards", { "data-refusals": true });
  #scroller = h(
    "div.scroller",
    { tabindex: 0, role: "region", "aria-label": "Cards" },
    this.#cards,
  );
  /** Only new entries are read out, and not older pages or redrawn cards. */
  #spoken = h("p.unseen-label", { role: "status" });
  #newest = 0;
  #replaying = false;
  /** The scene's log that was last scrolled to where reading goes on. @type {object | null} */
  #resumed = null;
  /** The filters whose matches are on show. @type {object | null} */
  #filters = null;
  /** @type {Table["sought"]} */
  #found = null;
  /** All that each card on show was drawn from. @type {Map<number, unknown[]>} */
  #drawnFrom = new Map();

  constructor() {
    super("log");
    this.body.append(this.#searchBar.node, this.#notices, this.#scroller, this.#spoken);
    const resized = () => {
      if (!this.table) return;
      this.#scrollToSought(this.table);
      this.#resumeReading(this.table);
      this.#noteReading(this.table);
    };
    new ResizeObserver(resized).observe(this.#scroller);
  }

  /** @param {Table} table */
  draw(table) {
    const { state, replay, log, search } = table;
    if (!state || !table.game || !log.loaded) return;
    this.#searchBar.draw(table);
    const excerpt = replay ? null : table.excerpt;
    const { contests } = state;
    patch(
      this.#notices,
      !replay && !search.shown && this.#news(table),
      (excerpt || ((search.active || table.threads.chosen) && table.sought)) &&
        this.#wayBack(table),
      disputeNotices(this, table),
    );

    if (search.shown) this.#drawMatches(table, contests);
    else this.#drawLog(table, contests);
    this.#turnScroller(search.shown ? search.filters : null);
    this.#follow(table, (replay ?? log).cards.at(-1));
    this.#scrollToSought(table);
    this.#resumeReading(table);
    this.#noteReading(table);
  }

  /** @param {Table} table */
  #noteReading({ threads, replay, excerpt, search }) {
    const inSight = this.#scroller.clientHeight && !this.ownerDocument.hidden;
    if (inSight && !(replay || excerpt || search.shown)) threads.markRead();
    else threads.markUnwatched();
  }

  /** A scene opens at its first unread card, or else at its end. @param {Table} table */
  #resumeReading({ threads: { log }, sought }) {
    if (log === this.#resumed || !this.#scroller.clientHeight) return;
    if (!log || log.loaded) this.#resumed = log;
    if (sought) return;
    this.#scroller.scrollTop = 0;
    if (log) this.#cards.querySelector(":scope > .divider")?.scrollIntoView({ block: "start" });
  }

  /** @param {Table} table @param {Contest[]} contests */
  #drawLog(table, contests) {
    const { replay, log } = table;
    const excerpt = replay ? null : table.excerpt;
    const pages = excerpt ?? (table.sought ? null : table.threads.log) ?? log;
    const { cards } = replay ?? pages;
    patch(
      this.#cards,
      !replay && pages.hasOlder && button("Show earlier entries", () => pages.loadOlder()),
      this.#views(table, cards, contests),
      excerpt &&
        cards.at(-1)?.seq !== table.seq &&
        button("Show later entries", () => this.#loadNewer(table)),
      pages === log && undoLastButton(table),
    );
  }

  /** @param {Table} table @param {Contest[]} contests */
  #drawMatches(table, contests) {
    const { search } = table;
    patch(
      this.#cards,
      this.#views(table, search.cards, contests),
      search.more && button("Show earlier matches", () => search.loadMore()),
    );
  }

  /** Matches run down from the box, newest first. @param {object | null} filters */
  #turnScroller(filters) {
    if (filters === this.#filters) return;
    this.#filters = filters;
    this.#scroller.toggleAttribute("data-matches", Boolean(filters));
    this.#scroller.scrollTop = 0;
  }

  /** @param {Table} table */
  #wayBack(table) {
    return h(
      "div.notice",
      {},
      h("b.grow", {}, `Around entry ${table.sought?.entry}`),
      button(table.search.active ? "Back to the matches" : "Back to the latest", () =>
        table.showLatest(),
      ),
    );
  }

  /** The scroller holds on to its end, so the card being read is put back in view. @param {Table} table */
  async #loadNewer({ excerpt }) {
    const last = excerpt?.cards.at(-1)?.seq;
    await excerpt?.loadNewer();
    setTimeout(() => this.#card(last)?.scrollIntoView({ block: "center" }));
  }

  /** @param {Table} table */
  #scrollToSought({ sought }) {
    // Nothing can be scrolled until this pane is on show.
    const card = this.#card(sought?.entry);
    if (sought === this.#found || !this.#scroller.clientHeight || (sought && !card)) return;
    this.#found = sought;
    if (card) card.scrollIntoView({ block: "center" });
    else this.#scroller.scrollTop = 0;
  }

  /** @param {number | undefined} seq */
  #card(seq) {
    return this.#cards.querySelector(`:scope > article[data-key="${seq}"]`);
  }

  /**
   * Drawing an evening's cards afresh would stall a phone at each entry, so most are kept.
   * @param {Table} table @param {Card[]} cards @param {Contest[]} contests
   */
  #views(table, cards, contests) {
    const { replay, log, game, canAct } = table;
    const matches = table.search.shown;
    const revealed = new Set(
      [...log.cards, ...(table.threads.log?.cards ?? [])].flatMap(({ events }) =>
        events.filter((e) => e.type === "revealed").map((e) => e.entry),
      ),
    );
    const names = Object.values(table.shown?.characters ?? {}).map(({ name }) => name);
    const shared = [
      game,
      canAct,
      replay,
      matches,
      table.threads.several,
      table.threads.chosen,
      JSON.stringify(names),
      new Date().toDateString(),
    ];
    const onShow = new Map([...this.#cards.children].map((n) => [n.getAttribute("data-key"), n]));
    const unseenTurns = new Set(
      table.isGm ? [] : hiddenTurns(table, cards, matches || Boolean(table.threads.chosen)),
    );
    const since = table.missed?.since ?? Infinity;
    const firstMissed = table.threads.log
      ? table.threads.log.firstUnread
      : cards.find(({ seq }, n) => seq > since && (n || seq === since + 1))?.seq;
    const before = this.#drawnFrom;
    this.#drawnFrom = new Map();
    return cards.map((card) => {
      const { seq } = card;
      const told = withOutcome(card, cards);
      const secret = card.private && !revealed.has(seq);
      const secretWith = revealed.has(card.private_with) ? null : card.private_with;
      const parts = [seq, ...(card.additions ?? []).map((each) => each.entry)];
      const disputes = contests.filter((each) => parts.includes(each.entry)).map((each) => each.id);
      const sought = seq === table.sought?.entry;
      const draw = () => {
        const shown = { ...told, private: secret, private_with: secretWith };
        const usual = this.#tools(table, shown);
        const tools = matches ? [usual, inPlace(table, seq)] : usual;
        const view = cardView(shown, (id) => table.nameOf(id), {
          tools,
          known: table,
          scene:
            table.threads.several &&
            (isStory(card) || ![table.threads.chosen, "main"].includes(card.scene ?? null)),
          contested: disputes.length > 0,
          beside: (added) => additionTool(this, table, added),
        });
        if (sought) view.setAttribute("aria-current", "true");
        return view;
      };
      const from = [told, secret, secretWith, disputes.join(), sought, ...shared];
      this.#drawnFrom.set(seq, from);
      const same = before.get(seq)?.every((each, index) => each === from[index]);
      const unread = !replay && !matches && seq === firstMissed;
      return [
        unread && h("p.divider", {}, "New since your last visit"),
        (sought || !unseenTurns.has(seq)) && ((same && onShow.get(String(seq))) || draw()),
      ];
    });
  }

  /** @param {Table} table @param {Card | undefined} card */
  #follow(table, card) {
    if (table.replay && !this.#replaying) this.#scroller.scrollTop = 0;
    this.#replaying = Boolean(table.replay);
    if (!card || card.seq === this.#newest) return;
    const first = !this.#newest;
    if (!first) this.#spoken.textContent = card.lines.join(" ");
    this.#newest = card.seq;
    // The scroller runs backwards, so 0 is its end.
    // One who reveals a seed or contests an entry is still reading that entry.
    const aside = ["reveal_seed", "contest", "amend", "reveal", "dismiss"].includes(
      card.command?.type ?? "",
    );
    const away = table.sought || table.search.active;
    const moved = away ? !aside : card.command?.type !== "reveal_seed";
    if (table.replay) this.#scroller.scrollTop = 0;
    else if (!first && card.seat === table.seat && moved) {
      this.#scroller.scrollTop = 0;
      if (away) table.search.find({});
    }
  }

  /** @param {Table} table @param {Card} card */
  #tools(table, card) {
    const { seq } = card;
    /** @type {(text: string, icon: import("../drawing/icons.js").IconName, work: () => unknown) => Node} */
    const tool = (text, icon, work) =>
      button(text, work, { look: "quiet", icon, name: `${text} entry ${seq}` });
    const gm = table.canAct && table.isGm;
    const lead = "Everyone will see what was secret in it. This cannot be undone.";
    const reveal = () =>
      openCommand(
        this,
        table,
        { type: "reveal", entry: seq },
        { title: `Reveal entry ${seq}?`, lead },
      );
    return [
      gm && card.private && tool("Reveal", "eye", reveal),
      cardTool(this, table, card),
      tool("Check", "check", () => openCheck(this, table, seq)),
      card.lines.length > 0 && tool("Copy", "copy", () => openCopy(this, table, card)),
    ];
  }

  /** What happened to this seat's characters while it was away. @param {Table} table */
  #news(table) {
    if (!table.missed) return null;
    const { earlier, now, since, until } = table.missed;
    const changes = table.own.flatMap((id) => {
      const [before, after] = [earlier.characters[id], now.characters[id]];
      return (before && after && comparison(before, after)) ?? [];
    });
    if (table.threads.chosen && !changes.length) return null; // its tab has the count
    const quiet =
      table.own.length > 0 && !changes.length ? " Your characters are as you left them." : "";
    return h(
      "section.notice.news",
      {},
      h(
        "div.grow",
        {},
        h("h2.eyebrow", {}, "Since your last visit"),
        h("p.note", {}, `${count(until - since, "new entry", "new entries")}.${quiet}`),
      ),
      button("Got it", () => table.dismissMissed()),
      changes,
    );
  }
}

/** Whether someone speaks or rolls in it. @param {Card} card */
function isStory({ events }) {
  return events.some(({ type }) => ["narrated", "rolled", "power_declared"].includes(type));
}

/** @param {Table} table @param {number} seq */
function inPlace({ search }, seq) {
  const name = `Show entry ${seq} in the log`;
  return button("In the log", () => search.goTo(seq), { look: "quiet", icon: "log", name });
}

/**
 * The entries that pass the turn to a hidden character, or that a GM makes out of sight during
 * that turn. Even a blank card would show that someone is there.
 * @param {Table} table @param {Card[]} cards
 * @param {boolean} scattered whether there are gaps, in which any turn may have begun
 */
function* hiddenTurns(table, cards, scattered) {
  let between = false;
  for (const { seq, seat, command, events, lines, as_played } of cards) {
    for (const { type } of events) between = BETWEEN_TURNS.get(type) ?? between;
    const blank = !lines.length && !as_played?.lines.length;
    const byGm = table.state?.seats[seat]?.role === "gm";
    if (blank && byGm && (scattered || between || command)) yield seq;
  }
}

/**
 * An addition, such as a reaction, changes an earlier card, which may be far up the log by now.
 * So its own card tells that one again, as it now stands.
 * @param {Card} card @param {Card[]} cards
 */
function withOutcome(card, cards) {
  const added = card.events.find(({ type, edit }) => type === "edited" && edit.type === "add");
  const joined = added && cards.find(({ seq }) => seq === added.edit.entry && seq < card.seq - 1);
  if (!joined || card.status !== "stands") return card;
  const offset = unfolded(card.events).length;
  const shifted = (joined.line_events ?? []).map((places) => places.map((each) => each + offset));
  return {
    ...card,
    line_events: [...(card.line_events ?? []), ...shifted],
    events: [...card.events, ...joined.events],
    lines: [...card.lines, ...joined.lines],
  };
}
