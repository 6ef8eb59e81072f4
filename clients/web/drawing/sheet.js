// The parts of a character sheet, for the screen and for paper.

/** @import { Stat } from "../connection/wire.js" */
/** @import { Children } from "./dom.js" */
import { h } from "./dom.js";
import { grouped } from "./words.js";

/**
 * Numbers under their headings. One that others stand beneath, as skills do, heads its own block.
 * @param {Stat[]} stats @param {(stat: Stat) => Children} draw a number's name and figure
 */
export function statsView(stats, draw) {
  const heads = new Set(stats.filter(({ under }) => !under).map(({ name }) => name));
  const beneath = (/** @type {Stat} */ head) =>
    stats.filter(({ under }) => under === head.name).sort((a, b) => a.name.localeCompare(b.name));
  const line = (/** @type {Stat} */ stat) => h("li.stat", { "data-key": stat.name }, draw(stat));
  const block = (/** @type {Stat} */ head) =>
    h(
      "ul.block",
      { "data-key": head.name, "aria-label": head.name },
      [head, ...beneath(head)].map(line),
    );
  return grouped(stats.filter(({ under }) => !(under && heads.has(under)))).map(([name, members]) =>
    part(
      name,
      members.some((each) => beneath(each).length)
        ? h("div.blocks", {}, members.map(block))
        : h("ul.stats", {}, members.map(line)),
    ),
  );
}

/** @param {string} title @param {Children} content */
export function part(title, ...content) {
  return h("div.sheet-part", { "data-key": title }, h("h3.eyebrow", {}, title), content);
}
