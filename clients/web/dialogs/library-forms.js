// Putting NPCs into the GM's library: by hand, or from another table's file.

/** @import { Table } from "../connection/table.js" */
/** @import { LibraryNpc } from "../connection/wire.js" */
import { Refusal } from "../connection/socket.js";
import { h } from "../drawing/dom.js";
import { count, prose } from "../drawing/words.js";
import { PRONOUNS } from "../drawing/written.js";
import { fieldsOf } from "../forms/fields.js";
import { readText, SENT_BYTES } from "../forms/files.js";
import { checkbox } from "../forms/inputs.js";
import { commandSchema, npcSheet } from "../forms/schema.js";
import { sheetForm } from "../forms/sheet.js";
import { settingOf } from "./command.js";
import { openForm, ownerOf } from "./dialog.js";

/**
 * @param {Element} from @param {Table} table @param {Partial<LibraryNpc>} npc what it starts with
 * @param {boolean} isEdit whether that one is in the library, and this takes its place
 */
export function openLibraryForm(from, table, npc = {}, isEdit = false) {
  const setting = settingOf(table);
  const schema = commandSchema(setting.game, "save_npcs").properties.npcs?.items ?? {};
  const asks = [{ field: "name" }, { field: "pronouns", choices: PRONOUNS }, { field: "summary" }];
  const who = fieldsOf(setting, schema, npc, asks);
  const sheet = sheetForm(setting, npc.sheet ?? npcSheet(setting.game));
  const heading = {
    title: isEdit ? `Edit ${npc.name}` : "Save to the library",
    lead: isEdit
      ? "Copies that are in play stay as they are."
      : "Nobody else sees it until you bring it into play.",
    verb: "Save",
    wide: true,
  };
  const saveNpcs = librarySaver(table);
  const dialog = openForm(from, heading, [who.node, sheet.node], async () => {
    const typed = { ...(await who.read()), sheet: await sheet.read() };
    const inPlace = isEdit && keyOf(typed.name ?? "") === keyOf(npc.name ?? "");
    await saveNpcs([typed], inPlace);
    if (isEdit && !inPlace) await table.send({ type: "remove_npc", name: npc.name });
  });
  dialog.toggleAttribute("data-npc", true);
}

/** For one form. If a name is taken it says so, and a second try with those names goes ahead.
 * @param {Table} table */
export function librarySaver(table) {
  let warnedOf = "";
  /** @param {Partial<LibraryNpc>[]} npcs */
  return async (npcs, overwrite = false) => {
    const names = JSON.stringify(npcs.map((each) => each.name));
    try {
      await table.send({ type: "save_npcs", npcs, overwrite: overwrite || names === warnedOf });
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "name_taken")) throw error;
      warnedOf = names;
      const advice = "Change the name, or save again to replace what it has.";
      throw new Refusal(error.code, `${error.message} ${advice}`);
    }
  };
}

/** @param {Element} from @param {Table} table */
export function openLibraryFile(from, table) {
  const owner = ownerOf(from);
  const input = h("input", { type: "file", accept: ".json", required: true });
  input.onchange = () => input.form?.requestSubmit();
  const heading = {
    title: "Import a library",
    lead: "At the other table, open the NPC library and choose Export.",
    verb: "Preview",
  };
  openForm(owner, heading, h("label.field", {}, "The library's file", input), async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    if (file.size > 2 * SENT_BYTES) {
      throw new Refusal("too_large", `${file.name} is larger than any library.`);
    }
    const found = await table.query({ type: "read_library", text: await readText(table, file) });
    if (!found.npcs.length) {
      throw new Refusal("bad_file", found.problems.join(" ") || "That library is empty.");
    }
    const { npcs: held } = await table.query({ type: "library" });
    setTimeout(() => openPicking(owner, table, found, held));
  });
}

/**
 * @param {Element} owner @param {Table} table
 * @param {{npcs: LibraryNpc[], problems: string[]}} found @param {LibraryNpc[]} held
 */
function openPicking(owner, table, { npcs, problems }, held) {
  const taken = new Set(held.map((each) => keyOf(each.name)));
  const boxes = npcs.map((npc) => {
    const clashes = taken.has(keyOf(npc.name));
    const shape = { description: clashes ? "Tick it to replace the one that you have." : "" };
    return { npc, ...checkbox({ title: npc.name, shape, value: !clashes, required: false }) };
  });
  const content = [
    boxes.map((each) => each.node),
    problems.length > 0 && h("h3.eyebrow", {}, "This table cannot take"),
    problems.map((problem) => h("p.note", {}, prose(problem))),
  ];
  const heading = {
    title: "Import a library",
    lead: `It has ${count(npcs.length, "NPC")} for this table.`,
  };
  openForm(owner, { ...heading, verb: "Import" }, content, async () => {
    const picked = boxes.filter((each) => each.read()).map((each) => each.npc);
    if (!picked.length) throw new Refusal("nobody", "Tick at least one.");
    const overwrite = picked.some((each) => taken.has(keyOf(each.name)));
    await table.send({ type: "save_npcs", npcs: picked, overwrite });
  });
}

/** Names that differ only in case or spacing are one name. @param {string} name */
export function keyOf(name) {
  return name.trim().toUpperCase().toLowerCase().replace(/\s+/g, " ");
}
