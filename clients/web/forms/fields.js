// A form for any JSON Schema that a game describes itself with.

/** @import { Ask, Description, Fields, Json, Schema, State } from "../connection/wire.js" */
/** @import { Choices, Field, Slot } from "./inputs.js" */
/** @import { Shape } from "./schema.js" */
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { label, slug } from "../drawing/words.js";
import * as inputs from "./inputs.js";
import { resolve } from "./schema.js";

/** A mapping with no more keys than this shows a field for each. */
const FEW_KEYS = 12;

/** @typedef {{game: Description, state?: State | null}} Setting */

/**
 * The fields of an object, side by side. `read` gives a promise of its values.
 * @param {Setting} setting @param {Schema} schema @param {Fields} values
 * @param {Ask[]} [asks] which to show; by default, all
 * @returns {Field}
 */
export function fieldsOf(setting, schema, values = {}, asks = undefined) {
  const { properties = {}, required = [] } = resolve(setting.game, schema);
  /** @type {Ask[]} */
  const asked = asks ?? Object.keys(properties).map((field) => ({ field }));
  const fields = asked.map((ask) => {
    const shape = resolve(setting.game, properties[ask.field] ?? {});
    const value = values[ask.field] ?? shape.default;
    const needed = Boolean(ask.required) || required.includes(ask.field);
    const slot = { title: label(ask.field), shape, value, required: needed };
    return { name: ask.field, shape, ...field(setting, slot, ask.choices) };
  });
  async function read() {
    /** @type {Fields} */
    const values = {};
    for (const { name, shape, read } of fields) {
      const value = await read();
      const blank = value === undefined || value?.length === 0;
      values[name] = blank && shape.nullable ? null : value;
    }
    return values;
  }
  return {
    node: h(
      "div.fields",
      {},
      fields.map((each) => each.node),
    ),
    read,
  };
}

/** @param {Setting} setting @param {Slot} slot @param {Ask["choices"]} [offered] @returns {Field} */
function field(setting, slot, offered) {
  const { shape } = slot;
  if (shape.format === "pack") return inputs.packFiles(slot);
  if (shape.format === "sheet") return nested(setting, slot, setting.game.sheet);
  if (shape.format === "options") return nested(setting, slot, setting.game.options);
  if (shape.properties) return nested(setting, slot, shape);
  if (shape.type === "object") return mapping(setting, slot, offered);
  if (shape.type === "array") return list(setting, slot, offered);
  const choices = choicesFor(setting, shape, offered);
  if (choices) return inputs.select(slot, choices);
  if (shape.type === "boolean") return inputs.checkbox(slot);
  if (shape.type === "integer" || shape.type === "number") return inputs.numberInput(slot);
  return inputs.textInput(slot, suggestionsFor(shape));
}

/** @param {Setting} setting @param {Shape} shape @param {Ask["choices"]} [offered]
 * @returns {Choices | null} */
function choicesFor({ game, state }, shape, offered) {
  if (offered) {
    const numeric = [shape, ...(shape.anyOf ?? [])].some((each) => each.type === "integer");
    const typed = (/** @type {string} */ key) =>
      numeric && /^-?\d+$/.test(key) ? Number(key) : key;
    return Object.entries(offered).map(([key, text]) => [typed(key), text]);
  }
  if (shape.enum) return shape.enum.map((value) => [value, label(String(value))]);
  if (shape.type === "boolean" && shape.nullable) {
    return [
      [true, "Yes"],
      [false, "No"],
    ];
  }
  switch (shape.format) {
    case "character":
      return Object.entries(state?.characters ?? {})
        .filter(([, character]) => !character.retired)
        .map(([id, { name }]) => [id, name]);
    case "scene":
      return Object.entries(state?.scenes ?? {}).map(([id, { name }]) => [id, name]);
    case "power":
      return game.powers.map(({ id, name }) => [id, name]);
    case "power-group":
      return [...new Set(game.powers.map(({ group }) => group))].map((name) => [slug(name), name]);
    default:
      return null;
  }
}

