/** @import { Table } from "../connection/table.js" */
import { arrivalFields, suggestForNpcs } from "./arrivals.js";
import { openForm, ownerOf } from "./dialog.js";
import { newSheet, whoFields } from "./new-sheet.js";

/**
 * The GM's form for a new character. `draft` fills it in, as from an imported actor.
 * @param {Element} from @param {Table} table
 * @param {{name?: string, pronouns?: string, npc?: boolean, sheet?: object}} draft
 */
export function openNewCharacter(from, table, draft = {}) {
  const owner = ownerOf(from);
  const who = whoFields(table, "add_character", draft, ["copies"]);
  const arrival = arrivalFields(table, { npc: draft.npc }, { joins: false });
  const sheet = newSheet(table, draft.sheet);
  const heading = {
    title: "Add a character",
    lead: "Only a name is needed. An NPC's sheet is yours alone, and a hidden one is unknown to the players.",
    verb: "Add character",
    wide: true,
  };
  const content = [who.node, arrival.node, sheet.budget, sheet.node];
  const dialog = openForm(owner, heading, content, async () => {
    await arrival.bring(owner, [{ ...(await who.read()), sheet: await sheet.read() }]);
  });
  suggestForNpcs(dialog, table, draft);
}
