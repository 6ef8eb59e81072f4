/** @import { Table } from "../connection/table.js" */
/** @import { ActorImport, Character, Json } from "../connection/wire.js" */
import { Refusal, randomId } from "../connection/socket.js";
import { h, patch } from "../drawing/dom.js";
import { prose } from "../drawing/words.js";
import { readActorFile, stripped } from "../forms/actor.js";
import { checkbox, select } from "../forms/inputs.js";
import { latest, openForm } from "./dialog.js";
import { packOffers } from "./pack-offers.js";

/**
 * Choose a file that Foundry exported, and go on to its preview.
 * @param {Element} from @param {Table} table
 */
export function openImportFile(from, table) {
  const input = h("input", { type: "file", accept: ".json", required: true });
  input.onchange = () => input.form?.requestSubmit();
  const heading = {
    title: "Import from Foundry",
    lead: "In Foundry, right-click an actor in the sidebar and choose Export Data.",
    verb: "Preview",
  };
  openForm(from, heading, h("label.field", {}, "The actor's file", input), async () => {
    const [file] = input.files ?? [];
    if (file) await openImport(from, table, await readActorFile(table, file));
  });
}

/**
 * Show what an actor would come to, as a new character or as changes to one, and then import it.
 * It rejects, with no dialog, if the server does not take this for an actor of the table's game.
 * @param {Element} from @param {Table} table @param {Json} actor
 * @param {{into?: string | null, hidden?: boolean, imported?: (character: string) => unknown}} options
 *   `into` is the character to offer first, or null for a new one. By default it is the player character of
 *   the same name, if there is one.
 */
export async function openImport(from, table, actor, { into, hidden = false, imported } = {}) {
  const first = await previewImport(table, actor, null);
  const cast = Object.entries(table.state?.characters ?? {}).filter(([, each]) => !each.retired);
  // An NPC imported again is most often one more of its kind.
  const isSame = (/** @type {Character} */ each) => each.name === first.name && !each.npc;
  const namesake = first.npc ? undefined : cast.find(([, each]) => isSame(each))?.[0];
  const value = (into === undefined ? namesake : into) ?? "";
  const target = select({ title: "Import as", shape: {}, value: value || 0, required: true }, [
    [0, "A new character"],
    ...cast.map(([id, each]) => /** @type {[string, string]} */ ([id, `Changes to ${each.name}`])),
  ]);
  const npc = checkbox({ title: "NPC", shape: {}, value: first.npc, required: false });
  const unseen = checkbox({ title: "Hidden", shape: {}, value: hidden, required: false });
  const outlook = h("div.stack", { "aria-live": "polite" });

  /** Only what is on show can be imported. @type {{preview: ActorImport, id: string} | null} */
  let shown = null;
  /** @type {() => Promise<void>} */
  const refresh = latest(
    async () => {
      shown = null;
      return previewImport(table, actor, target.read() || null).catch((error) => {
        if (error instanceof Refusal) return error;
        throw error;
      });
    },
    (preview) => {
      const isNew = !target.read();
      npc.node.hidden = unseen.node.hidden = !isNew;
      if (preview instanceof Refusal)
        return patch(outlook, h("p.hint", {}, prose(preview.message)));
      shown = { preview, id: randomId() };
      patch(
        outlook,
        packOffers(table, preview.packs, refresh),
        differencesView(preview, isNew),
        warningsView(preview),
      );
    },
  );
  target.node.addEventListener("input", refresh);
  await refresh();

  const content = [target.node, h("div.row", {}, npc.node, unseen.node), outlook];
  const lead = "Check the sheet, and what was guessed or left out, which is listed below it.";
  openForm(from, { title: `Import ${first.name}`, lead, verb: "Import" }, content, async () => {
    if (!shown) throw new Refusal("no_preview", "Wait for the preview, then import.");
    const { preview, id } = shown;
    await sendImport(table, preview, id, { npc: npc.read(), hidden: unseen.read() });
    await imported?.(preview.character);
  });
}

/**
 * @param {Table} table @param {Json} actor @param {string | null} character
 * @returns {Promise<ActorImport>}
 */
export function previewImport(table, actor, character) {
  return table.query({ type: "convert_actor", actor: stripped(actor), character });
}

/**
 * Under the same `id`, a second try carries on from where the first one stopped.
 * @param {Table} table @param {ActorImport} preview @param {string} id
 * @param {{npc?: boolean, hidden?: boolean}} kind of a new character
 */
export async function sendImport(table, { commands }, id, kind) {
  for (const [step, command] of commands.entries()) {
    const whole = command.type === "add_character" ? { ...command, ...kind } : command;
    await table.send(whole, { id: `${id}:${step}` });
  }
}

/** @param {ActorImport} preview @param {boolean} isNew */
function differencesView({ differences }, isNew) {
  if (!differences.length) return h("p.note", {}, "Nothing differs.");
  const heads = isNew ? ["Sheet", "Value"] : ["What differs", "Now", "After"];
  const rows = differences.map(({ field, was, now }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, field),
      !isNew && h("td.before", {}, was ?? "none"),
      h("td.after", {}, now ?? "none"),
    ),
  );
  const head = heads.map((text) => h("th", { scope: "col" }, text));
  return h("table.comparison", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows));
}

/** @param {ActorImport} preview */
function warningsView({ warnings }) {
  return [
    h("h3.eyebrow", {}, "Guessed or left out"),
    h(
      "ul.stack",
      {},
      warnings.map((warning) => h("li.note", {}, warning)),
    ),
  ];
}
