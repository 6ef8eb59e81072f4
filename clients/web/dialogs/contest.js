/** @import { Table } from "../connection/table.js" */
import { textInput } from "../forms/inputs.js";
import { openForm, ownerOf } from "./dialog.js";
import { remedyField } from "./edits.js";

/** @param {Element} from @param {Table} table @param {number} entry */
export async function openContest(from, table, entry) {
  const owner = ownerOf(from);
  const remedy = await remedyField(table, entry);
  const shape = { maxLength: 4000 };
  const reason = textInput({ title: "Reason", shape, value: "", required: true });
  const lead = "Say what looks wrong. The GM can put it right, however much has happened since.";
  const heading = { title: `Contest entry ${entry}`, verb: "Contest", lead };
  openForm(owner, heading, [remedy.node, reason.node], async () =>
    table.send({ type: "contest", entry, reason: reason.read(), remedy: await remedy.read() }),
  );
}
