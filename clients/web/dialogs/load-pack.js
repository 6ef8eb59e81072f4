/** @import { Table } from "../connection/table.js" */
import { Refusal } from "../connection/socket.js";
import { h, patch } from "../drawing/dom.js";
import { prose } from "../drawing/words.js";
import { checkbox, packFiles } from "../forms/inputs.js";
import { latest, openForm } from "./dialog.js";

/**
 * @typedef {object} PackPreview
 * @property {string} name
 * @property {boolean} replaces
 * @property {{name: string, powers: string[]}[]} losses
 * @property {string[]} overwritten
 */

/** It asks first if anything would be lost. @param {Element} owner @param {Table} table */
export function openLoadPack(owner, table) {
  const file = packFiles(table, { title: "Pack file", shape: {}, value: null, required: true });
  const heading = {
    title: "Load pack",
    lead: "A file of powers. You are asked first if it would cost you or a character any.",
    verb: "Load pack",
  };
  openForm(owner, heading, file.node, async () => {
    const text = await file.read();
    /** @type {PackPreview} */
    const preview = await table.query({ type: "preview_pack", text });
    if (lossLines(preview).length) setTimeout(() => openLosses(owner, table, text, preview));
    else await table.send({ type: "load_pack", text });
  });
}

/** @param {Element} owner @param {Table} table @param {string} text @param {PackPreview} first */
async function openLosses(owner, table, text, first) {
  const both = checkbox({
    title: "Keep both",
    shape: { description: `Unticked, the file takes the place of this table's ${first.name}.` },
    value: first.replaces && first.overwritten.length > 0,
    required: false,
  });
  const fields = () => ({ text, keep_both: both.read() });
  const outlook = h("div.stack", { "aria-live": "polite" });
  const refresh = latest(
    () =>
      table.query({ type: "preview_pack", ...fields() }).catch((error) => {
        if (error instanceof Refusal) return error;
        throw error;
      }),
    (preview) => {
      if (preview instanceof Refusal)
        return patch(outlook, h("p.hint", {}, prose(preview.message)));
      const lines = lossLines(preview);
      const safe = h("p.note", {}, `Nothing is lost. It is loaded as ${preview.name}.`);
      patch(outlook, lines.length ? lines : safe);
    },
  );
  both.node.addEventListener("input", refresh);
  await refresh();
  openForm(
    owner,
    { title: `Load ${first.name}?`, verb: "Load it" },
    [first.replaces && both.node, outlook],
    () => table.send({ type: "load_pack", ...fields() }),
  );
}

/** @param {PackPreview} preview */
function lossLines({ losses, overwritten }) {
  const lines = losses.map((each) =>
    h("p", {}, h("b", {}, each.name), ` would lose ${each.powers.join(", ")}.`),
  );
  const own = h(
    "p",
    {},
    h("b", {}, "Your homebrew"),
    ` for ${overwritten.join(", ")} would be undone.`,
  );
  return overwritten.length ? [own, ...lines] : lines;
}
