// A form for any JSON Schema that a game describes itself with.

/** @import { Ask, Description, Fields, Json, Schema, State } from "../connection/wire.js" */
/** @import { Server } from "./files.js" */
/** @import { Choices, Field, Slot } from "./inputs.js" */
/** @import { Shape } from "./schema.js" */
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { isOut, markedName, squadsAmong } from "../drawing/standing.js";
import { duration, label } from "../drawing/words.js";
import { complain } from "./complaints.js";
import { durationInput } from "./duration.js";
import * as inputs from "./inputs.js";
import { commandSchema, resolve } from "./schema.js";

/** With more choices than this, names are typed with suggestions, and not all laid out. */
const FEW_CHOICES = 16;

/**
 * `actor` is the character whose command it is. Lists of characters leave her out.
 * @typedef {{game: Description, server: Server, state?: State | null, actor?: string}} Setting
 */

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
    const declared = resolve(setting.game, properties[ask.field] ?? {});
    const shape = { ...declared, description: ask.help ?? declared.description };
    const value = values[ask.field] ?? shape.default;
    const needed = Boolean(ask.required) || required.includes(ask.field);
    const title = ask.label ?? properties[ask.field]?.title ?? label(ask.field);
    const slot = { title, shape, value, required: needed };
    const oneself = ask.field === "character" || ask.oneself || shape.oneself;
    const actor = oneself ? undefined : values.character;
    const made = field({ ...setting, actor }, slot, ask);
    made.node.dataset.field = ask.field;
    // Each form has its own place for the GM's rulings.
    const seldom = Boolean(shape.seldom_needed && !shape.gm_only);
    return { name: ask.field, shape, seldom, ...made };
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
  const nodes = (/** @type {boolean} */ seldom) =>
    fields.filter((each) => each.seldom === seldom).map(({ node }) => node);
  const folded = nodes(true);
  const names = fields.filter((each) => each.seldom).map(({ name }) => label(name));
  const summary = h("summary", {}, "More", h("span.gist", {}, names.join(", ")));
  const more = folded.length > 0 && h("details.wide", {}, summary, h("div.fields", {}, folded));
  return {
    node: h("div.fields", {}, nodes(false), more),
    read,
    part: (key) => fields.find(({ name }) => name === key),
  };
}

/**
 * One of an object's values, in the words that its field would show.
 * @param {Setting} setting @param {Schema} schema @param {Fields} values @param {Ask} ask
 */
export function valueInWords(setting, schema, values, ask) {
  const { properties = {} } = resolve(setting.game, schema);
  const shape = resolve(setting.game, properties[ask.field] ?? {});
  return inWords(setting, shape, values[ask.field] ?? shape.default, ask) || "blank";
}

/** @param {Setting} setting @param {Schema} schema @param {Json} value @param {Partial<Ask>} ask
 * @returns {string} */
function inWords(setting, schema, value, ask = {}) {
  const shape = resolve(setting.game, schema);
  if (value === undefined || value === null) return "";
  if (Array.isArray(value)) {
    return value.map((each) => inWords(setting, shape.items ?? {}, each, ask)).join(", ");
  }
  if (typeof value === "object") return rowsInWords(setting, shape, value, ask);
  if (shape.format === "character") return setting.state?.characters[value]?.name ?? label(value);
  if (shape.format === "minutes" && value) return duration(value);
  const choices = choicesFor(setting, shape, ask.choices) ?? sharedChoices(setting, shape);
  const chosen = choices?.find(([each]) => each === value);
  if (chosen) return chosen[1];
  if (typeof value === "boolean") return value ? "ticked" : "not ticked";
  return shape.anyOf?.some((each) => each.enum?.includes(value)) ? label(value) : String(value);
}

/** @param {Setting} setting @param {Shape} shape @param {Fields} rows @param {Partial<Ask>} ask */
function rowsInWords(setting, shape, rows, { choices, row_choices }) {
  const { properties, additionalProperties: values, propertyNames, keyed_by_character } = shape;
  const keys = keyed_by_character ? { format: "character" } : propertyNames;
  const told = Object.entries(rows).map(([key, value]) => {
    const row = properties?.[key] ?? (typeof values === "object" ? values : {});
    const name = keys ? inWords(setting, keys, key, { choices }) : label(key);
    return `${name} ${inWords(setting, row, value, { choices: row_choices }) || "blank"}`;
  });
  return told.join(", ");
}

/**
 * A game's sheet.
 * @param {Setting} setting @param {Fields} [values]
 * @param {string[]} [only] which fields to show; by default, all
 */
export function sheetFields(setting, values, only) {
  const { sheet, sheet_choices } = setting.game;
  const names = only ?? Object.keys(resolve(setting.game, sheet).properties ?? {});
  const asks = names.map((field) => ({ field, choices: sheet_choices[field], open: true }));
  return fieldsOf(setting, sheet, values, asks);
}