/** @param {Schema} shape @returns {string[]} */
function suggestionsFor(shape) {
  return [shape, ...(shape.anyOf ?? [])].flatMap((each) => each.enum ?? each.examples ?? []);
}

/** @param {Setting} setting @param {Slot} slot @param {Schema} schema @returns {Field} */
function nested(setting, slot, schema) {
  const { node, read } = fieldsOf(setting, schema, slot.value ?? {});
  if (!slot.shape.nullable || slot.value) return { node: inputs.group(slot, node), read };
  const body = h("fieldset", { disabled: true, hidden: true }, node);
  const oninput = () => {
    body.disabled = body.hidden = !body.disabled;
  };
  const toggle = h("label.chip", {}, h("input", { type: "checkbox", oninput }), "Include");
  return {
    node: inputs.group(slot, toggle, body),
    read: () => (body.disabled ? undefined : read()),
  };
}

/** @param {Setting} setting @param {Slot} slot @param {Ask["choices"]} [offered] @returns {Field} */
function list(setting, slot, offered) {
  const shape = resolve(setting.game, slot.shape.items ?? {});
  const choices = choicesFor(setting, shape, offered);
  if (choices) return inputs.chips(slot, choices);
  if (shape.type === "string") return inputs.tags(slot, suggestionsFor(shape));
  return rows(slot, slot.value ?? [], (value) =>
    field(setting, { title: "Value", shape, value, required: true }),
  );
}

/** @param {Setting} setting @param {Slot} slot @param {Ask["choices"]} [offered] @returns {Field} */
function mapping(setting, slot, offered) {
  const { additionalProperties: values, propertyNames = {} } = slot.shape;
  const shape = resolve(setting.game, typeof values === "object" ? values : {});
  const keyShape = resolve(setting.game, propertyNames);
  const keys = choicesFor(setting, keyShape, offered);
  if (keys && (offered || keys.length <= FEW_KEYS)) {
    const fields = keys.map(([key, title]) => ({
      key,
      ...field(setting, { title, shape, value: slot.value?.[key], required: false }),
    }));
    const read = async () =>
      Object.fromEntries(await Promise.all(fields.map(async (f) => [f.key, await f.read()])));
    return {
      node: inputs.group(
        slot,
        h(
          "div.fields",
          {},
          fields.map((f) => f.node),
        ),
      ),
      read,
    };
  }
  const { node, read } = rows(slot, Object.entries(slot.value ?? {}), ([key, value] = []) => {
    const name = field(setting, { title: "Name", shape: keyShape, value: key, required: true });
    const held = shape.properties
      ? fieldsOf(setting, shape, value)
      : field(setting, { title: "Value", shape, value, required: true });
    const node = h("div.fields", {}, name.node, held.node);
    return { node, read: async () => [name.read(), await held.read()] };
  });
  return { node, read: async () => Object.fromEntries(await read()) };
}

/** @param {Slot} slot @param {Json[]} values @param {(value?: Json) => Field} make @returns {Field} */
function rows(slot, values, make) {
  /** @type {Set<Field>} */
  const fields = new Set();
  const body = h("div.rows");
  function add(/** @type {Json} */ value) {
    const made = make(value);
    function remove() {
      fields.delete(made);
      row.remove();
      adder.focus();
      inputs.announce(body);
    }
    const remover = button("", remove, { look: "quiet", icon: "close", name: "Remove" });
    const row = h("div.form-row", {}, made.node, remover);
    fields.add(made);
    body.append(row);
    return row;
  }
  const another = () =>
    /** @type {HTMLElement} */ (add(undefined).querySelector("input, select")).focus();
  const adder = button("Add", another, { icon: "plus", name: `Add to ${slot.title}` });
  values.forEach(add);
  const read = () => Promise.all([...fields].map((each) => each.read()));
  return { node: inputs.group(slot, body, adder), read };
}
