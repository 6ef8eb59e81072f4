/** @import { Table } from "../connection/table.js" */
import { h } from "../drawing/dom.js";
import { packFiles } from "../forms/inputs.js";
import { openForm } from "./dialog.js";

/** @typedef {{name: string, losses: {name: string, powers: string[]}[]}} PackPreview */

/** It asks first if anyone would lose a power. @param {Element} owner @param {Table} table */
export function openLoadPack(owner, table) {
  const file = packFiles(table, { title: "Pack file", shape: {}, value: null, required: true });
  const heading = {
    title: "Load pack",
    lead: "A TOML file of powers. It takes the place of any pack that has the same name.",
    verb: "Load pack",
  };
  openForm(owner, heading, file.node, async () => {
    const text = await file.read();
    const load = () => table.send({ type: "load_pack", text });
    /** @type {PackPreview} */
    const preview = await table.query({ type: "preview_pack", text });
    if (preview.losses.length) setTimeout(() => openLosses(owner, preview, load));
    else await load();
  });
}

/** @param {Element} owner @param {PackPreview} preview @param {() => Promise<unknown>} load */
function openLosses(owner, { name, losses }, load) {
  const lines = losses.map((each) =>
    h("p", {}, h("b", {}, each.name), ` would lose ${each.powers.join(", ")}.`),
  );
  const lead = "It leaves out powers that characters have now.";
  openForm(owner, { title: `Load ${name}?`, lead, verb: "Load it anyway" }, lines, load);
}
