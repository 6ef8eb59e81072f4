/** @import { Point } from "../connection/wire.js" */
/** @import { Field, Slot } from "./inputs.js" */
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { announce, group } from "./inputs.js";

/** A point on the map. It shows only once a map beside the form has chosen one.
 * @param {Slot} slot @returns {Field} */
export function spotInput(slot) {
  /** @type {Point | undefined} */
  let spot = slot.value ?? undefined;
  const row = h("div.row");
  const node = group(slot, row);
  function draw() {
    node.hidden = !spot;
    const clear = button("Clear", () => choose(undefined), { name: "Clear the spot" });
    patch(row, h("span", {}, "Marked on the map."), clear);
  }
  function choose(/** @type {Point | undefined} */ point) {
    spot = point;
    draw();
    announce(node);
    return true;
  }
  draw();
  return { node, read: () => spot, choose };
}
