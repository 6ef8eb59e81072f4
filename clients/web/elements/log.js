/** @import { Table } from "../connection/table.js" */
/** @import { Card, Contest, State } from "../connection/wire.js" */
import { unlessRefusal } from "../connection/table.js";
import { openCommand } from "../dialogs/command.js";
import { openCopy } from "../dialogs/record.js";
import { openContest, openUndo } from "../dialogs/undo.js";
import { cardView } from "../drawing/card.js";
import { comparison } from "../drawing/character.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { count } from "../drawing/words.js";
import { TableElement } from "./element.js";

/** The cards, newest last, under the open contests and the news since the last visit. */
export class LogElement extends TableElement {
  #notices = h("div.notices");
  #cards = h("div.cards", { "data-refusals": true });
  #scroller = h(
    "div.scroller",
    { tabindex: 0, role: "region", "aria-label": "Cards" },
    this.#cards,
  );
  /** Only new entries are read out, and not older pages or redrawn cards. */
  #spoken = h("p.unseen-label", { role: "status" });
  /** @type {{table: Table, earlier: State | null, now: State | null, entries: number} | null} */
  #absence = null;
  #newest = 0;

  constructor() {
    super("log");
    this.body.append(this.#notices, this.#scroller, this.#spoken);
  }

  /** @param {Table} table */
  draw(table) {
    const { state, replay, log } = table;
    if (!state || !table.game || !log.loaded) return;
    const contests = replay ? [] : state.contests;
    patch(
      this.#notices,
      !replay && this.#news(table),
      contests.map((each) => this.#contest(table, each)),
    );

    const revealed = new Set(
      log.cards.flatMap(({ events }) =>
        events.filter((e) => e.type === "revealed").map((e) => e.entry),
      ),
    );
    const cards = (replay?.cards ?? log.cards).map((card) => {
      const told = {
        ...(replay ? card : withOutcome(card, log.cards)),
        private: card.private && !revealed.has(card.seq),
      };
      const contested = contests.some((each) => each.entry === card.seq);
      const tools = !replay && this.#tools(table, told, contested);
      const unread = !replay && card.seq === table.lastVisit + 1 && this.#absence?.earlier;
      return [
        unread && h("p.divider", {}, "New since your last visit"),
        cardView(told, (id) => table.nameOf(id), { tools, contested }),
      ];
    });
    const older = !replay && log.hasOlder && button("Show earlier entries", () => log.loadOlder());
    patch(this.#cards, older, cards);
    this.#follow(table, (replay?.cards ?? log.cards).at(-1));
  }

  /** @param {Table} table @param {Card | undefined} card */
  #follow(table, card) {
    if (!card || card.seq === this.#newest) return;
    if (this.#newest) this.#spoken.textContent = card.lines.join(" ");
    this.#newest = card.seq;
    // The scroller runs backwards, so 0 is its end.
    if (table.replay || card.seat === table.seat) this.#scroller.scrollTop = 0;
  }

  /** @param {Table} table @param {Card} card @param {boolean} contested */
  #tools(table, card, contested) {
    const { seq, command, status } = card;
    const amendable = command ? table.game?.commands[command.type]?.amendable : seq > 1;
    /** @type {(text: string, icon: import("../drawing/icons.js").IconName, work: () => unknown) => Node} */
    const tool = (text, icon, work) =>
      button(text, work, { look: "quiet", icon, name: `${text} entry ${seq}` });
    const [gm, player] = [table.canAct && table.isGm, table.canAct && !table.isGm];
    return [
      gm && card.private && tool("Reveal", "eye", () => table.send({ type: "reveal", entry: seq })),
      gm &&
        amendable &&
        tool(status === "void" ? "Restore" : "Undo", "undo", () => openUndo(this, table, seq)),
      player &&
        amendable &&
        !(contested && this.#isMine(table, seq)) &&
        tool("Contest", "flag", () => openContest(this, table, seq)),
      card.lines.length > 0 && tool("Copy", "copy", () => openCopy(this, table, card)),
    ];
  }

  /** @param {Table} table @param {number} entry */
  #isMine(table, entry) {
    return table.state?.contests.some((each) => each.entry === entry && each.seat === table.seat);
  }

  /** @param {Table} table @param {Contest} contest */
  #contest(table, { id, entry, seat, reason }) {
    const dismiss = () =>
      openCommand(
        this,
        table,
        { type: "dismiss", contest: id },
        { title: `Dismiss ${seat}'s contest` },
      );
    return h(
      "div.notice.dispute",
      { "data-key": id, "data-refusals": true },
      h("div.grow", {}, h("b", {}, `${seat} contests #${entry}`), h("p.note", {}, reason)),
      table.isGm
        ? h(
            "div.row",
            {},
            button("Review", () => openUndo(this, table, entry), { look: "primary" }),
            button("Dismiss", dismiss),
          )
        : h("span.tag.warm", {}, "With the GM"),
    );
  }

  /** What happened to this seat's characters while it was away. @param {Table} table */
  #news(table) {
    if (this.#absence?.table !== table) this.#lookBack(table);
    const absence = this.#absence;
    if (!absence?.earlier || !absence.now) return null;
    const { earlier, now, entries } = absence;
    const changes = table.own.flatMap((id) => {
      const [before, after] = [earlier.characters[id], now.characters[id]];
      return (before && after && comparison(before, after)) ?? [];
    });
    const dismiss = () => {
      absence.earlier = null;
      this.redraw();
    };
    const quiet =
      table.own.length > 0 && !changes.length ? " Your characters are as you left them." : "";
    return h(
      "section.notice.news",
      {},
      h(
        "div.grow",
        {},
        h("h2.eyebrow", {}, "Since your last visit"),
        h("p.note", {}, `${count(entries, "new entry", "new entries")}.${quiet}`),
      ),
      button("Got it", dismiss),
      changes,
    );
  }

  /** @param {Table} table */
  #lookBack(table) {
    const entries = table.lastVisit ? table.seq - table.lastVisit : 0;
    this.#absence = { table, earlier: null, now: table.state, entries };
    const absence = this.#absence;
    if (entries <= 0) return;
    table.query({ type: "state", at: table.lastVisit, as_played: true }).then((state) => {
      absence.earlier = state;
      this.redraw();
    }, unlessRefusal);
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
  return {
    ...card,
    events: [...card.events, ...joined.events],
    lines: [...card.lines, ...joined.lines],
  };
}
