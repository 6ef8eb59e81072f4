/** @import { Paragraph } from "../connection/wire.js" */
/** @import { Child } from "./dom.js" */
import { h } from "./dom.js";

/** What someone wrote, with the markup that the server found in it. @param {string} text @param {Paragraph[]} [prose] */
export function postView(text, prose) {
  return prose?.length ? h("div.said.post", {}, within(prose, 0)) : h("p.said", {}, text);
}

/** The same as one run of words, for a notice. @param {string} text @param {Paragraph[]} [prose] */
export function postInLine(text, prose) {
  return prose?.length ? prose.map(({ spans }, n) => [n > 0 && " ", spans.map(span)]) : text;
}

/** @param {Paragraph[]} paragraphs @param {number} depth @returns {Child[]} */
function within(paragraphs, depth) {
  /** Each paragraph at this depth alone, and each run of deeper ones together. @type {Paragraph[][]} */
  const runs = [];
  const isDeeper = (/** @type {Paragraph | undefined} */ each) => (each?.quoted ?? 0) > depth;
  for (const each of paragraphs) {
    if (isDeeper(each) && isDeeper(runs.at(-1)?.[0])) runs.at(-1)?.push(each);
    else runs.push([each]);
  }
  return runs.map((run) =>
    isDeeper(run[0])
      ? h("blockquote", {}, within(run, depth + 1))
      : h("p", {}, run[0]?.spans.map(span)),
  );
}

/** @param {Paragraph["spans"][0]} span */
function span({ text, emphasis, strong }) {
  const words = emphasis ? h("em", {}, text) : text;
  return strong ? h("strong", {}, words) : words;
}
