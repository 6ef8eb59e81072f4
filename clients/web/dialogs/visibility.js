/** @import { Table } from "../connection/table.js" */
/** @import { Fields, Visibility } from "../connection/wire.js" */
import { unlessRefusal } from "../connection/table.js";
import { h } from "../drawing/dom.js";

const STILL_SEEN =
  "Everyone will still see what this changes on a player character's sheet: points, injuries, " +
  "and the name of a power that stays up or is spent. The option Private sheets hides those too.";

/**
 * @param {Table} table
 * @param {Visibility[]} offered the first is chosen
 */
export function visibilityPicker(
  table,
  offered = table.isGm ? ["table", "gm"] : ["table", "gm", "blind"],
) {
  const options = offered.map((value) => h("option", { value }, nameOf(table, value)));
  const node = h("select.audience", { "aria-label": "Who sees it" }, options);
  return { node, read: () => /** @type {Visibility} */ (node.value) };
}

/**
 * The foot of a form: who will see the command, and what a secret one cannot hide.
 * @param {Table} table @param {Visibility[]} [offered] @param {string} [character] who acts
 */
export function visibilityFooter(table, offered, character = "") {
  const picker = visibilityPicker(table, offered);
  nameTheOpenChoice(picker.node, table, table.state?.characters[character]?.scene);
  const warning = h("p.note.still-seen", { role: "status" });
  function warn() {
    const secret = picker.node.value && picker.read() !== "table";
    warning.textContent = secret && !table.state?.options.private_sheets ? STILL_SEEN : "";
  }
  picker.node.addEventListener("change", warn);
  warn();

  /** Make it secret if it follows from a secret entry. @param {number} seq */
  async function follow(seq) {
    const card = seq > 0 ? await table.log.card(seq).catch(unlessRefusal) : undefined;
    if (!card?.private) return;
    picker.node.value = "gm";
    warn();
  }
  /** Follow the entry that a form gives as `because`. @param {{node: Node, read(): Promise<Fields>}} form */
  function watch({ node, read }) {
    node.addEventListener("change", () =>
      read().then(({ because }) => follow(because), unlessRefusal),
    );
  }
  const choice = picker.node.length > 1;
  const settled = offered?.map((only) => h("span.note.audience", {}, nameOf(table, only)));
  return {
    node: [warning, choice ? picker.node : settled],
    read: () => (choice ? picker.read() : undefined),
    follow,
    watch,
  };
}

/**
 * In a private scene, what is not secret is still not for everyone.
 * @param {HTMLSelectElement} picker @param {Table} table @param {string} [scene]
 */
export function nameTheOpenChoice(picker, table, scene = "") {
  const open = picker.querySelector('[value="table"]');
  const name = table.state?.scenes[scene]?.private ? "This scene sees" : nameOf(table, "table");
  if (open && open.textContent !== name) open.textContent = name;
}

/** @param {Table} table @param {Visibility} visibility */
function nameOf(table, visibility) {
  const secret = table.isGm ? "Secret" : "Me and the GM";
  return { table: "Everyone sees", gm: secret, blind: "Only the GM" }[visibility];
}
