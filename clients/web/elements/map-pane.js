/** @import { Table } from "../connection/table.js" */
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { usesMap } from "../map/geometry.js";
import { MapElement } from "./map.js";

/** How much of a wide table's middle column the map takes, from the least. */
const SIZES = ["folded", "half", "full"];

/** The map's place in the whole table. It has none until something is on it, or the GM opens it. */
export class MapPane {
  map = new MapElement();
  #buttons = h("div.sizes", { slot: "end" });
  node = h("section.map", { "aria-label": "Map", hidden: true });
  #size = 1;
  #opened = false;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    this.map.append(this.#buttons);
  }

  /** One of `SIZES`, or "none". */
  get size() {
    return (!this.node.hidden && SIZES[this.#size]) || "none";
  }

  open() {
    this.#opened = true;
    this.#size ||= 1;
  }

  /** @param {Table} table @param {string} character */
  draw(table, character) {
    const inUse = usesMap(table.state) || usesMap(table.shown);
    // It does not vanish under the GM who takes the last token off.
    this.#opened ||= inUse && table.isGm;
    this.node.hidden = !(inUse || this.#opened);
    Object.assign(this.map, { table, character });
    patch(this.node, !this.node.hidden && this.map);

    const resize = (/** @type {number} */ by) => () => {
      this.#size += by;
      this.#changed();
    };
    const close = () => {
      this.#opened = false;
      this.#changed();
    };
    const look = "quiet.resize";
    patch(
      this.#buttons,
      this.size !== "folded" && button("", resize(-1), { look, icon: "up", name: "Smaller map" }),
      this.size !== "full" && button("", resize(1), { look, icon: "down", name: "Larger map" }),
      !inUse && button("", close, { look: "quiet", icon: "close", name: "Close the map" }),
    );
  }
}
