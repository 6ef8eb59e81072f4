// Changing a character. Only what is edited is sent, so whatever play changes meanwhile stays.

/** @import { Table } from "../connection/table.js" */
/** @import { Character, Command, Fields } from "../connection/wire.js" */
import { Refusal } from "../connection/socket.js";
import { h } from "../drawing/dom.js";
import { PRONOUNS } from "../drawing/written.js";
import { same, sheetEdits, withEdits } from "../forms/edits.js";
import { fieldsOf, sheetFields } from "../forms/fields.js";
import { commandSchema, startingValues } from "../forms/schema.js";
import { sheetForm, untouched } from "../forms/sheet.js";
import { settingOf } from "./command.js";
import { openForm } from "./dialog.js";

/** @typedef {{sheet: Fields, was: Fields}} Edits */

/**
 * The whole sheet. A player's form starts from any change that is already proposed.
 * @param {Element} from @param {Table} table @param {string} id
 */
export function openEditCharacter(from, table, id) {
  const setting = settingOf(table);
  const { game } = setting;
  const current = () => /** @type {Character} */ (table.state?.characters[id]);
  const before = current();
  const stored = before.sheet ?? {};
  const proposal = () =>
    table.state?.proposals.find((each) => each.character === id && each.seat === table.seat);
  const draft = proposal();
  const who = fieldsOf(
    setting,
    commandSchema(game, "edit_character"),
    { name: draft?.name ?? before.name, pronouns: draft?.pronouns ?? before.pronouns },
    [
      { field: "name", required: true },
      { field: "pronouns", required: true, choices: PRONOUNS },
    ],
  );
  const sheet = sheetForm(setting, draft ? withEdits(stored, draft) : stored, id);
  const save = saver(table, id);

  async function submit() {
    const edits = sheetEdits(game, stored, await untouched(setting, stored), await sheet.read());
    const typed = await who.read();
    const name = typed.name === before.name.trim() ? null : typed.name;
    const pronouns = typed.pronouns === before.pronouns ? null : typed.pronouns;
    if (table.isGm) {
      const overtaken = name && ![before.name, name].includes(current().name);
      const clash = overtaken && `${before.name} has been renamed ${current().name}`;
      return save({ type: "edit_character", name, pronouns, ...edits }, clash);
    }
    const free = (/** @type {string} */ field) => game.player_fields.includes(field);
    await save({ type: "describe_character", pronouns, ...only(edits, free) });
    const asked = only(edits, (field) => !free(field));
    if (name || Object.keys(asked.sheet).length) {
      await save({ type: "propose_edit", name, ...asked });
    } else if (draft && proposal()) await table.send({ type: "withdraw_character", character: id });
  }

  const atOnce = new Intl.ListFormat("en-GB").format(["Pronouns", ...game.player_fields]);
  const lead = table.isGm
    ? startingValues(game).length > 0 && "To change the points or credits in hand now, use Adjust."
    : `${atOnce} change at once. The rest goes to the GM for approval.`;
  const heading = { title: `Edit ${before.name}`, lead: lead || "", verb: "Save", wide: true };
  openForm(from, heading, [sentBack(draft?.sent_back), who.node, sheet.node], submit);
}

/** What needs nobody's approval. @param {Element} from @param {Table} table @param {string} id */
export function openBelongings(from, table, id) {
  const setting = settingOf(table);
  const { game } = setting;
  const current = () => /** @type {Character} */ (table.state?.characters[id]);
  const { name, sheet: stored, private_notes } = current();
  const sheet = sheetFields(setting, stored ?? {}, game.player_fields);
  const first = sheet.read();
  const { text } = commandSchema(game, "write_notes").properties;
  const description = "Only the character's player and the GM can read these.";
  const schema = {
    properties: { private_notes: { ...text, title: "Private notes", description } },
  };
  const notes = fieldsOf(setting, schema, { private_notes });
  const save = saver(table, id);
  const heading = { over: name, title: "Gear and notes", verb: "Save" };
  openForm(from, heading, [sheet.node, notes.node], async () => {
    const edits = sheetEdits(game, stored ?? {}, await first, await sheet.read());
    await save({ type: "describe_character", ...edits });
    const typed = (await notes.read()).private_notes ?? "";
    const now = current().private_notes;
    if (typed === private_notes.trim() || typed === now) return;
    const clash = now !== private_notes && "someone else has changed the private notes";
    await save({ type: "write_notes", text: typed }, clash);
  });
}

/** The GM's reason, where a proposal is mended. @param {string | null | undefined} reason */
export function sentBack(reason) {
  return reason && h("p.hint", {}, h("b", {}, "The GM says: "), reason);
}

/**
 * Sends a form's changes, if it has any. Where somebody else has changed the same thing, it says
 * so, and overwrites that only when it is asked again.
 * @param {Table} table @param {string} character
 */
function saver(table, character) {
  /** @type {unknown} */
  let warnedOf = null;
  function standing() {
    const { name, sheet, private_notes } = table.state?.characters[character] ?? {};
    return [name, sheet, private_notes];
  }
  /** @param {Command} command @param {string | false} [clash] one that the server cannot know of */
  return async (command, clash) => {
    const { name, pronouns, sheet } = command;
    if (sheet && !(name || pronouns || Object.keys(sheet).length)) return;
    const overwrite = same(warnedOf, standing());
    const can = commandSchema(settingOf(table).game, command.type).properties.overwrite;
    try {
      if (clash && !overwrite)
        throw new Refusal("sheet_changed", `Since this edit began, ${clash}.`);
      await table.send({ ...command, character, ...(can && { overwrite }) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "no_change") return;
      if (error.code !== "sheet_changed") throw error;
      warnedOf = standing();
      const advice =
        can || clash
          ? "Save again to put yours in its place."
          : "Open the form again to start from that.";
      throw new Refusal(error.code, `${error.message} ${advice}`);
    }
  };
}

/** @param {Edits} edits @param {(field: string) => boolean} wanted @returns {Edits} */
function only({ sheet, was }, wanted) {
  const kept = (/** @type {Fields} */ fields) =>
    Object.fromEntries(Object.entries(fields).filter(([field]) => wanted(field)));
  return { sheet: kept(sheet), was: kept(was) };
}
