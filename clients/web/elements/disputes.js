// The log's controls for settling a dispute. They work during a replay too, and always act on
// the table as it is now.

/** @import { Table } from "../connection/table.js" */
/** @import { Added, Card, Contest } from "../connection/wire.js" */
/** @import { TableElement } from "./element.js" */
import { previewOnShow } from "../connection/shown-preview.js";
import { openCommand } from "../dialogs/command.js";
import { openContest } from "../dialogs/contest.js";
import { openShownPreview } from "../dialogs/shown-preview.js";
import { openUndo, undoLast } from "../dialogs/undo.js";
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";

/**
 * The preview that is on show, and each open contest. By post they wait for days, so only the GM
 * has a notice of those that others made.
 * @param {TableElement} from @param {Table} table
 */
export function disputeNotices(from, table) {
  const contests = (table.state?.contests ?? []).filter(
    ({ seat }) => table.isGm || !table.threads.byPost || seat === table.seat,
  );
  return [previewNotice(from, table), contests.map((each) => contestNotice(from, table, each))];
}

/** The GM's Undo, or a player's Contest. @param {Element} from @param {Table} table @param {Card} card */
export function cardTool(from, table, { seq, command, status, final }) {
  const amendable = command ? table.game?.commands[command.type]?.amendable : seq > 1;
  return amendable && !final && tool(from, table, seq, `entry ${seq}`, status === "void");
}

/** The same, for an addition alone. @param {Element} from @param {Table} table @param {Added} added */
export function additionTool(from, table, { entry, character, name }) {
  return tool(from, table, entry, `${table.nameOf(character)}'s ${name}`, false);
}

/** @param {Table} table */
export function undoLastButton(table) {
  const options = { look: "quiet.undo-last", icon: /** @type {const} */ ("undo") };
  return table.isGm && table.canAct && button("Undo last", () => undoLast(table), options);
}

/** @param {Element} from @param {Table} table @param {number} entry @param {string} what @param {boolean} undone */
function tool(from, table, entry, what, undone) {
  if (table.role === "spectator" || table.condition === "closed") return null;
  if (table.isGm) {
    const text = undone ? "Restore" : "Undo";
    const name = `${text} ${what}`;
    return button(text, () => openUndo(from, table, entry), { look: "quiet", icon: "undo", name });
  }
  const mine = table.state?.contests.some((c) => c.entry === entry && c.seat === table.seat);
  const name = `Contest ${what}`;
  const open = () => openContest(from, table, entry);
  return !mine && button("Contest", open, { look: "quiet", icon: "flag", name });
}

/** @param {TableElement} from @param {Table} table */
function previewNotice(from, table) {
  const shown = previewOnShow(table, from.redraw);
  if (!shown) return null;
  return notice(
    "preview",
    "The GM is showing a preview",
    shown.lines.join(" "),
    h(
      "div.row",
      {},
      button("See it", () => openShownPreview(from, table), { look: "primary" }),
      table.isGm && button("Withdraw", () => table.send({ type: "withdraw_preview" })),
    ),
  );
}

/** @param {Element} from @param {Table} table @param {Contest} contest */
function contestNotice(from, table, contest) {
  const { id, entry, seat, reason } = contest;
  const title = `Dismiss ${seat}'s contest`;
  const dismiss = () => openCommand(from, table, { type: "dismiss", contest: id }, { title });
  const answers = table.isGm
    ? h(
        "div.row",
        {},
        button("Review", () => openUndo(from, table, entry, contest), { look: "primary" }),
        button("Dismiss", dismiss),
      )
    : h("span.tag.warm", {}, "With the GM");
  return notice(id, `${seat} contests #${entry}`, reason, answers);
}

/** @param {string | number} key @param {string} title @param {string} detail @param {Node} answers */
function notice(key, title, detail, answers) {
  return h(
    "div.notice.dispute",
    { "data-key": key, "data-refusals": true },
    h("div.grow", {}, h("b.brief", {}, title), h("p.note.brief", {}, detail)),
    answers,
  );
}
