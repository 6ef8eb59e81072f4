// Offering the optional packs that know more of a character who is being imported.

/** @import { Table } from "../connection/table.js" */
/** @import { OptionalPack } from "../connection/wire.js" */
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";

/**
 * @param {Table} table @param {OptionalPack[]} packs one may come several times
 * @param {() => unknown} added called once a pack is loaded, to read the character again
 */
export function packOffers(table, packs, added) {
  const distinct = new Map(table.isGm ? packs.map((pack) => [pack.id, pack]) : []);
  return [...distinct.values()].map(({ id, name }) => {
    async function add() {
      await table.send({ type: "load_pack", text: id });
      await added();
    }
    const offer = button(`Add ${name}`, add);
    return h("div.warning", {}, "This table lacks a pack that knows more of what is here.", offer);
  });
}
