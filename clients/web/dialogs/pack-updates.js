// Telling the GM that a new release has corrected the game's own powers.

/** @import { Table } from "../connection/table.js" */
import { unlessRefusal } from "../connection/table.js";
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { openDialog, openForm } from "./dialog.js";

/**
 * @typedef {{packs: string[], changes: {subject: string, lines: string[]}[], obstacle: string | null}} PackUpdates
 */

/** By a game's description, which is fetched afresh when its packs or the server change. */
const answers = /** @type {WeakMap<object, PackUpdates | null>} */ (new WeakMap());
const putOff = /** @type {WeakSet<Table>} */ (new WeakSet());

/** @param {Element & {redraw(): void}} from @param {Table} table */
export function packUpdateNotice(from, table) {
  const { game } = table;
  if (!(game && table.isGm && table.canAct) || putOff.has(table)) return null;
  if (!answers.has(game)) {
    answers.set(game, null);
    table.query({ type: "pack_updates" }).then((answer) => {
      answers.set(game, answer);
      from.redraw();
    }, unlessRefusal);
  }
  const updates = answers.get(game);
  if (!updates?.packs.length) return null;
  function later() {
    putOff.add(table);
    from.redraw();
  }
  return h(
    "div.warning",
    {},
    "The built-in powers have an update.",
    button("See what changes", () => openPackUpdates(from, table, updates)),
    button("Later", later, { look: "quiet" }),
  );
}

/** @param {Element} from @param {Table} table @param {PackUpdates} updates */
function openPackUpdates(from, table, { changes, obstacle }) {
  const title = "Update the built-in powers";
  if (obstacle) {
    const lead = "Your own packs would no longer load. Correct them first.";
    const problems = obstacle.split("\n").map((line) => h("p.line", {}, line));
    return openDialog(from, { title, lead }, h("div.dialog-body", {}, problems));
  }
  const lead = "It applies from now on. Earlier entries keep their results, and it can be undone.";
  const listed = changes.map(({ subject, lines }) =>
    h(
      "div.change",
      {},
      h("p", {}, h("b", {}, subject)),
      lines.map((line) => h("p.line", {}, line)),
    ),
  );
  const take = () => table.send({ type: "update_packs" });
  return openForm(from, { title, lead, verb: "Take the update" }, listed, take);
}
