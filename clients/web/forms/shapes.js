// The form for a power. A game has dozens of fields, so only the usual ones and those in use are
// shown, and the rest are added from a list. The server reads what is typed.

/** @import { Group, Part, Shape, Shapes } from "../connection/homebrew.js" */
/** @import { Fields, Json } from "../connection/wire.js" */
/** @import { Choices, Field, Slot } from "./inputs.js" */
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { prose, slug } from "../drawing/words.js";
import { same } from "./edits.js";
import * as inputs from "./inputs.js";

const FEW_CHOICES = 10;
const OTHER = Symbol("a value that is typed");

/**
 * @typedef {Map<string, HTMLElement>} Places the node of each value, by the path that problems give
 * @typedef {{node: HTMLElement, read(path: string, places: Places): Json}} Editor
 */

/** @param {Shapes} form @param {Fields} fields */
export function powerFields(form, fields) {
  const root = /** @type {Group} */ (form.groups[form.power.groups?.[0] ?? ""]);
  const { node, read } = partsOf(form, root, fields);
  return {
    node,
    read() {
      const places = /** @type {Places} */ (new Map());
      return { fields: /** @type {Fields} */ (read("", places)), places };
    },
  };
}

/** @param {Shapes} form @param {Group} group @param {Json} value @returns {Editor} */
function partsOf(form, group, value) {
  const given = isTable(value) ? value : {};
  /** @type {Map<Part, Editor>} */
  const shown = new Map();
  const body = h("div.fields.parts");
  const parts = group.parts.filter((part) => part.shape.kind !== "fixed");
  const rest = () => parts.filter((part) => !shown.has(part));
  function show(/** @type {Part} */ part, wanted = false) {
    const editor = editorFor(form, part, given[part.name], wanted);
    shown.set(part, editor);
    body.append(editor.node);
    return editor.node;
  }
  for (const part of parts) if (part.first || part.name in given) show(part);
  const more = picker(
    "More settings…",
    `More for ${group.title}`,
    () => rest().map((part) => [part, part.title]),
    (part) => enter(show(part, true)),
  );
  more.node.classList.add("more");
  /** @type {Editor["read"]} */
  function read(path, places) {
    const values = { ...given, ...Object.fromEntries(group.tag ? [group.tag] : []) };
    for (const [part, editor] of shown) {
      const value = readAt(editor, path ? `${path}.${part.name}` : part.name, places);
      const unsaid = !(part.required || same(value, given[part.name])) && isUsual(part, value);
      if (value === undefined || unsaid) delete values[part.name];
      else values[part.name] = value;
    }
    return values;
  }
  return { node: h("div.stack", {}, body, more.node), read };
}

/** Whether leaving it out would mean the same. @param {Part} part @param {Json} value */
function isUsual({ default: usual = null }, value) {
  if (typeof value !== "object") return String(value) === String(usual);
  return same(value, usual) || (usual === null && value.length === 0);
}

/**
 * @param {Shapes} form @param {Part} part @param {Json} given
 * @param {boolean} wanted whether the GM has just asked for it
 * @returns {Editor}
 */
function editorFor(form, part, given, wanted = false) {
  const { shape, title, help, required = false } = part;
  const examples = shape.example ? [shape.example] : undefined;
  const looks = { description: help, maxLength: shape.longest, examples, nullable: !required };
  const value = given ?? part.default;
  const slot = {
    title,
    shape: { ...looks, nullable: !required && part.default === undefined },
    value,
    required,
  };
  if (shape.kind === "flag")
    return inputs.checkbox({ ...slot, value: wanted ? !value : value === true });
  if (shape.kind === "value") return valueEditor(slot, part);
  if (shape.kind === "group") return groupEditor(form, slot, shape, given, wanted || required);
  if (shape.kind === "table") return tableEditor(form, slot, shape);
  if (shape.kind === "list") return listEditor(form, slot, shape);
  return { node: h("div"), read: () => given };
}

/** @param {Slot} slot @param {Part} part @returns {Field} */
function valueEditor(slot, { shape: { choices = [], takes = [] }, creates }) {
  const numeric = takes.every((each) => each === "whole" || each === "fraction");
  const type = takes.includes("fraction") ? "number" : "integer";
  const box = (/** @type {Slot} */ slot) =>
    numeric
      ? inputs.numberInput({ ...slot, shape: { ...slot.shape, type } })
      : inputs.textInput(slot);
  if (!takes.length) return inputs.select(slot, choices);
  if (!choices.length) return box(slot);

  const listed = slot.value === undefined || choices.some(([each]) => each === slot.value);
  const other = numeric ? "A number…" : creates ? "A new one…" : "Something else…";
  const menu = inputs.select({ ...slot, value: listed ? slot.value : OTHER }, [
    ...choices,
    [OTHER, other],
  ]);
  const title = creates ? `New ${slot.title.toLowerCase()}` : `${slot.title}, typed`;
  const typed = box({ title, shape: {}, value: listed ? null : slot.value, required: true });
  const extra = h("fieldset", { disabled: listed, hidden: listed }, typed.node);
  menu.node.addEventListener("input", () => {
    extra.disabled = extra.hidden = menu.read() !== OTHER;
    if (!extra.hidden) enter(extra);
  });
  return {
    node: h("div.either", {}, menu.node, extra),
    read: () => (menu.read() === OTHER ? typed.read() : menu.read()),
  };
}