/** @param {Setting} setting @param {Slot} slot @param {Partial<Ask>} ask @returns {Field} */
function field(setting, slot, { choices: offered, row_choices, open } = {}) {
  const { shape } = slot;
  if (shape.format === "pack") return inputs.packFiles(setting.server, slot);
  if (shape.format === "sheet") {
    const given = slot.value ?? {};
    return sheetFields(setting, given, shape.partial ? Object.keys(given) : undefined);
  }
  if (shape.format === "request" || shape.format === "spend") return requested(setting, slot);
  if (shape.format === "minutes") return durationInput(slot);
  if (shape.format === "options") return nested(setting, slot, setting.game.options);
  if (shape.properties) return nested(setting, slot, shape);
  if (shape.type === "object") return mapping(setting, slot, offered, row_choices);
  if (shape.type === "array") return list(setting, slot, offered);
  const shared = sharedChoices(setting, shape);
  if (shared) return inputs.textInput(slot, shared);
  const choices = choicesFor(setting, shape, offered);
  if (choices && offered && open) return inputs.textInput(slot, choices);
  if (choices) {
    const ids = shape.format === "character" ? choices.map(([id]) => id) : [];
    const away = ids.filter((id) => isInAnotherScene(setting, id));
    return inputs.select(slot, withNamed(setting, shape, choices, [slot.value]), away);
  }
  if (shape.type === "boolean") return inputs.checkbox(slot);
  if (shape.type === "integer" || shape.type === "number") return inputs.numberInput(slot);
  const named = shape.anyOf?.flatMap((each) => each.enum ?? []) ?? [];
  return inputs.textInput(
    slot,
    named.map((value) => [value, label(String(value))]),
  );
}

/** @param {Setting} setting @param {Shape} shape @param {Ask["choices"]} [offered]
 * @returns {Choices | null} */
function choicesFor(setting, shape, offered) {
  const { game, state, actor } = setting;
  const away = (/** @type {string} */ id) => Number(isInAnotherThread(setting, id));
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
        .filter(([id, character]) => !character.retired && id !== actor)
        .filter(([, character]) => !(shape.known_to_table && character.hidden))
        .sort(([, a], [, b]) => Number(isOut(game, a)) - Number(isOut(game, b)))
        .sort(([a], [b]) => away(a) - away(b))
        .map(([id, character]) => [id, markedName(game, character)]);
    case "scene":
      return Object.entries(state?.scenes ?? {}).map(([id, { name }]) => [id, name]);
    default:
      return null;
  }
}

/** Names from the table's packs, wherever the game asks for one of them.
 * @param {Setting} setting @param {Shape} shape @returns {Choices | null} */
function sharedChoices({ game }, { choices_of }) {
  const names = choices_of && game.sheet_choices[choices_of];
  return names ? Object.entries(names) : null;
}

/** An old command may name a character who is no longer on offer, such as a retired one.
 * @param {Setting} setting @param {Shape} shape @param {Choices} choices @param {Json[]} given
 * @returns {Choices} */
function withNamed({ state }, { format }, choices, given) {
  const unlisted = Object.entries((format === "character" && state?.characters) || {}).filter(
    ([id]) => given.includes(id) && choices.every(([each]) => each !== id),
  );
  return [...choices, ...unlisted.map(([id, { name }]) => /** @type {Choices[0]} */ ([id, name]))];
}

/** @param {Setting} setting @param {string} id */
function isInAnotherScene({ state, actor = "" }, id) {
  const here = state?.characters[actor]?.scene;
  return Boolean(here) && state?.characters[id]?.scene !== here;
}

/** A forum has dozens of characters, and few are with the actor. @param {Setting} setting @param {string} id */
function isInAnotherThread(setting, id) {
  return Boolean(setting.state?.options.players_run_scenes) && isInAnotherScene(setting, id);
}

/** The GM's part of a roll that is asked for, or the player's.
 * @param {Setting} setting @param {Slot} slot @returns {Field} */
function requested(setting, { shape, value }) {
  const { type = "", asks = [], spends = [] } = setting.game.request_form ?? {};
  const schema = commandSchema(setting.game, type);
  const asking = shape.format === "request";
  const asked = asking ? asks : spends.map((field) => ({ field }));
  const { node, read } = fieldsOf(setting, schema, value ?? {}, asked);
  return { node, read: asking ? async () => ({ type, ...(await read()) }) : read };
}

/** @param {Setting} setting @param {Slot} slot @param {Schema} schema @returns {Field} */
function nested(setting, slot, schema) {
  const { node, read, part } = fieldsOf(setting, schema, slot.value ?? {});
  if (!slot.shape.nullable) return { node: inputs.group(slot, node), read, part };
  const body = h("fieldset", { disabled: !slot.value, hidden: !slot.value }, node);
  const oninput = () => {
    body.disabled = body.hidden = !body.disabled;
  };
  const box = h("input", { type: "checkbox", checked: Boolean(slot.value), oninput });
  return {
    node: inputs.group(slot, h("label.chip", {}, box, "Include"), body),
    part,
    read: () => (body.disabled ? undefined : read()),
  };
}

