/** @import { Table } from "../connection/table.js" */
/** @import { Card, GameEvent } from "../connection/wire.js" */
/** @import { Child } from "../drawing/dom.js" */
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { postInLine } from "../drawing/post.js";
import { unfolded } from "../drawing/roll.js";

const MOST_LINES = 3;

/** What a player's characters are told, or the GM shows, while her log is on another tab. */
export class Tidings {
  /** The last entry that she has had the chance to read. */
  #read = Infinity;
  #log;
  #showLog;
  #changed;

  /** @param {HTMLElement} log @param {() => void} showLog @param {() => void} changed */
  constructor(log, showLog, changed) {
    this.#log = log;
    this.#showLog = showLog;
    this.#changed = changed;
  }

  /** Call it once the panes are laid out. @param {Table} table */
  view(table) {
    this.#read = Math.min(this.#read, table.seq);
    const unread = table.log.cards.filter(({ seq }) => seq > this.#read);
    const turned = unread.findLastIndex(({ events }) => events.some(endsARound));
    const lines = unread.flatMap((card, index) => toldTo(table, card, index > turned));
    const latest = unread.at(-1);
    if (!table.isGm && latest?.events[0]?.type === "preview_shown") lines.push(...latest.lines);
    if (!lines.length || table.replay) return null;
    if (this.#log.offsetParent) {
      this.#read = table.seq;
      return null;
    }
    const dismiss = () => {
      this.#read = table.seq;
      this.#changed();
    };
    const more = lines.length - MOST_LINES;
    return h(
      "div.warning.tidings",
      {},
      h(
        "button",
        { onclick: this.#showLog, title: "Open the log" },
        lines.slice(-MOST_LINES).map((line) => h("span", {}, line)),
        more > 0 && h("span.note", {}, `And ${more} more in the log.`),
      ),
      button("", dismiss, { look: "quiet", icon: "close", name: "Put away" }),
    );
  }
}

/** @param {GameEvent} event */
function endsARound({ type }) {
  return type === "round_began" || type === "combat_ended";
}

/** @param {Table} table @param {Card} card @param {boolean} thisRound @returns {Child[]} */
function toldTo(table, { events, lines, line_events, prose }, thisRound) {
  const all = unfolded(events);
  return lines.flatMap((line, index) => {
    const [place = -1] = line_events?.[index] ?? [];
    const event = all[place];
    if (!table.own.includes(listenerOf(event, thisRound))) return [];
    return [event?.type === "whispered" ? whisperView(table, event, prose) : line];
  });
}

/** @param {Table} table @param {GameEvent} whisper @param {Card["prose"]} prose @returns {Child} */
function whisperView(table, { character, to, text }, prose) {
  const who = character ? `${table.nameOf(character)} whispers` : "Whispered";
  return [`${who} to ${table.nameOf(to)}: `, postInLine(text, prose)];
}

/** A move is news only if it went beyond her Move, and only for the rest of that round.
 * @param {GameEvent | undefined} event @param {boolean} thisRound */
function listenerOf(event, thisRound) {
  if (event?.type === "whispered") return event.to;
  if (event?.type !== "told") return "";
  const beyond = event.data?.beyond_move;
  return beyond === undefined || (beyond && thisRound) ? event.character : "";
}