/**
 * One group of fields, which can be put in and taken out unless it is required.
 * @param {Shapes} form @param {Slot} slot @param {Shape} shape @param {Json} given
 * @param {boolean} open whether it is there even with nothing given
 * @returns {Editor}
 */
function groupEditor(form, slot, shape, given, open) {
  const groups = groupsOf(form, shape);
  const node = h("div.wide");
  /** @type {Editor | null} */
  let held = null;
  /** @param {Group | undefined} group @param {Json} value */
  function hold(group, value) {
    const fixed = slot.required && groups.length === 1;
    const help = slot.shape.description ?? group?.help;
    held = group ? partsOf(form, group, value) : null;
    node.classList.toggle("wide", Boolean(held));
    node.classList.toggle("absent", !held);
    node.replaceChildren(
      held
        ? panel(slot.title, help, held.node, fixed ? null : () => change(undefined))
        : adder(slot.title, slot.title, groups, change),
    );
  }
  function change(/** @type {Group | undefined} */ group) {
    hold(group, slot.value === given ? undefined : slot.value);
    enter(node);
  }
  hold(given === undefined && !open ? undefined : groupFor(groups, slot.value), slot.value);
  return { node, read: (path, places) => held?.read(path, places) };
}

/** @param {Shapes} form @param {Slot} slot @param {Shape} shape @returns {Editor} */
function listEditor(form, slot, { item = { kind: "fixed" } }) {
  const values = Array.isArray(slot.value) ? slot.value : [];
  if (item.choices) {
    const listed = { ...slot, value: values };
    if (item.takes) return inputs.tags(listed, item.choices);
    return (item.choices.length > FEW_CHOICES ? picked : inputs.chips)(listed, item.choices);
  }
  const { node, editors } = rows(form, slot, item, values, (value, group) =>
    group ? partsOf(form, group, value) : editorFor(form, entry(slot.title, item), value),
  );
  /** @type {Editor["read"]} */
  const read = (path, places) =>
    [...editors].map((each, n) => readAt(each, `${path}[${n}]`, places) ?? "");
  return { node, read };
}

/**
 * A row that has a name of its own is filed under that, so that nobody is asked for an id.
 * @param {Shapes} form @param {Slot} slot @param {Shape} shape @returns {Editor}
 */
function tableEditor(form, slot, { key = { kind: "fixed" }, item = { kind: "fixed" } }) {
  const given = isTable(slot.value) ? slot.value : {};
  /** @type {Map<Editor, () => Json>} */
  const keys = new Map();
  const { node, editors } = rows(form, slot, item, Object.values(given), (value, group, place) => {
    const old = Object.keys(given)[place];
    const held = group ? partsOf(form, group, value) : editorFor(form, entry("Value", item), value);
    const naming = group?.parts.find((part) => part.required && part.shape.takes?.includes("text"));
    const name = naming && !key.choices ? null : editorFor(form, entry("Name", key), old);
    const row = { ...held, node: h(group ? "div.stack" : "div.fields", {}, name?.node, held.node) };
    const named = () => idFrom(held.read("", new Map())[naming?.name ?? ""]);
    keys.set(row, () => (name ? name.read("", new Map()) : (old ?? named())));
    return row;
  });
  /** @type {Editor["read"]} */
  function read(path, places) {
    /** @type {Map<string, Json>} */
    const values = new Map();
    for (const row of editors) {
      let name = String(keys.get(row)?.() ?? "");
      while (values.has(name)) name += "-2";
      values.set(name, readAt(row, `${path}.${name}`, places) ?? "");
    }
    return Object.fromEntries(values);
  }
  return { node, read };
}

/**
 * @param {Shapes} form @param {Slot} slot @param {Shape} item @param {Json[]} values
 * @param {(value: Json, group: Group | undefined, place: number) => Editor} make
 *   `place` is -1 for a new row
 */
