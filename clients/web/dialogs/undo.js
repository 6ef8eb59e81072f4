/** @import { Table } from "../connection/table.js" */
/** @import { Contest, Fields } from "../connection/wire.js" */
import { Refusal } from "../connection/socket.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { previewView } from "../drawing/preview.js";
import { prose } from "../drawing/words.js";
import { same } from "../forms/edits.js";
import { announce, numberInput, textInput } from "../forms/inputs.js";
import { latest, openForm, ownerOf, retitle } from "./dialog.js";
import { editField } from "./edits.js";

/** Void the latest action at once. It is refused if another has come since the GM looked.
 * @param {Table} table */
export async function undoLast(table) {
  const { head } = table;
  const { entry } = await table.query({ type: "last_action" });
  const edits = [{ type: "void", entry }];
  await table.send({ type: "amend", head, reason: "Taken back", edits }).catch((error) => {
    if (asRefusal(error).code !== "stale_head") throw error;
    throw new Refusal("stale_head", "Something has just happened. Look at it, then try again.");
  });
}

/** @param {string} [value] */
export function reasonField(value) {
  const shape = { maxLength: 4000, description: "Those who saw the entry can read it." };
  return textInput({ title: "Reason", shape, value, required: true });
}

/**
 * Choose edits, see what would follow from them, and commit.
 * @param {Element} from @param {Table} table @param {number} entry
 * @param {Contest} [contest] the one under review; by default, the entry's first
 */
export async function openUndo(from, table, entry, contest) {
  contest ??= table.state?.contests.find((each) => each.entry === entry);
  const owner = ownerOf(from);
  const first = await editField(table, entry, contest?.remedy);
  const editors = new Set([first]);
  const list = h("div.stack", {}, first.node);
  const edits = () => Promise.all([...editors].map((each) => each.read()));

  /** The preview that is on show, which is the only thing that can be committed.
   * @type {{head: string, edits: Fields[]} | Refusal | null} */
  let shown = null;
  const outlook = h(
    "section.outlook",
    { "aria-live": "polite" },
    h("p.note", {}, "Working out what would change…"),
  );
  const preview = latest(
    async () => {
      shown = null;
      const wanted = await edits();
      const answer = await table.query({ type: "preview", edits: wanted }).catch(asRefusal);
      return { wanted, answer };
    },
    ({ wanted, answer }) => {
      const refused = answer instanceof Refusal;
      shown = refused ? answer : { head: answer.head, edits: wanted };
      patch(outlook, refused ? h("p.hint", {}, prose(answer.message)) : previewView(table, answer));
    },
  );
  list.addEventListener("input", preview);

  const shape = { type: "integer", minimum: 1 };
  const another = numberInput({ title: "Entry number", shape, value: null, required: false });
  async function include() {
    const other = another.read() ?? 0;
    const editor = await editField(table, other);
    function remove() {
      editors.delete(editor);
      row.remove();
      announce(list);
    }
    const leave = button("Take it out", remove, { icon: "close", name: `Take out entry ${other}` });
    const row = h("div.stack", {}, editor.node, leave);
    editors.add(editor);
    list.append(row);
    announce(list);
  }
  function previewed() {
    if (shown instanceof Refusal) throw shown;
    if (!shown) throw new Refusal("no_preview", "Wait for the preview first.");
    return shown;
  }
  const told = h("span.note", { role: "status" });
  async function show() {
    await table.send({ type: "show_preview", edits: previewed().edits });
    told.textContent = "The table can see it.";
  }
  list.addEventListener("input", () => told.replaceChildren());
  const reason = reasonField(contest?.reason);
  const content = h(
    "div.undo",
    {},
    h(
      "div.stack",
      {},
      list,
      h(
        "details",
        { "data-refusals": true },
        h("summary", {}, "Change another entry with it"),
        h("div.row.bottom", {}, another.node, button("Include", include)),
      ),
    ),
    outlook,
    reason.node,
  );
  const lead = contest
    ? reviewLead(table, contest)
    : "Everything after it is decided again, and dice already rolled are kept. Nothing changes until you commit.";
  const beside = h("div.row", {}, button("Show the table", show, { icon: "eye" }), told);
  const title = () => (editors.size > 1 ? `Change ${editors.size} entries` : first.title());
  const heading = { title: title(), lead, verb: "Commit", wide: true, beside };
  const dialog = openForm(owner, heading, content, async () => {
    const amendment = previewed();
    const upholds = contest && othersOf(table, contest).rivals.length ? [contest.id] : [];
    try {
      await table.send({ type: "amend", reason: reason.read(), ...amendment, upholds });
    } catch (error) {
      if (asRefusal(error).code !== "stale_head") throw error;
      await preview();
      throw new Refusal("stale_head", "The game has moved on. Read the new preview, then commit.");
    }
  });
  list.addEventListener("input", () => retitle(dialog, title()));
  await preview();
}

/** The entry's other contests. `rivals` propose another remedy. @param {Table} table @param {Contest} contest */
function othersOf(table, { id, entry, remedy }) {
  const others = table.state?.contests.filter((e) => e.entry === entry && e.id !== id) ?? [];
  const rivals = others.filter((each) => each.remedy && !same(each.remedy, remedy));
  return { rivals, allies: others.filter((each) => !rivals.includes(each)) };
}

/** @param {Table} table @param {Contest} contest */
function reviewLead(table, contest) {
  const { rivals, allies } = othersOf(table, contest);
  const also = allies.map(({ seat }) => `, and ${seat}'s too`).join("");
  return [
    `${contest.seat} contests this${contest.remedy ? ", and proposes a remedy" : ""}.`,
    `Committing upholds the contest${also}.`,
    ...rivals.map(({ seat }) => `${seat} proposes something else, and that stays open.`),
  ].join(" ");
}

/** @param {unknown} error */
function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
