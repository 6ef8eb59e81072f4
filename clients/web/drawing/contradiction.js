/** @import { Table } from "../connection/table.js" */
import { button } from "./controls.js";
import { h } from "./dom.js";
import { when } from "./words.js";

/** Says that the server no longer has a history that this browser saw.
 * @param {Table} table @param {() => void} redraw */
export function contradictionWarning({ heads }, redraw) {
  if (!heads.contradicted) return null;
  const { seq, hash, seen } = heads.contradicted;
  function acknowledge() {
    heads.acknowledge();
    redraw();
  }
  return h(
    "div.warning.lost",
    { role: "alert", "data-key": "contradiction" },
    h(
      "p",
      {},
      h("b", {}, "This table's history has changed. "),
      `This browser saw entry ${seq} (${when(seen)}) with the hash ${hash.slice(0, 16)}, `,
      "and the server no longer has it. The host has gone back to a backup, or the log has been ",
      "rewritten. Ask which.",
    ),
    button("I have noted this", acknowledge),
  );
}