/** @param {Setting} setting @param {Slot} slot @param {Ask["choices"]} [offered] @returns {Field} */
function list(setting, slot, offered) {
  const shape = resolve(setting.game, slot.shape.items ?? {});
  const choices = choicesFor(setting, shape, offered);
  if (choices && shape.format === "character" && setting.state) {
    const ids = choices.map(([id]) => id);
    const away = ids.filter((id) => isInAnotherThread(setting, id));
    const near = ids.filter((id) => !away.includes(id));
    const all = withNamed(setting, shape, choices, slot.value ?? []);
    return inputs.chips(slot, all, squadsAmong(setting.state, near), away);
  }
  if (choices && (shape.format || choices.length <= FEW_CHOICES))
    return inputs.chips(slot, choices);
  if (shape.type === "string") return inputs.tags(slot, choices ?? []);
  return rows(slot, slot.value ?? [], (value) =>
    field(setting, { title: "Value", shape, value, required: true }),
  );
}

/**
 * @param {Setting} setting @param {Slot} slot @param {Ask["choices"]} [offered] for the keys
 * @param {Ask["choices"]} [choices] for the values
 * @returns {Field}
 */
function mapping(setting, slot, offered, choices) {
  const { additionalProperties: values, propertyNames = {} } = slot.shape;
  const shape = resolve(setting.game, typeof values === "object" ? values : {});
  const character = { format: "character", known_to_table: true };
  const keyShape = resolve(setting.game, slot.shape.keyed_by_character ? character : propertyNames);
  const keys = choicesFor(setting, keyShape, offered);
  if (keys && (choices || keys.length <= FEW_CHOICES) && !keyShape.known_to_table) {
    const fields = inputs.including(keys, Object.keys(slot.value ?? {})).map(([key, title]) => {
      const row = { title, shape, value: slot.value?.[key], required: false };
      const { node, read } = field(setting, row, { choices });
      return { key, node, read: async () => [key, await read()] };
    });
    const read = async () => Object.fromEntries(await Promise.all(fields.map((f) => f.read())));
    const nodes = fields.map((each) => each.node);
    const part = (/** @type {unknown} */ key) => fields.find((each) => each.key === key);
    return { node: inputs.group(slot, h("div.fields", {}, nodes)), read, part };
  }
  /** Each row that there has been, by the field for its name. @type {Map<Field, Field>} */
  const named = new Map();
  const { node, read } = rows(slot, Object.entries(slot.value ?? {}), ([key, value] = []) => {
    const keySlot = { title: "Name", shape: keyShape, value: key, required: true };
    const name = field(setting, keySlot, { choices: offered, open: true });
    const held = shape.properties
      ? fieldsOf(setting, shape, value)
      : field(setting, { title: "Value", shape, value, required: true });
    const node = h(shape.properties ? "div.fields" : "div.pair", {}, name.node, held.node);
    const row = { ...held, node, read: async () => [name.read(), await held.read()] };
    named.set(name, row);
    return row;
  });
  const names = () => [...named.keys()].filter((each) => node.contains(each.node));
  node.addEventListener("input", () => markRepeats(slot, names()));
  return {
    node,
    read: async () => Object.fromEntries((await read()).filter(hasName)),
    part: (key) => names().flatMap((name) => (name.read() === key && named.get(name)) || [])[0],
  };
}

/** A form is not sent while a row has none, but it is reviewed. @param {Json[]} row */
function hasName([name]) {
  return name !== undefined;
}

const BETWEEN_WORDS = /(?<=\p{L})[\s_-]+/gu;

/**
 * Of two rows with one name only the last would be kept, so stop the form at the second. Names
 * that differ only in case or spacing count as one, since menus and cards show them alike.
 * @param {Slot} slot @param {Field[]} names
 */
function markRepeats({ title }, names) {
  const seen = new Set();
  for (const { node, read } of names) {
    const name = read()?.toString().toLowerCase().replace(BETWEEN_WORDS, " ");
    const repeated = name !== undefined && seen.has(name);
    seen.add(name);
    const control = /** @type {HTMLInputElement} */ (node.querySelector("input, select"));
    complain(control, "repeated", repeated && `${title} already has a row with this name.`);
  }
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
  function another() {
    /** @type {HTMLElement} */ (add(undefined).querySelector("input, select")).focus();
    inputs.announce(body);
  }
  const adder = button("Add", another, { icon: "plus", name: `Add to ${slot.title}` });
  values.forEach(add);
  const read = () => Promise.all([...fields].map((each) => each.read()));
  const part = (/** @type {unknown} */ place) => [...fields][Number(place)];
  return { node: inputs.group(slot, body, adder), read, part };
}
