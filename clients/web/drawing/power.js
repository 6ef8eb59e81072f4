// A power that is being written: its card, its odds and its problems.

/** @import { Fault, PowerReview } from "../connection/homebrew.js" */
/** @import { Power } from "../connection/wire.js" */
import { h } from "./dom.js";
import { percent, prose } from "./words.js";

/** @param {Power} power @param {string} [mark] */
export function powerCard({ name, group, summary, facts }, mark) {
  return h(
    "div.power-card",
    {},
    h("p.panel-head", {}, h("strong", {}, name), h("span.note", {}, mark ?? group)),
    summary && h("p.note", {}, prose(summary)),
    h(
      "dl",
      {},
      mark && [h("dt", {}, "Group"), h("dd", {}, group)],
      facts.map(({ source, value }) => [h("dt", {}, source), h("dd", {}, prose(value))]),
    ),
  );
}

/** @param {PowerReview} review */
export function chanceList({ chances, odds_note }) {
  const rows = chances.map(({ label, odds: { success, note } }) =>
    h(
      "li",
      { style: { "--chance": success ?? 0 } },
      h("span", {}, label),
      h("span.bar"),
      h("b", {}, success === null ? "?" : percent(success)),
      note && h("span.help", {}, note),
    ),
  );
  return [
    rows.length > 0 && [h("h3.eyebrow", {}, "Chance of success"), h("ul.chances", {}, rows)],
    odds_note && h("p.help", {}, prose(odds_note)),
  ];
}

/** @param {Fault} fault */
export function faultText({ where, message }) {
  return where ? `${where}: ${prose(message)}` : prose(message);
}
