/** @import { Table } from "../connection/table.js" */
import { Refusal } from "../connection/socket.js";
import { h } from "../drawing/dom.js";
import { same, sheetEdits } from "../forms/edits.js";
import { fieldsOf, sheetFields } from "../forms/fields.js";
import { commandSchema, resolve, suggestedSheet } from "../forms/schema.js";
import { arrivalFields, suggestForNpcs } from "./arrivals.js";
import { settingOf } from "./command.js";
import { openForm, ownerOf } from "./dialog.js";

/**
 * The form for a new character. `draft` fills it in, as from an imported actor.
 * @param {Element} from @param {Table} table
 * @param {{name?: string, npc?: boolean, sheet?: object}} draft
 */
export function openNewCharacter(from, table, draft = {}) {
  const [owner, setting] = [ownerOf(from), settingOf(table)];
  const schema = commandSchema(setting.game, "add_character");
  const who = fieldsOf(setting, schema, draft, [{ field: "name" }, { field: "copies" }]);
  const arrival = arrivalFields(table, { npc: draft.npc }, { joins: false });
  const sheet = sheetFields(setting, { ...suggestedSheet(setting.game), ...draft.sheet });
  const heading = {
    title: "Add a character",
    lead: "Only a name is needed. An NPC's sheet is yours alone, and a hidden one is unknown to the players.",
    verb: "Add character",
    wide: true,
  };
  const content = [who.node, arrival.node, h("h3.eyebrow", {}, "Sheet"), sheet.node];
  const dialog = openForm(owner, heading, content, async () => {
    await arrival.bring(owner, [{ ...(await who.read()), sheet: await sheet.read() }]);
  });
  suggestForNpcs(dialog, table, draft);
}

/**
 * Only what is edited is sent, so whatever play changes while the form is open stays.
 * @param {Element} from @param {Table} table @param {string} id
 */
export function openEditCharacter(from, table, id) {
  const setting = settingOf(table);
  const current = () => table.state?.characters[id];
  const [name, stored] = [current()?.name, current()?.sheet ?? {}];
  const schema = commandSchema(setting.game, "edit_character");
  const who = fieldsOf(setting, schema, { name }, [{ field: "name", required: true }]);
  const { properties = {} } = resolve(setting.game, setting.game.sheet);
  const [starting, editable] = [true, false].map((wanted) =>
    Object.keys(properties).filter((key) => Boolean(properties[key]?.starting_value) === wanted),
  );
  const sheet = sheetFields(setting, stored, editable);
  const untouched = sheet.read();
  const heading = {
    title: `Edit ${name}`,
    lead: starting?.length ? "To change the points that are in hand now, use Adjust." : "",
    verb: "Save",
    wide: true,
  };
  /** The name and sheet as they stood when the GM was told of a clash. @type {unknown} */
  let warnedOf = null;
  openForm(from, heading, [who.node, h("h3.eyebrow", {}, "Sheet"), sheet.node], async () => {
    const edits = sheetEdits(setting.game, stored, await untouched, await sheet.read());
    const typed = (await who.read()).name;
    const renamed = typed === name?.trim() ? null : typed;
    if (!renamed && !Object.keys(edits.sheet).length) return;
    const standing = () => [current()?.name, current()?.sheet];
    const overwrite = same(warnedOf, standing());
    try {
      if (renamed && !overwrite && ![name, renamed].includes(current()?.name)) {
        const message = `Since this edit began, ${name} has been renamed ${current()?.name}.`;
        throw new Refusal("sheet_changed", message);
      }
      await table.send({
        type: "edit_character",
        character: id,
        name: renamed,
        ...edits,
        overwrite,
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "no_change") return;
      if (error.code !== "sheet_changed") throw error;
      warnedOf = standing();
      throw new Refusal(error.code, `${error.message} Save again to put yours in its place.`);
    }
  });
}
