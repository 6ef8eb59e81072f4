// Pasting stat blocks: a preview of each character, and how many of each to add.

/** @import { Table } from "../connection/table.js" */
/** @import { PastedCharacter } from "../connection/wire.js" */
import { Refusal } from "../connection/socket.js";
import { uniqueId } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { prose } from "../drawing/words.js";
import { checkbox, numberInput, textInput } from "../forms/inputs.js";
import { arrivalFields } from "./arrivals.js";
import { settingOf } from "./command.js";
import { latest, openForm, ownerOf } from "./dialog.js";
import { librarySaver } from "./library-forms.js";
import { packOffers } from "./pack-offers.js";

/** @typedef {ReturnType<typeof candidate>} Candidate */

/** @param {Element} from @param {Table} table */
export function openPaste(from, table, { toLibrary = false } = {}) {
  const [owner, setting, id] = [ownerOf(from), settingOf(table), uniqueId()];
  const placeholder = setting.game.stat_block_example;
  const box = h("textarea", { id, rows: 6, required: true, spellcheck: "false", placeholder });
  const outlook = h("div.stack", { "aria-live": "polite" });

  const arrival = arrivalFields(table, { npc: true });
  const settings = h("div", { hidden: true }, !toLibrary && arrival.node);

  /** Only what is on show can be added. @type {{text: string, found: Candidate[] | Refusal}} */
  let shown = { text: "", found: [] };
  /** @type {() => Promise<void>} */
  const refresh = latest(
    async () => ({ text: box.value, found: await charactersIn(table, box.value) }),
    ({ text, found }) => {
      const before = shown.found instanceof Refusal ? [] : shown.found;
      const offered =
        found instanceof Refusal ? [] : found.map((each) => candidate(each, before, toLibrary));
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
    verb: toLibrary ? "Save to the library" : "Add to the table",
    wide: true,
  };
  const content = [
    h("div.field", {}, h("label", { for: id }, "Stat block"), box),
    outlook,
    settings,
  ];
  const saveNpcs = librarySaver(table);
  openForm(owner, heading, content, async () => {
    const { text, found } = shown;
    if (text !== box.value) throw new Refusal("no_preview", "Wait for the preview, then add.");
    if (found instanceof Refusal) throw found;
    const wanted = found.filter((each) => each.count() > 0);
    if (!wanted.length) throw new Refusal("nobody", "Add at least one character.");
    const model = (/** @type {Candidate} */ each) => ({
      name: each.name(),
      sheet: each.character.sheet,
    });
    if (toLibrary) return saveNpcs(wanted.map(model));
    const newcomers = wanted.map((each) => ({ ...model(each), copies: each.count() }));
    await arrival.bring(owner, newcomers);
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
 * @param {boolean} toLibrary which holds one of each, so it is only kept or not
 */
function candidate(character, before, toLibrary) {
  const last = before.find((each) => each.character.name === character.name);
  const value = last?.name() ?? character.name;
  const name = textInput({ title: "Name", shape: {}, value, required: true });
  const shape = { type: "integer", minimum: 0 };
  const slot = { shape, value: last?.count() ?? 1, required: true };
  const count = toLibrary
    ? checkbox({ ...slot, title: "Keep" })
    : numberInput({ ...slot, title: "How many" });
  const parts = character.summary.map((row) => [h("dt", {}, row.heading), h("dd", {}, row.text)]);
  const warnings = character.warnings.map((warning) => h("li.note", {}, warning));
  const node = h(
    "section.pasted",
    { "aria-label": character.name },
    h("div.who", {}, name.node, count.node),
    h("dl", {}, parts),
    warnings.length > 0 && [h("h3.eyebrow", {}, "Guessed or left out"), h("ul", {}, warnings)],
  );
  return { character, node, name: name.read, count: () => Number(count.read() ?? 0) };
}
