// Copies of a character, and the switch between NPC and player character.

/** @import { Table } from "../connection/table.js" */
/** @import { Character, LibraryNpc } from "../connection/wire.js" */
/** @import { Item } from "./dialog.js" */
import { h } from "../drawing/dom.js";
import { squadOf } from "../drawing/standing.js";
import { numberInput, textInput } from "../forms/inputs.js";
import { sheetForm } from "../forms/sheet.js";
import { arrivalFields } from "./arrivals.js";
import { settingOf } from "./command.js";
import { openForm, ownerOf } from "./dialog.js";
import { openLibraryForm } from "./library-forms.js";

/** For a character's menu. @param {Table} table @param {string} id @param {Character} character
 * @returns {Item[]} */
export function castingItems(table, id, character) {
  const { npc, hidden, scene, pronouns } = character;
  const name = squadOf(id) === id ? character.name : character.name.replace(/ \d+$/, "");
  const model = { name, sheet: character.sheet ?? {}, pronouns, summary: "" };
  const fresh = "Add more with the same sheet, unhurt and with their starting points.";
  const heading = { title: `Duplicate ${character.name}`, lead: fresh };
  const group = "Character";
  return [
    {
      group,
      label: "Duplicate",
      note: fresh,
      open: (from) => openCopies(from, table, heading, model, { npc, hidden, scene }),
    },
    {
      group,
      label: "Save to the library",
      note: "Keep a copy of the sheet, for another day or another table.",
      open: (from) => openLibraryForm(from, table, model),
    },
    ...(hidden ? [] : [switchItem(table, id, character)]),
  ];
}

/**
 * Ask how many copies of a model come into play, and how.
 * @param {Element} from @param {Table} table @param {{title: string, lead: string}} heading
 * @param {LibraryNpc} model @param {Parameters<typeof arrivalFields>[1]} start
 */
export function openCopies(from, table, heading, model, start, added = () => {}) {
  const owner = ownerOf(from);
  const shape = { type: "integer", minimum: 1, maxLength: 200 };
  const name = textInput({ title: "Name", shape, value: model.name, required: true });
  const count = numberInput({ title: "How many", shape, value: 1, required: true });
  count.node.querySelector("input")?.setAttribute("autofocus", "");
  const arrival = arrivalFields(table, start);
  const sheet = sheetForm(settingOf(table), model.sheet);
  const content = [
    h("div.fields", {}, name.node, count.node),
    arrival.node,
    h("details", {}, h("summary", {}, "See or change the sheet"), sheet.node),
  ];
  const whole = { ...heading, verb: "Add to the table", wide: true };
  const dialog = openForm(owner, whole, content, async () => {
    const who = { name: name.read(), copies: count.read(), pronouns: model.pronouns };
    await arrival.bring(owner, [{ ...who, sheet: await sheet.read() }]);
    added();
  });
  dialog.toggleAttribute("data-npc", Boolean(start.npc));
}

/** @param {Table} table @param {string} id @param {Character} character @returns {Item} */
function switchItem(table, id, { name, npc }) {
  const seen = table.state?.options.private_sheets ? "The character's player" : "Everyone";
  const [kind, note] = npc
    ? ["a player character", `${seen} will see the sheet. Choose a player under Seats.`]
    : ["an NPC", "No player keeps the character, and only you will see the sheet."];
  const lead = `${note} This cannot be undone, only switched back.`;
  const heading = { title: `Make ${name} ${kind}?`, lead, verb: `Make ${kind}` };
  const send = () => table.send({ type: "set_npc", character: id, npc: !npc });
  return {
    group: "Character",
    label: `Make ${kind}`,
    note,
    open: (from) => openForm(from, heading, null, send),
  };
}
