/** @import { Forecast, Preview } from "../connection/wire.js" */
import { comparison } from "./character.js";
import { h } from "./dom.js";
import { count } from "./words.js";

const ENTRIES_SHOWN = 30;

/** @param {Preview} preview */
export function previewView(preview) {
  const { on_success: won, on_failure: lost } = preview;
  return won && lost
    ? [forecastView("If the new roll succeeds", won), forecastView("If it fails", lost)]
    : forecastView("What would change", preview);
}

/** @param {string} title @param {Forecast} forecast */
function forecastView(title, { entries, characters, certain }) {
  const people = Object.values(characters).map(
    ({ before, after, lines }) =>
      (before && after && comparison(before, after)) ?? lines.map((line) => h("p.line", {}, line)),
  );
  const unlisted = entries.length - ENTRIES_SHOWN;
  return [
    h("h3.eyebrow", {}, title),
    !entries.length && !people.length && h("p.note", {}, "Nothing would change."),
    people,
    entries.slice(0, ENTRIES_SHOWN).map(entryChange),
    unlisted > 0 && h("p.note", {}, `And ${count(unlisted, "later entry", "later entries")}.`),
    !certain && h("p.note", {}, "This assumes middling faces for dice that are not drawn yet."),
  ];
}

/** @param {Forecast["entries"][0]} change */
function entryChange({ entry, status, before, after, new_dice }) {
  const fate = { void: "Undone", lapsed: "Lapses", stands: "Goes differently" }[status];
  const gained = status === "void" ? [] : after.filter((line) => !before.includes(line));
  return h(
    "div.change",
    {},
    h(
      "p",
      {},
      h("b", {}, `Entry ${entry} `),
      h(status === "stands" ? "span.tag.warm" : "span.tag.bad", {}, fate),
    ),
    before.filter((line) => !after.includes(line)).map((line) => h("del", {}, line)),
    gained.map((line) => h("ins", {}, line)),
    new_dice.length > 0 && h("p.note", {}, `New dice for ${new_dice.join(", ")}.`),
  );
}
