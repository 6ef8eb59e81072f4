// A sheet as it is written, for any game: its schema says what each field is.

/** @import { Allowance, Description, Fields, Json, Schema } from "../connection/wire.js" */
import { same } from "../forms/edits.js";
import { resolve } from "../forms/schema.js";
import { h } from "./dom.js";
import { label } from "./words.js";

/** @type {Record<string, string>} */
export const PRONOUNS = { they: "they/them", she: "she/her", he: "he/him", it: "it/its" };

/** @param {Allowance[]} lines */
export function budgetView(lines) {
  const items = lines.map(({ name, spent, allowed, balance, note }) =>
    h(
      "li",
      { "data-key": name, "data-balance": Math.sign(balance) },
      h("span.eyebrow", {}, name),
      h(
        "p",
        {},
        h("b", {}, ` ${spent}`),
        ` of ${allowed} `,
        balance < 0 && h("span.tag.bad", {}, "Over"),
      ),
      note && h("p.note", {}, note),
    ),
  );
  return items.length > 0 && h("ul.budget", { "aria-label": "Budget" }, items);
}

/**
 * Each main figure, and each other field that is not at its default, with its value in words.
 * @param {Description} game @param {Fields} sheet @param {(field: Schema) => unknown} wanted
 */
export function writtenView(game, sheet, wanted = () => true) {
  const items = given(game, game.sheet, sheet, isMainFigure)
    .filter(({ shape }) => wanted(shape))
    .map(({ field, shape, value }) => [
      h("dt", {}, label(field)),
      h("dd", {}, fieldInWords(game, field, shape, value)),
    ]);
  return items.length > 0 && h("dl.written", {}, items);
}

/** @param {Description} game @param {string} field @param {Schema} shape @param {Json} value */
function fieldInWords(game, field, shape, value) {
  const names = new Map(Object.entries(game.sheet_choices[field] ?? {}));
  const named = (/** @type {string} */ key) => names.get(key) ?? key;
  if (Array.isArray(value)) return value.map((each) => named(inWords(game, {}, each))).join(" · ");
  if (typeof shape.additionalProperties !== "object") return inWords(game, shape, value);
  const row = resolve(game, shape.additionalProperties);
  const [colon, between] = row.properties ? [":", "\n"] : ["", " · "];
  return Object.entries(value)
    .map(([key, each]) => `${named(key)}${colon} ${inWords(game, row, each)}`)
    .join(between);
}

/** @param {Description} game @param {Schema} schema @param {Json} value @returns {string} */
function inWords(game, schema, value) {
  const shape = resolve(game, schema);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value))
    return value.map((e) => inWords(game, shape.items ?? {}, e)).join(" / ");
  if (shape.enum) return label(String(value));
  if (!shape.properties) return String(value);
  const parts = given(game, shape, value).map(({ field, shape, value }) => {
    const name = label(field).toLowerCase();
    if (typeof value === "boolean") return value ? name : `not ${name}`;
    if (field === "name") return value;
    const isId = /^[a-z]+([_-][a-z]+)*$/.test(value);
    return `${name} ${isId ? label(value).toLowerCase() : inWords(game, shape, value)}`;
  });
  return parts.join(", ");
}

/** @param {Schema} shape @param {Json} value */
function isMainFigure(shape, value) {
  return typeof value === "number" && value !== 0 && !shape.seldom_needed;
}

/** @param {Description} game @param {Schema} schema @param {Fields} values
 * @param {typeof isMainFigure} always whether it is wanted even at its default */
function given(game, schema, values, always = () => false) {
  return Object.entries(resolve(game, schema).properties ?? {})
    .map(([field, each]) => ({ field, shape: resolve(game, each), value: values[field] }))
    .filter(
      ({ shape, value }) =>
        always(shape, value) ||
        [shape.default, shape.suggested, undefined, null, "", [], {}].every((e) => !same(e, value)),
    );
}
