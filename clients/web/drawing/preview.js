/** @import { Table } from "../connection/table.js" */
/** @import { EntryChange, Forecast, Preview } from "../connection/wire.js" */
/** @import { Child } from "./dom.js" */
import { forecastMaps } from "../map/forecast.js";
import { comparison } from "./character.js";
import { uniqueId } from "./controls.js";
import { h, patch } from "./dom.js";
import { count } from "./words.js";

const PAGE = 10;

/** @param {Table} table @param {Preview} preview */
export function previewView(table, preview) {
  const mapsOf = (/** @type {Forecast} */ { characters }) => forecastMaps(table, characters);
  const { on_success: won, on_failure: lost } = preview;
  return won && lost
    ? [
        forecastView("If the new roll succeeds", won, mapsOf(won)),
        forecastView("If it fails", lost, mapsOf(lost)),
      ]
    : forecastView("What would change", preview, mapsOf(preview));
}

/** Lapses and changed outcomes are never folded away.
 * @param {string} title @param {Forecast} forecast @param {Child} maps */
function forecastView(title, { entries, characters, table, cautions }, maps) {
  const people = Object.values(characters).map(
    ({ before, after, lines, uncertain }) =>
      (before && after && comparison(before, after, uncertain ? "Depends on new dice" : "After")) ??
      lines.map((line) => h("p.line", {}, line)),
  );
  const of = (/** @type {EntryChange["kind"][]} */ ...kinds) =>
    kinds.flatMap((kind) => entries.filter((each) => each.kind === kind));
  const routine = of("routine");
  const assumes =
    entries.some((each) => each.uncertain && gainedLines(each).length > 0) ||
    Object.values(characters).some((each) => each.uncertain && each.lines.length > 0);
  return [
    h("h3.eyebrow", {}, title),
    cautions.map((line) => h("p.hint", {}, line)),
    !entries.length && !people.length && h("p.note", {}, "Nothing would change."),
    table.map((line) => h("p", {}, h("b", {}, line))),
    maps,
    people,
    of("edited", "lapse", "outcome").map(entryChange),
    paged(of("detail")),
    routine.length > 0 && fold(`Routine changes to ${count(routine.length, "turn")}`, routine),
    assumes && h("p.note", {}, "Whatever depends on new dice is shown with middling faces."),
  ];
}

/** @param {EntryChange[]} changes @returns {Child} */
function paged(changes) {
  const rest = changes.slice(PAGE);
  return [
    changes.slice(0, PAGE).map(entryChange),
    rest.length > 0 && fold(count(rest.length, "more entry", "more entries"), rest),
  ];
}

/** Its entries are drawn when it is opened, since there may be thousands.
 * @param {string} summary @param {EntryChange[]} changes */
function fold(summary, changes) {
  // A key of its own, so that a new preview starts folded.
  const page = h("div.stack");
  const props = { "data-key": uniqueId(), ontoggle: () => patch(page, paged(changes)) };
  return h("details", props, h("summary", {}, summary), page);
}

/** @param {EntryChange} change */
function gainedLines({ status, before, after }) {
  return status === "void" ? [] : after.filter((line) => !before.includes(line));
}

/** @param {EntryChange} change */
function entryChange(change) {
  const { entry, status, was, before, after, new_dice, uncertain, other_rules } = change;
  const stands = was === "stands" ? "Goes differently" : "Comes back";
  const fate = { void: "Undone", lapsed: uncertain ? "May lapse" : "Lapses", stands }[status];
  return h(
    "div.change",
    {},
    h(
      "p",
      {},
      h("b", {}, `Entry ${entry} `),
      h(status === "stands" ? "span.tag.warm" : "span.tag.bad", {}, fate),
      uncertain && [" ", h("span.tag", {}, "Depends on new dice")],
    ),
    before.filter((line) => !after.includes(line)).map((line) => h("del", {}, line)),
    gainedLines(change).map((line) => h("ins", {}, uncertain ? `Perhaps: ${line}` : line)),
    new_dice.length > 0 && h("p.note", {}, `New dice for ${new_dice.join(", ")}.`),
    other_rules &&
      h("p.note", {}, "It was played under another version of the rules, and now follows today's."),
  );
}
