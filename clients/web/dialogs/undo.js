/** @import { Table } from "../connection/table.js" */
/** @import { Card, Fields, Forecast, Preview } from "../connection/wire.js" */
/** @import { Field } from "../forms/inputs.js" */
import { Refusal } from "../connection/socket.js";
import { cardView } from "../drawing/card.js";
import { comparison } from "../drawing/character.js";
import { button, segments } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { rollsIn } from "../drawing/roll.js";
import { count, prose } from "../drawing/words.js";
import { fieldsOf } from "../forms/fields.js";
import { announce, numberInput, select, textInput } from "../forms/inputs.js";
import { commandSchema } from "../forms/schema.js";
import { openCommand, settingOf } from "./command.js";
import { latest, openForm, ownerOf } from "./dialog.js";

const ENTRIES_SHOWN = 30;
const ANYTHING = { nullable: false };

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
  list.addEventListener("input", () => setTimeout(preview));

  const shape = { type: "integer", minimum: 1, nullable: false };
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
    shape: { maxLength: 4000, description: "It stays in the log.", nullable: false },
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
      reason.node,
    ),
    outlook,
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
  const ways = waysToEdit(table, card);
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

/** @param {Table} table @param {Card} card @returns {Record<string, Field & {name: string}>} */
function waysToEdit(table, card) {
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
    const slot = { title: "Roll", shape: ANYTHING, value: choices[0]?.[0], required: true };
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
    const slot = { title: "Verdict", shape: ANYTHING, value: !checks[0]?.success, required: true };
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
  const setting = settingOf(table);
  const schema = commandSchema(setting.game, command.type);
  const asks = Object.keys(schema.properties)
    .filter((field) => !["character", "because"].includes(field) && field !== "text")
    .map((field) => ({ field }));
  if (asks.length) {
    const { node, read } = fieldsOf(setting, schema, command, asks);
    const corrected = async () => ({ command: { ...command, ...(await read()) } });
    ways.replace = { name: "Correct", node, read: corrected };
  }
  return ways;
}

/** @param {Preview} preview */
function previewView(preview) {
  const { on_success: won, on_failure: lost } = preview;
  return won && lost
    ? [forecastView("If the new roll succeeds", won), forecastView("If it fails", lost)]
    : forecastView("What would change", preview);
}

/** @param {string} title @param {Forecast} forecast */
function forecastView(title, { entries, characters, certain }) {
  const people = Object.values(characters).map(
    ({ before, after, lines }) =>
      (before && after && comparison(before, after)) ?? lines.map((line) => h("p.line", {}, line)),
  );
  const unlisted = entries.length - ENTRIES_SHOWN;
  return [
    h("h3.eyebrow", {}, title),
    !entries.length && !people.length && h("p.note", {}, "Nothing would change."),
    people,
    entries.slice(0, ENTRIES_SHOWN).map(entryChange),
    unlisted > 0 && h("p.note", {}, `And ${count(unlisted, "later entry", "later entries")}.`),
    !certain && h("p.note", {}, "This assumes middling faces for dice that are not drawn yet."),
  ];
}

/** @param {Forecast["entries"][0]} change */
function entryChange({ entry, status, before, after, new_dice }) {
  const fate = { void: "Undone", lapsed: "Lapses", stands: "Goes differently" }[status];
  const gained = status === "void" ? [] : after.filter((line) => !before.includes(line));
  return h(
    "div.change",
    {},
    h(
      "p",
      {},
      h("b", {}, `Entry ${entry} `),
      h(status === "stands" ? "span.tag.warm" : "span.tag.bad", {}, fate),
    ),
    before.filter((line) => !after.includes(line)).map((line) => h("del", {}, line)),
    gained.map((line) => h("ins", {}, line)),
    new_dice.length > 0 && h("p.note", {}, `New dice for ${new_dice.join(", ")}.`),
  );
}
