/** @import { Table } from "../connection/table.js" */
/** @import { Ask, Card, Command, Fields } from "../connection/wire.js" */
/** @import { Field } from "../forms/inputs.js" */
import { Refusal } from "../connection/socket.js";
import { cardView } from "../drawing/card.js";
import { button, segments } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { previewView } from "../drawing/preview.js";
import { rollsIn } from "../drawing/roll.js";
import { prose } from "../drawing/words.js";
import { fieldsOf } from "../forms/fields.js";
import { announce, numberInput, select, textInput } from "../forms/inputs.js";
import { commandSchema } from "../forms/schema.js";
import { openCommand, settingOf } from "./command.js";
import { latest, openForm, ownerOf } from "./dialog.js";

/** A correction keeps these, or it would be another action. */
const FIXED = ["character", "because", "was", "overwrite"];

/** @param {Element} from @param {Table} table @param {number} entry */
export function openContest(from, table, entry) {
  const lead = "Say what looks wrong. The GM can undo it, however much has happened since.";
  const options = { title: `Contest entry ${entry}`, verb: "Contest", lead };
  openCommand(from, table, { type: "contest", entry }, options);
}

/**
 * Choose edits, see what would follow from them, and commit.
 * @param {Element} from @param {Table} table @param {number} entry
 */
export async function openUndo(from, table, entry) {
  const owner = ownerOf(from);
  const editors = [await editorFor(table, entry)];
  const list = h("div.stack", {}, editors[0]?.node);
  const edits = () => Promise.all(editors.map((each) => each.read()));

  /** The preview that is on show, which is the only thing that can be committed.
   * @type {{head: string, edits: Fields[]} | Refusal | null} */
  let shown = null;
  const outlook = h("section.outlook", { "aria-live": "polite" });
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
      patch(outlook, refused ? h("p.hint", {}, prose(answer.message)) : previewView(answer));
    },
  );
  list.addEventListener("input", preview);

  const shape = { type: "integer", minimum: 1 };
  const another = numberInput({ title: "Entry number", shape, value: null, required: false });
  async function include() {
    const editor = await editorFor(table, another.read() ?? 0);
    editors.push(editor);
    list.append(editor.node);
    await preview();
  }
  const contest = table.state?.contests.find((each) => each.entry === entry);
  const reason = textInput({
    title: "Reason",
    shape: { maxLength: 4000, description: "It stays in the log." },
    value: contest?.reason,
    required: true,
  });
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
    ? `${contest.seat} contests this. Committing upholds the contest.`
    : "Everything after it is decided again, with the same dice. Nothing changes until you commit.";
  const heading = { title: `Undo entry ${entry}`, lead, verb: "Commit", wide: true };
  openForm(owner, heading, content, async () => {
    if (shown instanceof Refusal) throw shown;
    if (!shown) throw new Refusal("no_preview", "Wait for the preview, then commit.");
    try {
      await table.send({ type: "amend", reason: reason.read(), ...shown });
    } catch (error) {
      if (asRefusal(error).code !== "stale_head") throw error;
      await preview();
      throw new Refusal("stale_head", "The game has moved on. Read the new preview, then commit.");
    }
  });
  await preview();
}

/** @param {unknown} error */
function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

/** One entry, and the edit to make to it. @param {Table} table @param {number} entry
 * @returns {Promise<Field>} */
async function editorFor(table, entry) {
  const card = entry >= 1 && (await table.log.card(entry));
  if (!card) throw new Refusal("unknown_entry", `Give an entry from 1 to ${table.seq}.`);
  const ways = waysToEdit(table, card, await usualAsks(table, card.command));
  let [way = "void"] = Object.keys(ways);
  const details = h("div", {}, ways[way]?.node);
  const names = Object.fromEntries(Object.entries(ways).map(([key, { name }]) => [key, name]));
  const picker = segments(`What to do with entry ${entry}`, names, (key) => {
    way = key;
    details.replaceChildren(ways[way]?.node ?? "");
    announce(details);
  });
  return {
    node: h(
      "div.stack",
      {},
      cardView(card, (id) => table.nameOf(id)),
      picker,
      details,
    ),
    read: async () => ({ type: way, entry, ...(await ways[way]?.read()) }),
  };
}

