/** @import { Table } from "../connection/table.js" */
/** @import { Command } from "../connection/wire.js" */
import { Refusal } from "../connection/socket.js";
import { h, patch } from "../drawing/dom.js";
import { oddsView } from "../drawing/roll.js";
import { prose } from "../drawing/words.js";
import { latest } from "./dialog.js";

/**
 * A command's dice, cost and odds, which `follow` keeps current while its form is open.
 * @param {Table} table @param {() => Promise<Command>} read the command as the form has it
 * @param {boolean} begun whether something was chosen, or barred, before the form opened
 */
export function forecast(table, read, begun = false) {
  const node = h("div.forecast", { "aria-live": "polite" });

  /** @param {HTMLDialogElement} dialog @param {() => void} [redraw] whatever else follows it */
  function follow(dialog, redraw) {
    // What is wrong with the form is no news until someone has filled it in.
    let touched = begun;
    const objection = (/** @type {unknown} */ error) => {
      const view = noOdds(error);
      return touched && !dialog.querySelector(":invalid") ? view : null;
    };
    const reckon = latest(
      async () => table.query({ type: "odds", command: await read() }).then(oddsView, objection),
      (view) => patch(node, view),
    );
    function refresh() {
      redraw?.();
      reckon();
    }
    dialog.addEventListener("input", () => {
      touched = true;
      refresh();
    });
    table.addEventListener("update", refresh);
    dialog.addEventListener("close", () => table.removeEventListener("update", refresh));
    refresh();
  }
  return { node, follow };
}

/** @param {unknown} error */
function noOdds(error) {
  if (!(error instanceof Refusal)) throw error;
  return error.code === "no_odds" ? null : h("p.hint", {}, prose(error.message));
}
