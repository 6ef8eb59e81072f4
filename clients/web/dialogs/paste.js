// Pasting stat blocks: a preview of each character, and how many of each to add.

/** @import { Table } from "../connection/table.js" */
/** @import { PastedCharacter } from "../connection/wire.js" */
import { Refusal } from "../connection/socket.js";
import { uniqueId } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { prose } from "../drawing/words.js";
import { fieldsOf } from "../forms/fields.js";
import { checkbox, numberInput, textInput } from "../forms/inputs.js";
import { commandSchema } from "../forms/schema.js";
import { sendUnderFreeId } from "./character.js";
import { settingOf } from "./command.js";
import { latest, openForm, ownerOf } from "./dialog.js";
import { packOffers } from "./pack-offers.js";

/** @typedef {ReturnType<typeof candidate>} Candidate */

/** @param {Element} from @param {Table} table */
export function openPaste(from, table) {
  const [owner, setting, id] = [ownerOf(from), settingOf(table), uniqueId()];
  const placeholder = setting.game.stat_block_example;
  const box = h("textarea", { id, rows: 6, required: true, spellcheck: "false", placeholder });
  const outlook = h("div.stack", { "aria-live": "polite" });

  const scenes = Object.keys(table.state?.scenes ?? {}).length > 1 ? ["scene"] : [];
  const asks = [...scenes, "npc", "hidden"].map((field) => ({ field }));
  const kind = fieldsOf(setting, commandSchema(setting.game, "add_character"), { npc: true }, asks);
  const fighting = Object.values(table.state?.scenes ?? {}).some((scene) => scene.combat);
  const joining = checkbox({ title: "Join the fight", shape: {}, value: true, required: false });
  const settings = h("div.stack", { hidden: true }, kind.node, fighting && joining.node);

  /** Only what is on show can be added. @type {{text: string, found: Candidate[] | Refusal}} */
  let shown = { text: "", found: [] };
  /** @type {() => Promise<void>} */
  const refresh = latest(
    async () => ({ text: box.value, found: await charactersIn(table, box.value) }),
    ({ text, found }) => {
      const before = shown.found instanceof Refusal ? [] : shown.found;
      const offered = found instanceof Refusal ? [] : found.map((each) => candidate(each, before));
      shown = { text, found: found instanceof Refusal ? found : offered };
      settings.hidden = !offered.length;
      const hint = found instanceof Refusal ? [h("p.hint", {}, prose(found.message))] : [];
      const packs = offered.flatMap((each) => each.character.packs);
      const offers = packOffers(table, packs, refresh);
      outlook.replaceChildren(...hint, ...offers, ...offered.map((each) => each.node));
    },
  );
  box.oninput = refresh;

  const heading = {
    title: "Paste a stat block",
    lead: "From a book, a forum or your notes. Several at once are fine.",
    verb: "Add to the table",
    wide: true,
  };
  const content = [
    h("div.field", {}, h("label", { for: id }, "Stat block"), box),
    outlook,
    settings,
  ];
  openForm(owner, heading, content, async () => {
    const { text, found } = shown;
    if (text !== box.value) throw new Refusal("no_preview", "Wait for the preview, then add.");
    if (found instanceof Refusal) throw found;
    const wanted = found.filter((each) => each.count() > 0);
    if (!wanted.length) throw new Refusal("nobody", "Add at least one character.");
    const fields = await kind.read();
    // After a refusal, a second try carries on from where the first one stopped.
    for (const each of wanted) each.added ??= await add(table, each, fields);
    const added = wanted.flatMap((each) => each.added ?? []);
    if (fighting && joining.read()) await joinFight(table, added);
    const selected = { detail: added[0], bubbles: true, composed: true };
    owner.dispatchEvent(new CustomEvent("holotable-select", selected));
  });
}

/** @param {Table} table @param {string} text @returns {Promise<PastedCharacter[] | Refusal>} */
async function charactersIn(table, text) {
  try {
    return text ? (await table.query({ type: "convert_statblock", text })).characters : [];
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/**
 * One character's preview. What was entered for the same one in the last preview carries over.
 * @param {PastedCharacter} character
 * @param {{character: PastedCharacter, name(): string, count(): number}[]} before
 */
function candidate(character, before) {
  const last = before.find((each) => each.character.name === character.name);
  const value = last?.name() ?? character.name;
  const name = textInput({ title: "Name", shape: {}, value, required: true });
  const shape = { type: "integer", minimum: 0 };
  const count = numberInput({
    title: "How many",
    shape,
    value: last?.count() ?? 1,
    required: true,
  });
  const parts = character.summary.map((row) => [h("dt", {}, row.heading), h("dd", {}, row.text)]);
  const warnings = character.warnings.map((warning) => h("li.note", {}, warning));
  const node = h(
    "section.pasted",
    { "aria-label": character.name },
    h("div.who", {}, name.node, count.node),
    h("dl", {}, parts),
    warnings.length > 0 && [h("h3.eyebrow", {}, "Guessed or left out"), h("ul", {}, warnings)],
  );
  const added = /** @type {string[] | null} its ids, once it has been added */ (null);
  return { character, node, name: name.read, count: () => count.read() ?? 0, added };
}

/** @param {Table} table @param {Candidate} candidate @param {object} fields */
async function add(table, { character: { sheet }, name, count }, fields) {
  const known = new Set(Object.keys(table.state?.characters ?? {}));
  const copies = count() > 1 ? count() : undefined;
  const command = { type: "add_character", name: name(), sheet, copies, ...fields };
  const id = await sendUnderFreeId(table, name(), (character) => ({ ...command, character }));
  const all = Object.keys(table.state?.characters ?? {});
  return all.filter((each) => each.startsWith(id) && !known.has(each));
}

/** @param {Table} table @param {string[]} characters */
async function joinFight(table, characters) {
  for (const character of characters) {
    const scene = table.state?.characters[character]?.scene ?? "";
    const combat = table.state?.scenes[scene]?.combat;
    if (combat && !combat.order.includes(character)) {
      await table.send({ type: "join_combat", character });
    }
  }
}