/** @param {Table} table @param {Card} card @param {Ask[]} usual
 * @returns {Record<string, Field & {name: string}>} */
function waysToEdit(table, card, usual) {
  const note = (/** @type {string} */ text) => ({ node: h("p.note", {}, text), read: () => ({}) });
  if (card.status === "void") {
    return { restore: { name: "Restore", ...note("Bring it back, with the dice that it had.") } };
  }
  /** @type {ReturnType<typeof waysToEdit>} */
  const ways = { void: { name: "Undo", ...note("Play on as if it had never happened.") } };
  const command = card.corrected ?? card.command;
  if (!command || card.events.some((event) => event.type === "edited")) return ways;

  const rolls = rollsIn((card.status === "lapsed" && card.as_played?.events) || card.events);
  const checks = rolls.filter((roll) => roll.success !== null);
  /** @param {typeof rolls} among */
  const which = (among, required = true) => {
    /** @type {import("../forms/inputs.js").Choices} */
    const choices = among.map(({ character, label }, index) => [
      index,
      character ? `${table.nameOf(character)}: ${label}` : label,
    ]);
    if (!required) choices.unshift([-1, "All of its dice"]);
    const slot = { title: "Roll", shape: {}, value: choices[0]?.[0], required: true };
    const { node, read } = select(slot, choices);
    const named = () => ({
      roll: among[read()]?.roll,
      character: among[read()]?.character || null,
    });
    return { node, read: named };
  };
  if (rolls.length) ways.reroll = { name: "Reroll", ...which(rolls, false) };
  if (checks.length) {
    const roll = which(checks);
    const slot = { title: "Verdict", shape: {}, value: !checks[0]?.success, required: true };
    const verdict = select(slot, [
      [true, "It succeeds"],
      [false, "It fails"],
      [null, "Let the dice decide"],
    ]);
    const node = h("div.fields", {}, roll.node, verdict.node);
    ways.overrule = {
      name: "Overrule",
      node,
      read: () => ({ ...roll.read(), success: verdict.read() }),
    };
  }
  const correction = correctionOf(table, command, usual);
  if (correction) ways.replace = { name: "Correct", ...correction };
  return ways;
}

/** What the action behind a command asks for, with the choices that its schema does not give.
 * @param {Table} table @param {Command | null} command */
async function usualAsks(table, command) {
  if (table.state?.characters[command?.character]?.retired !== false) return [];
  const { actions } = await table.menu(command?.character);
  const alike = actions.filter((each) => each.command.type === command?.type);
  return alike.find((each) => each.command.power === command?.power)?.asks ?? [];
}

/** The fields that were sent come first, and the rest are folded away.
 * @param {Table} table @param {Command} command @param {Ask[]} usual @returns {Field | null} */
function correctionOf(table, command, usual) {
  const setting = settingOf(table);
  const schema = commandSchema(setting.game, command.type);
  // A form of the whole sheet would send defaults for all that the edit had left alone.
  if (command.type === "edit_character") {
    schema.properties.sheet = { ...schema.properties.sheet, partial: true };
  }
  const asks = Object.entries(schema.properties)
    .filter(([field, { format }]) => !FIXED.includes(field) && format !== "pack")
    .map(([field]) => ({ field, choices: usual.find((ask) => ask.field === field)?.choices }));
  if (!asks.length) return null;
  const [sent, others] = [true, false].map((wanted) =>
    fieldsOf(
      setting,
      schema,
      command,
      asks.filter(({ field }) => field in command === wanted),
    ),
  );
  const folded =
    others?.node.hasChildNodes() && h("details", {}, h("summary", {}, "Other fields"), others.node);
  return {
    node: h("div.stack", {}, sent?.node, folded),
    read: async () => ({
      command: { ...command, ...(await sent?.read()), ...(await others?.read()) },
    }),
  };
}
