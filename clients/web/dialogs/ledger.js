/** @import { Table } from "../connection/table.js" */
/** @import { Ledger, Stat, Update } from "../connection/wire.js" */
import { unlessRefusal } from "../connection/table.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { label, seatName, signed, when } from "../drawing/words.js";
import { latest, openDialog, ownerOf } from "./dialog.js";

const PAGE = 50;

/**
 * Every change to a pool, newest first. It keeps up with play.
 * @param {Element} from @param {Table} table @param {string} character @param {string} pool
 */
export async function openLedger(from, table, character, pool) {
  const owner = ownerOf(from);
  let pages = 1;
  const lead = h("p.note", { role: "status" });
  const body = h("div.dialog-body", { tabindex: 0, "data-refusals": true });
  /** @param {number} entry */
  async function open(entry) {
    await table.showEntry(entry);
    body.closest("dialog")?.close();
  }
  async function read() {
    /** @type {Ledger} */
    const ledger = { lines: [], undone: [], more: true };
    for (let n = 0; n < pages && ledger.more; n++) {
      const before = ledger.lines[0]?.entry;
      /** @type {Ledger} */
      const page = await table.query({ type: "ledger", character, pool, before, limit: PAGE });
      ledger.lines.unshift(...page.lines);
      ledger.undone.unshift(...page.undone);
      ledger.more = page.more;
    }
    return ledger;
  }
  const load = latest(read, (ledger) => {
    lead.textContent = `Why ${table.nameOf(character)} has ${ledger.lines.at(-1)?.value ?? 0}.`;
    patch(body, ledgerView(ledger, open), ledger.more && button("Show earlier changes", earlier));
  });
  function earlier() {
    pages++;
    return load();
  }
  /** An undo may rewrite the lines and leave the total as it was. @param {Event} event */
  function follow(event) {
    const update = /** @type {CustomEvent<Update>} */ (event).detail;
    if (character in update.characters || update.revised_from) load().catch(unlessRefusal);
  }
  await load();
  const dialog = openDialog(owner, { title: label(pool) }, body);
  dialog.querySelector("h2")?.after(lead);
  table.addEventListener("update", follow);
  dialog.addEventListener("close", () => table.removeEventListener("update", follow));
}

/** What a number on the sheet is made of. @param {Element} from @param {Stat} stat */
export function openTerms(from, { name, value, terms }) {
  const row = (/** @type {string} */ source, /** @type {string} */ amount) =>
    h("tr", {}, h("th", { scope: "row" }, source), h("td.number", {}, amount));
  const rows = terms.map((term) => row(term.source, term.value));
  const sum = h("table.ledger", {}, h("tbody", {}, rows), h("tfoot", {}, row(name, value)));
  const lead = "The dice use these same terms.";
  openDialog(from, { title: `${name}: ${value}`, lead }, h("div.dialog-body", {}, sum));
}

/** @param {Ledger} ledger @param {(entry: number) => unknown} open */
function ledgerView({ lines, undone }, open) {
  const link = (/** @type {number} */ entry) =>
    button(`#${entry}`, () => open(entry), { look: "link", name: `Show entry ${entry}` });
  const counted = lines.map(({ entry, why, seat, at, change, held, value }) => ({
    entry,
    cells: [
      h("td", {}, why, h("p.note", {}, link(entry), ` · ${seatName(seat)} · ${when(at)}`)),
      h(
        change < 0 ? "td.number.loss" : "td.number.gain",
        {},
        signed(change),
        held !== 0 && h("p.note", {}, held > 0 ? "held" : "released"),
      ),
      h("td.number", {}, h("b", {}, value)),
    ],
  }));
  const struck = undone.map(({ entry, why, change, reason }) => ({
    entry,
    cells: [
      h(
        "td",
        {},
        h("del", {}, why),
        h("p.note", {}, link(entry), ` · undone${reason && `: ${reason}`}`),
      ),
      h("td.number", {}, h("del", {}, signed(change))),
      h("td"),
    ],
  }));
  const rows = [...struck, ...counted].sort((a, b) => a.entry - b.entry).reverse();
  const heads = [h("th", {}, "Why"), h("th.number", {}, "Change"), h("th.number", {}, "Left")];
  return h(
    "table.ledger",
    {},
    h("thead", {}, h("tr", {}, heads)),
    h(
      "tbody",
      {},
      rows.map(({ cells }) => h("tr", {}, cells)),
    ),
  );
}
