// The table's powers, for the GM to add to, change and remove.

/** @import { Homebrew, Listed, Removal } from "../connection/homebrew.js" */
/** @import { Table } from "../connection/table.js" */
/** @import { Item } from "./dialog.js" */
import { Refusal } from "../connection/socket.js";
import { unlessRefusal } from "../connection/table.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { powerCard } from "../drawing/power.js";
import { grouped, slug } from "../drawing/words.js";
import { chips } from "../forms/inputs.js";
import { settingOf } from "./command.js";
import { latest, openDialog, openForm } from "./dialog.js";
import { openPower } from "./power.js";
import { openPowerList } from "./power-list.js";
import { save } from "./record.js";

const MARKS = { original: "", changed: "Changed", added: "Yours", removed: "Removed" };
const KEPT = "Earlier entries keep their results, and it can be undone.";

/** @param {Table} table @returns {Item[]} */
export function powersItem(table) {
  const note = "Write a power, change or remove one, or paste a list.";
  const open = (/** @type {Element} */ from) => openPowers(from, table);
  return settingOf(table).game.homebrew
    ? [{ group: "House rules", label: "Powers", note, open }]
    : [];
}

/** @param {Element} from @param {Table} table */
function openPowers(from, table) {
  const search = h("input", { type: "search", "aria-label": "Find a power" });
  search.placeholder = "Find a power";
  const [tools, list] = [h("div.chips"), h("div.stack", {}, h("p.note", {}, "Loading…"))];
  /** @type {Homebrew | undefined} */
  let known;
  function draw() {
    if (!known) return;
    const homebrew = known;
    const words = search.value.trim().toLowerCase();
    const found = known.powers.filter((e) => `${e.name} ${e.group}`.toLowerCase().includes(words));
    const tile = (/** @type {Listed} */ power) =>
      h(
        "button.tile",
        { "data-key": power.id, onclick: () => openChoices(from, table, homebrew, power) },
        h("strong", {}, power.name),
        MARKS[power.standing] && h("span.note", {}, MARKS[power.standing]),
      );
    const sections = grouped(inOrder(found)).map(([name, powers]) =>
      h("section.stack", {}, h("h3.eyebrow", {}, name), h("div.tiles.names", {}, powers.map(tile))),
    );
    patch(tools, toolsFor(from, table, known));
    patch(list, sections.length ? sections : h("p.note", {}, "No power matches."));
  }
  const load = latest(
    () => table.query({ type: "homebrew" }).catch((error) => known ?? failed(error)),
    (answer) => {
      known = answer;
      draw();
    },
  );
  function failed(/** @type {Error} */ error) {
    unlessRefusal(error);
    patch(list, h("p.hint", {}, error.message));
  }
  /** A change that shows on no card leaves the game's description as it was, so count entries. */
  let { seq } = table;
  function follow() {
    if (seq !== table.seq) load();
    seq = table.seq;
  }
  search.oninput = draw;
  const lead = "Pick one to change, copy or remove it. Your changes make up the pack Homebrew.";
  const content = [tools, h("div.search", {}, icon("search"), search), list];
  const dialog = openDialog(
    from,
    { title: "Powers", lead, wide: true },
    h("div.dialog-body", {}, content),
  );
  table.addEventListener("change", follow);
  dialog.addEventListener("close", () => table.removeEventListener("change", follow));
  load();
}

/** Her own come first, and the removed last. @param {Listed[]} powers */
function inOrder(powers) {
  const those = (/** @type {Listed["standing"][]} */ ...standings) =>
    powers.filter((each) => standings.includes(each.standing));
  return [
    ...those("added", "changed").map((each) => ({ ...each, group: "Homebrew" })),
    ...those("original"),
    ...those("removed").map((each) => ({ ...each, group: "Removed" })),
  ];
}

