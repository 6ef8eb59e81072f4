// The GM's library of NPCs, and the game's stock ones.

/** @import { Table } from "../connection/table.js" */
/** @import { Library, LibraryNpc } from "../connection/wire.js" */
import { unlessRefusal } from "../connection/table.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { slug } from "../drawing/words.js";
import { latest, openDialog, openForm, ownerOf } from "./dialog.js";
import { keyOf, openLibraryFile, openLibraryForm } from "./library-forms.js";
import { openCopies } from "./npcs.js";
import { openPaste } from "./paste.js";
import { save } from "./record.js";

/** @param {Element} from @param {Table} table */
export async function openLibrary(from, table) {
  const owner = ownerOf(from);
  /** @type {Library} */
  let library = await table.query({ type: "library" });
  const name = "Find an NPC";
  const filter = h("input", {
    type: "search",
    "aria-label": name,
    placeholder: name,
    oninput: draw,
  });
  const [lists, footer] = [h("div.stack"), h("footer", { "data-refusals": true })];

  function draw() {
    const matches = (/** @type {LibraryNpc} */ npc) =>
      keyOf(`${npc.name} ${npc.summary}`).includes(keyOf(filter.value));
    const [own, stock] = [library.npcs.filter(matches), library.stock.filter(matches)];
    const none = library.npcs.length
      ? "None of yours match."
      : "None yet. Make one, or import some.";
    patch(
      lists,
      h("h3.eyebrow", {}, "Yours"),
      own.length ? h("ul.npcs", {}, own.map(ownRow)) : h("p.note", {}, none),
      stock.length > 0 && [h("h3.eyebrow", {}, "Stock"), h("ul.npcs", {}, stock.map(stockRow))],
    );
    patch(
      footer,
      button("Import", () => openLibraryFile(owner, table), { look: "quiet" }),
      library.npcs.length > 0 && button("Export", () => exportLibrary(table), { look: "quiet" }),
      table.game?.stat_block_example &&
        button("Paste", () => openPaste(owner, table, { toLibrary: true })),
      button("New NPC", () => openLibraryForm(owner, table), { icon: "plus" }),
    );
  }
  /** @param {LibraryNpc} npc */
  const ownRow = (npc) =>
    row(npc, [
      tool("edit", `Edit ${npc.name}`, () => openLibraryForm(owner, table, npc, true)),
      tool("close", `Remove ${npc.name}`, () => openRemove(owner, table, npc)),
    ]);
  /** @param {LibraryNpc} npc */
  const stockRow = (npc) =>
    row(npc, [tool("copy", `Make your own ${npc.name}`, () => openLibraryForm(owner, table, npc))]);
  /** @param {LibraryNpc} npc @param {Node[]} tools */
  function row(npc, tools) {
    const heading = { title: `Bring in ${npc.name}`, lead: npc.summary };
    const bringIn = () =>
      openCopies(owner, table, heading, npc, { npc: true }, () => dialog.close());
    return h(
      "li",
      { "data-key": npc.name },
      h("div.grow", {}, h("b", {}, npc.name), h("p.note", {}, npc.summary)),
      h("div.row", {}, tools, button("Bring in", bringIn, { name: `Bring in ${npc.name}` })),
    );
  }

  const lead = "Out of play and out of the players' sight, until you bring a copy in.";
  const body = h("div.dialog-body", {}, filter, lists);
  const dialog = openDialog(owner, { title: "NPC library", lead, wide: true }, [body, footer]);
  const fetch = latest(
    () => table.query({ type: "library" }),
    (answer) => {
      library = answer;
      draw();
    },
  );
  const refresh = () => fetch().catch(unlessRefusal);
  table.addEventListener("update", refresh);
  dialog.addEventListener("close", () => table.removeEventListener("update", refresh));
  draw();
}

/** @param {import("../drawing/icons.js").IconName} icon @param {string} name
 * @param {() => unknown} work */
function tool(icon, name, work) {
  return button("", work, { look: "quiet", icon, name });
}

/** @param {Element} owner @param {Table} table @param {LibraryNpc} npc */
function openRemove(owner, table, { name }) {
  const lead = "Copies that are in play stay. This cannot be undone.";
  const heading = { title: `Remove ${name}?`, lead, verb: "Remove" };
  openForm(owner, heading, null, () => table.send({ type: "remove_npc", name }));
}

/** @param {Table} table */
async function exportLibrary(table) {
  const text = JSON.stringify(await table.query({ type: "export_library" }));
  const name = `${slug(`${table.state?.name} NPCs`)}.json`;
  save(new File([text], name, { type: "application/json" }));
}
