/** @import { Table } from "../connection/table.js" */
/** @import { ShownPreview } from "../connection/wire.js" */
import { Refusal } from "../connection/socket.js";
import { unlessRefusal } from "../connection/table.js";
import { h } from "../drawing/dom.js";
import { previewView } from "../drawing/preview.js";
import { openDialog, openForm, ownerOf } from "./dialog.js";
import { reasonField } from "./undo.js";

/** This seat's share of the preview that is on show. The GM can commit it from here.
 * @param {Element} from @param {Table} table */
export async function openShownPreview(from, table) {
  const owner = ownerOf(from);
  /** @type {ShownPreview} */
  const { entry, lines, preview, edits } = await table.query({ type: "shown_preview" });
  if (!preview) throw new Refusal("no_preview", "The game has moved on since that preview.");
  const title = "The GM's preview";
  const content = [
    lines.map((line) => h("p", {}, line)),
    h("section.outlook", {}, previewView(table, preview)),
  ];
  if (!table.isGm) {
    const lead = "Nothing has changed yet. Secret rolls are left out, and may change the result.";
    const body = h("div.dialog-body", { tabindex: 0 }, content);
    closeWhenItEnds(openDialog(owner, { title, lead }, body), table, entry);
    return;
  }
  const contest = table.state?.contests.find((each) => edits.some((e) => e.entry === each.entry));
  const reason = reasonField(contest?.reason);
  const lead = "Each player sees only their own share of this.";
  openForm(owner, { title, lead, verb: "Commit" }, [content, reason.node], () =>
    table.send({ type: "amend", head: preview.head, reason: reason.read(), edits }),
  );
}

/** Once it is committed or withdrawn, "Nothing has changed yet" may be untrue.
 * @param {HTMLDialogElement} dialog @param {Table} table @param {ShownPreview["entry"]} entry */
function closeWhenItEnds(dialog, table, entry) {
  function follow() {
    table
      .query({ type: "shown_preview", brief: true })
      .then((shown) => shown.entry !== entry && dialog.close(), unlessRefusal);
  }
  table.addEventListener("update", follow);
  dialog.addEventListener("close", () => table.removeEventListener("update", follow));
}