/** @param {Element} from @param {Table} table @param {Homebrew} homebrew */
function toolsFor(from, table, homebrew) {
  const { form, pack } = homebrew;
  const write = () => openPower(from, table, form, { fields: {} }, { title: "New power" });
  const name = `${slug(table.state?.name ?? "") || "table"}-homebrew.toml`;
  const download = () => save(new File([pack ?? ""], name, { type: "application/toml" }));
  return [
    button("New power", write, { look: "primary", icon: "plus" }),
    button("Paste a list", () => openPowerList(from, table, homebrew)),
    button("Remove several", () => openRemoval(from, table, homebrew)),
    pack !== null && button("Download the pack", download, { icon: "download" }),
  ];
}

/** @param {Element} from @param {Table} table @param {Homebrew} homebrew @param {Listed} power */
function openChoices(from, table, homebrew, { id, name, standing, fields }) {
  const card = settingOf(table).game.powers.find((each) => each.id === id);
  /** @param {string} text @param {() => unknown} next @param {string} [look] */
  function choice(text, next, look) {
    async function go() {
      await next();
      dialog.close();
    }
    return button(text, go, { look });
  }
  const write = (/** @type {string} */ title, /** @type {Listed["fields"]} */ fields, power = "") =>
    openPower(from, table, homebrew.form, { fields, power: power || null }, { title });
  const restore = () => table.send({ type: "restore_powers", powers: [id] });
  const copy = { ...fields, name: `${name} (copy)` };
  const choices =
    standing === "removed"
      ? [choice("Put it back", restore, "primary")]
      : [
          choice("Remove", () => openRemoval(from, table, homebrew, id)),
          standing === "changed" && choice("Back to the original", restore),
          choice("Copy", () => write(`New power, from ${name}`, copy)),
          choice("Change", () => write(`Change ${name}`, fields, id), "primary"),
        ];
  const dialog = openDialog(from, { title: name, over: MARKS[standing] }, [
    h("div.dialog-body", {}, card && powerCard({ ...card, name: "" })),
    h("footer", { "data-refusals": true }, choices),
  ]);
}

/**
 * @param {Element} from @param {Table} table @param {Homebrew} homebrew
 * @param {string} [only] the one to remove. Without it, she picks
 */
function openRemoval(from, table, { powers }, only) {
  const present = powers.filter((each) => each.standing !== "removed");
  const name = present.find((each) => each.id === only)?.name;
  const choices = present.map(({ id, name }) => /** @type {[string, string]} */ ([id, name]));
  const sets = grouped(present)
    .filter(([, those]) => those.length > 1)
    .map(
      ([group, those]) =>
        /** @type {[string, string[]]} */ ([`${group} power`, those.map((e) => e.id)]),
    );
  const picks = chips(
    { title: "Powers", shape: {}, value: only && [only], required: false },
    choices,
    sets,
  );
  const outlook = h("div.stack", { "aria-live": "polite" });
  const reckon = latest(
    /** @returns {Promise<Removal | undefined>} */
    () => table.query({ type: "preview_removal", powers: picks.read() }).catch(unlessRefusal),
    (removal) => patch(outlook, removal && consequences(removal)),
  );
  const heading = { title: name ? `Remove ${name}` : "Remove powers", lead: KEPT, verb: "Remove" };
  const dialog = openForm(from, heading, [!only && picks.node, outlook], async () => {
    if (!picks.read().length) throw new Refusal("missing_input", "Pick at least one power.");
    await table.send({ type: "remove_powers", powers: picks.read() });
  });
  dialog.addEventListener("input", reckon);
  if (only) reckon();
}

/** @param {Removal} removal */
function consequences({ losses, needed_by }) {
  if (needed_by.length) {
    return h("p.hint", {}, `Change or remove what refers to it first: ${needed_by.join(", ")}.`);
  }
  const lines = losses.map(({ name, powers }) => `${name} loses ${powers.join(", ")}.`);
  return (lines.length ? lines : ["Nobody loses a power."]).map((line) => h("p", {}, line));
}