function rows(form, slot, item, values, make) {
  const groups = groupsOf(form, item);
  /** @type {Set<Editor>} */
  const editors = new Set();
  const body = h("div.stack");
  /** @param {Json} value @param {Group | undefined} group */
  function add(value, group, place = -1) {
    const editor = make(value, group, place);
    function remove() {
      editors.delete(editor);
      row.remove();
      enter(more);
    }
    const row = group
      ? panel(group.title, group.help, editor.node, remove)
      : h("div.form-row", {}, editor.node, remover(slot.title, remove));
    editors.add(editor);
    body.append(row);
    return row;
  }
  for (const [place, value] of values.entries()) add(value, groupFor(groups, value), place);
  const another = (/** @type {Group | undefined} */ group) => enter(add(undefined, group));
  const more = h("div", {}, adder("Add", `Add to ${slot.title}`, groups, another));
  return { node: inputs.group(slot, body, more), editors };
}

/** Any number of many choices. @param {Slot} slot @param {Choices} listed @returns {Field} */
function picked(slot, listed) {
  const values = new Set(slot.value);
  const choices = inputs.including(listed, [...values]);
  const list = h("div.chips");
  function toggle(/** @type {Json} */ value) {
    if (!values.delete(value)) values.add(value);
    draw();
    more.refill();
    inputs.announce(list);
  }
  function draw() {
    const chip = (/** @type {Choices[0]} */ [value, text]) =>
      button(text, () => toggle(value), { look: "chip", icon: "close", name: `Remove ${text}` });
    list.replaceChildren(...choices.filter(([value]) => values.has(value)).map(chip));
  }
  const unpicked = () => choices.filter(([value]) => !values.has(value)).sort(byLabel);
  const more = picker("Add…", `Add to ${slot.title}`, unpicked, toggle);
  draw();
  return { node: inputs.group(slot, list, more.node), read: () => [...values] };
}

/**
 * A button, or a list if there are several kinds to add.
 * @param {string} text @param {string} name @param {Group[]} groups
 * @param {(group: Group | undefined) => void} add
 */
function adder(text, name, groups, add) {
  if (groups.length < 2) return button(text, () => add(groups[0]), { icon: "plus", name });
  const kinds = () => /** @type {Choices} */ (groups.map((e) => [e, e.title])).sort(byLabel);
  return picker(`${text}…`, name, kinds, add).node;
}

/**
 * A list that acts when something is picked, and goes back to its prompt.
 * @param {string} prompt @param {string} name @param {() => Choices} offered
 * @param {(value: Json) => void} pick
 */
function picker(prompt, name, offered, pick) {
  const node = h("select.picker", { "aria-label": name });
  let choices = offered();
  function refill() {
    choices = offered();
    const options = choices.map(([, text], value) => h("option", { value }, text));
    node.replaceChildren(h("option", { value: "" }, prompt), ...options);
    node.hidden = !choices.length;
  }
  node.onchange = () => {
    if (node.value) pick(choices[Number(node.value)]?.[0]);
    refill();
  };
  refill();
  return { node, refill };
}

/**
 * @param {string} title @param {string | undefined} help @param {HTMLElement} content
 * @param {(() => void) | null} remove
 */
function panel(title, help, content, remove) {
  const head = h("div.panel-head", {}, h("strong", {}, title), remove && remover(title, remove));
  const props = { role: "group", "aria-label": title };
  return h("div.part", props, head, help && h("p.help", {}, prose(help)), content);
}

/** @param {string} title @param {() => void} remove */
function remover(title, remove) {
  return button("", remove, { look: "quiet", icon: "close", name: `Remove ${title}` });
}

/** Go to what has just been added, and tell the form. @param {HTMLElement} node */
function enter(node) {
  /** @type {HTMLElement | null} */
  const control = node.querySelector("input, select, textarea") ?? node.querySelector("button");
  control?.focus();
  inputs.announce(node);
}

/** @param {Editor} editor @param {string} path @param {Places} places */
function readAt(editor, path, places) {
  places.set(path, editor.node);
  return editor.read(path, places);
}

/** @param {string} title @param {Shape} shape @returns {Part} */
function entry(title, shape) {
  return { name: "", title, shape, required: true };
}

/** @param {Shapes} form @param {Shape} shape */
function groupsOf(form, { groups = [] }) {
  return groups.flatMap((name) => form.groups[name] ?? []);
}

/** @param {Group[]} groups @param {Json} value */
function groupFor(groups, value) {
  return groups.find(({ tag }) => groups.length === 1 || (tag && value?.[tag[0]] === tag[1]));
}

/** @param {string} [name] */
function idFrom(name = "") {
  return slug(name.normalize("NFKD").replace(/[^ -~]/g, "")) || "row";
}

/** @param {Json} value */
function isTable(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {Choices[0]} one @param {Choices[0]} other */
function byLabel(one, other) {
  return one[1].localeCompare(other[1]);
}
