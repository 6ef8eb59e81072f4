// Pasting a list of powers from a spreadsheet: what each column is, and what each row would become.

/** @import { Homebrew, ListedRow, PowerList } from "../connection/homebrew.js" */
/** @import { Table } from "../connection/table.js" */
import { Refusal } from "../connection/socket.js";
import { attempt, button, uniqueId } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { faultText, powerCard } from "../drawing/power.js";
import { count, prose } from "../drawing/words.js";
import { readText } from "../forms/files.js";
import { announce, checkbox, select } from "../forms/inputs.js";
import { latest, openForm } from "./dialog.js";
import { openPower } from "./power.js";

/** @param {Element} from @param {Table} table @param {Homebrew} homebrew */
export function openPowerList(from, table, { example }) {
  const [id, fileId] = [uniqueId(), uniqueId()];
  const props = { id, rows: 5, required: true, spellcheck: "false", wrap: "off" };
  const box = h("textarea", { ...props, placeholder: example });
  const file = h("input", { id: fileId, type: "file", accept: ".csv,.tsv,.txt" });
  const [columns, outlook] = [h("div"), h("div.stack", { "aria-live": "polite" })];
  const skip = { title: "Leave out the rows with problems", shape: {}, value: false };
  const skipping = checkbox({ ...skip, required: false });
  skipping.node.hidden = true;
  /** What the GM has said that columns are, by their headings and places.
   * @type {{headings: string, fields: (string | null)[]} | null} */
  let chosen = null;
  /** The rows that she has saved from the form, as they were read. @type {Set<string>} */
  const corrected = new Set();
  const isFaulty = (/** @type {ListedRow} */ row) =>
    row.problems.length > 0 && !corrected.has(keyOf(row));
  const isReady = (/** @type {ListedRow} */ row) => !row.problems.length && !row.same;

  /** @returns {Promise<PowerList>} */
  async function read() {
    const query = { type: "read_power_list", text: box.value };
    const guessed = await table.query(query);
    if (chosen?.headings !== headingsOf(guessed)) return guessed;
    return table.query({ ...query, columns: chosen.fields });
  }
  const reread = latest(async () => (box.value.trim() ? read().catch(refusal) : null), show);

  let drawn = "";
  function show(/** @type {PowerList | Refusal | null} */ list) {
    if (!list || list instanceof Refusal) {
      skipping.node.hidden = true;
      return patch(outlook, list && h("p.hint", {}, prose(list.message)));
    }
    if (drawn !== headingsOf(list)) columns.replaceChildren(columnFields(list, choose));
    drawn = headingsOf(list);
    const [ready, faulty] = [list.rows.filter(isReady), list.rows.filter(isFaulty)];
    const left = list.columns.filter((each) => !each.field && each.sample);
    const others = list.rows.length - ready.length - faulty.length;
    skipping.node.hidden = !(faulty.length && ready.length);
    patch(
      outlook,
      h("p", {}, h("b", {}, tally(ready.length, faulty.length, others))),
      left.length > 0 && h("p.hint", {}, `Columns left out: ${left.map(titleOf).join(", ")}.`),
      list.notes.map((note) => h("p.note", {}, note)),
      faulty.map((row) => faultyRow(row, () => correct(row))),
      ready.map(({ card, draft, name }) =>
        card ? powerCard(card, draft.power ? "Changes the table's" : "New") : h("p", {}, name),
      ),
    );
  }
  function choose(/** @type {(string | null)[]} */ fields) {
    chosen = { headings: drawn, fields };
    reread();
  }
  async function correct(/** @type {ListedRow} */ row) {
    const { form } = await table.query({ type: "homebrew" });
    const above = row.problems.map((each) => h("p.note", {}, `In the list: ${faultText(each)}`));
    function saved() {
      corrected.add(keyOf(row));
      reread();
    }
    openPower(from, table, form, row.draft, { title: `Row ${row.row}`, above, saved });
  }

  box.oninput = reread;
  file.onchange = () =>
    attempt(file, async () => {
      if (file.files?.[0]) box.value = await readText(table, file.files[0]);
      announce(box);
    });
  const heading = {
    title: "Paste a list of powers",
    lead: "Copy the rows from a spreadsheet, with their headings.",
    verb: "Save powers",
    wide: true,
    beside: skipping.node,
  };
  const content = [
    h("div.field", {}, h("label", { for: id }, "List"), box),
    h("div.field", {}, h("label", { for: fileId }, "Or a CSV file"), file),
    columns,
    outlook,
  ];
  openForm(from, heading, content, async () => {
    const { rows } = await read();
    const [ready, faulty] = [rows.filter(isReady), rows.filter(isFaulty)];
    if (faulty.length && !(ready.length && skipping.read())) {
      const advice = ready.length ? ", or leave them out" : "";
      throw new Refusal("bad_list", `Correct the rows with problems${advice}.`);
    }
    if (!rows.length) throw new Refusal("bad_list", "There are no rows under the headings.");
    if (ready.length) await table.send({ type: "save_powers", powers: ready.map((r) => r.draft) });
  });
}

/** @param {PowerList} list @param {(fields: (string | null)[]) => void} choose */
function columnFields({ columns, fields }, choose) {
  const menus = columns.map((column) => {
    const shape = { description: column.sample.slice(0, 40) };
    const slot = { title: titleOf(column), shape, value: column.field ?? false, required: true };
    return select(slot, [[false, "Leave it out"], ...Object.entries(fields)]);
  });
  const open = columns.some((each) => !each.field && each.sample);
  return h(
    "details",
    { open, onchange: () => choose(menus.map((each) => each.read() || null)) },
    h("summary", {}, "What each column is"),
    h(
      "div.fields",
      {},
      menus.map((each) => each.node),
    ),
  );
}

/** @param {ListedRow} row @param {() => unknown} correct */
function faultyRow({ row, name, problems }, correct) {
  const title = name ? `Row ${row}: ${name}` : `Row ${row}`;
  const fix = button("Correct", correct, { icon: "edit", name: `Correct row ${row}` });
  return h(
    "div.power-card.faulty",
    { "data-key": row },
    h("div.panel-head", {}, h("strong", {}, title), fix),
    problems.map((each) => h("p.hint", {}, faultText(each))),
  );
}

/** @param {number} ready @param {number} faulty @param {number} others */
function tally(ready, faulty, others) {
  const parts = [
    `${count(ready, "power")} to save`,
    faulty > 0 && `${count(faulty, "row")} with problems`,
    others > 0 && `${others} that the table already has`,
  ];
  return `${parts.filter(Boolean).join(", ")}.`;
}

/** @param {PowerList["columns"][0]} column */
function titleOf({ heading }) {
  return heading || "No heading";
}

/** @param {PowerList} list */
function headingsOf({ columns }) {
  return JSON.stringify(columns.map((each) => each.heading));
}

/** @param {ListedRow} row */
function keyOf({ name, row }) {
  return name || `row ${row}`;
}

/** @param {unknown} error */
function refusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
