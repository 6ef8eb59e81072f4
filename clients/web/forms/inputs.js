// The controls that hold one value. `fields.js` chooses among them, and nests them.

/** @import { Json } from "../connection/wire.js" */
/** @import { Server } from "./files.js" */
/** @import { Shape } from "./schema.js" */
import { Refusal } from "../connection/socket.js";
import { button, uniqueId } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { prose } from "../drawing/words.js";
import { checkLength } from "./complaints.js";
import { readText } from "./files.js";

const PACK_BYTES = 256 * 1024;
const ELSEWHERE = "In other scenes";

/**
 * @typedef {object} Field
 * @property {HTMLElement} node
 * @property {() => Json} read gives undefined when left blank
 * @property {(key: string | number) => Field | undefined} [part] finds a field or a row within it
 * @property {(value: Json) => boolean} [choose] as if by hand. False if the value is not on offer
 * @property {() => HTMLInputElement | HTMLTextAreaElement | null} [untyped] its box, until that is typed in
 */

/**
 * @typedef {{title: string, shape: Shape, value: Json, required: boolean}} Slot
 * @typedef {[value: Json, text: string][]} Choices
 */

/** @param {Slot} slot @param {HTMLElement} control @param {(Node | false)[]} after */
function labelled({ title, shape }, control, ...after) {
  control.id = uniqueId();
  const help = shape.description && h("p.help", { id: uniqueId() }, prose(shape.description));
  if (help) control.setAttribute("aria-describedby", help.id);
  return h("div.field", {}, h("label", { for: control.id }, title), control, after, help);
}

/** @param {Slot} slot @param {(Node | Node[] | false)[]} children */
export function group({ title, shape }, ...children) {
  const help = shape.description && h("p.help", {}, prose(shape.description));
  return h("fieldset.wide", {}, h("legend", {}, title), help, children);
}

/** @param {HTMLInputElement} input @param {Choices} suggestions */
function suggest(input, suggestions) {
  if (!suggestions.length) return false;
  const options = suggestions.map(([, value]) => h("option", { value }));
  const list = h("datalist", { id: uniqueId() }, options);
  input.setAttribute("list", list.id);
  return list;
}

/** @param {Choices} suggestions @param {Json} value */
function textFor(suggestions, value) {
  return suggestions.find(([each]) => each === value)?.[1] ?? value;
}

/** @param {Choices} suggestions @param {string} text */
function valueFor(suggestions, text) {
  return suggestions.find(([, each]) => each.toLowerCase() === text.toLowerCase())?.[0] ?? text;
}

/** Tell the form of a change that was not typed. @param {HTMLElement} node */
export function announce(node) {
  node.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {Slot} slot @param {Choices} suggestions @returns {Field} */
export function textInput(slot, suggestions = []) {
  const { shape, value, required } = slot;
  const long = (shape.maxLength ?? 0) > 200;
  const placeholder = shape.examples && `Such as ${shape.examples[0]}`;
  const props = { required, placeholder, autocomplete: "off" };
  const input = long ? h("textarea", { ...props, rows: 2 }) : h("input", props);
  input.value = textFor(suggestions, value) ?? "";
  const node = labelled(
    slot,
    input,
    input instanceof HTMLInputElement && suggest(input, suggestions),
  );
  node.classList.toggle("wide", long);
  let typedIn = false;
  input.addEventListener("input", () => {
    typedIn = true;
    checkLength(input, shape.maxLength ?? Infinity);
  });
  const mayBeNumber = shape.anyOf?.some((each) => each.type === "integer");
  function read() {
    const text = input.value.trim();
    if (!text) return undefined;
    return mayBeNumber && /^[+-]?\d+$/.test(text) ? Number(text) : valueFor(suggestions, text);
  }
  return { node, read, untyped: () => (typedIn ? null : input) };
}

/** @param {Slot} slot @returns {Field} */
export function numberInput(slot) {
  const { shape, value, required } = slot;
  const step = shape.type === "integer" ? 1 : "any";
  const props = { required, step, min: shape.minimum, max: shape.maximum, value };
  // What is typed takes the number's place, or a tap and "5" would make 05 or 50 of a 0.
  const input = h("input", { type: "number", ...props, onfocus: () => input.select() });
  return {
    node: labelled(slot, input),
    read: () => (input.value ? Number(input.value) : undefined),
  };
}

/** @param {Slot} slot @returns {Field} */
export function checkbox(slot) {
  const input = h("input", { type: "checkbox", checked: Boolean(slot.value) });
  const node = labelled(slot, input);
  node.classList.add("check");
  return { node, read: () => input.checked };
}

/** @param {Slot} slot @param {Choices} listed
 * @param {Json[]} elsewhere characters in other scenes, who come last under a heading
 * @returns {Field} */
export function select(slot, listed, elsewhere = []) {
  const { value, required, shape } = slot;
  const given = value !== undefined && value !== null && value !== "";
  const choices = given ? including(listed, [value]) : listed;
  const blank = required ? !given && choices.length !== 1 : !given || shape.nullable;
  const options = (/** @type {boolean} */ far) =>
    choices.map(
      ([each, text], index) =>
        elsewhere.includes(each) === far &&
        h("option", { value: index, selected: given && String(each) === String(value) }, text),
    );
  const input = h(
    "select",
    { required },
    blank && h("option", { value: "" }, required ? "Choose…" : "—"),
    options(false),
    elsewhere.length > 0 && h("optgroup", { label: ELSEWHERE }, options(true)),
  );
  const read = () => (input.value ? choices[Number(input.value)]?.[0] : undefined);
  function choose(/** @type {Json} */ wanted) {
    const index = choices.findIndex(([each]) => each === wanted);
    if (index < 0 && wanted !== undefined) return false;
    input.value = index < 0 ? "" : String(index);
    announce(input);
    return true;
  }
  return { node: labelled(slot, input), read, choose };
}

/** Any number of choices, in the order in which they were picked.
 * @param {Slot} slot @param {Choices} listed
 * @param {[name: string, values: Json[]][]} sets each can be picked, or put back, with one press
 * @param {Json[]} elsewhere characters in other scenes, who are folded away unless picked
 * @returns {Field} */
export function chips(slot, listed, sets = [], elsewhere = []) {
  const picked = new Set(slot.value ?? []);
  const choices = including(listed, [...picked]);
  function number() {
    for (const [index, [value]] of choices.entries()) {
      boxes[index]?.setAttribute("data-place", String([...picked].indexOf(value) + 1));
    }
  }
  const boxes = choices.map(([value, text]) => {
    function oninput() {
      if (!picked.delete(value)) picked.add(value);
      if (slot.shape.ordered) number();
    }
    const box = h("input", { type: "checkbox", checked: picked.has(value), oninput });
    return h("label.chip", {}, box, h("span.brief", {}, text));
  });
  if (slot.shape.ordered) number();
  /** @param {Json[]} values */
  function toggle(values) {
    const wanted = !values.every((value) => picked.has(value));
    for (const [index, [value]] of choices.entries()) {
      if (values.includes(value) && picked.has(value) !== wanted) boxes[index]?.click();
    }
  }
  const wholes = sets.map(([name, values]) =>
    button(`Every ${name}`, () => toggle(values), { look: "quiet" }),
  );
  const folded = choices.map(([value]) => elsewhere.includes(value) && !picked.has(value));
  const [near, far] = [false, true].map((each) => boxes.filter((_, n) => folded[n] === each));
  const others =
    folded.includes(true) && h("details", {}, h("summary", {}, ELSEWHERE), h("div.chips", {}, far));
  const body = boxes.length
    ? h("div.stack", {}, h("div.chips", {}, near, wholes), others)
    : h("p.note", {}, "There are none yet.");
  function choose(/** @type {Json} */ wanted) {
    toggle([wanted]);
    return choices.some(([each]) => each === wanted);
  }
  return { node: group(slot, body), read: () => [...picked], choose };
}

/** A list of names, typed one at a time. @param {Slot} slot @param {Choices} suggestions
 * @returns {Field} */
export function tags(slot, suggestions) {
  /** @type {string[]} */
  const names = [...(slot.value ?? [])].map((value) => textFor(suggestions, value));
  const list = h("div.chips");
  const input = h("input", { "aria-label": `Add to ${slot.title}`, placeholder: "Type a name" });
  const typed = () => input.value.split(",").flatMap((name) => name.trim() || []);
  function draw() {
    const chip = (/** @type {string} */ name, /** @type {number} */ index) =>
      button(name, () => remove(index), { look: "chip", icon: "close", name: `Remove ${name}` });
    patch(list, names.map(chip));
    announce(list);
  }
  function remove(/** @type {number} */ index) {
    names.splice(index, 1);
    draw();
  }
  function add() {
    names.push(...typed());
    input.value = "";
    draw();
  }
  input.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    add();
  };
  draw();
  const adder = h("div.row", {}, input, suggest(input, suggestions), button("Add", add));
  const read = () => [...names, ...typed()].map((name) => valueFor(suggestions, name));
  return { node: group(slot, list, adder), read };
}

/** Files of powers. `read` gives a promise of their texts.
 * @param {Server} server @param {Slot} slot @returns {Field} */
export function packFiles(server, slot, multiple = false) {
  const input = h("input", { type: "file", accept: ".toml", required: slot.required, multiple });
  const node = labelled(slot, input);
  node.classList.add("wide");
  async function read() {
    const files = [...(input.files ?? [])];
    const texts = await Promise.all(files.map((file) => readPack(server, file)));
    return multiple ? texts : texts[0];
  }
  return { node, read };
}

/** @param {Server} server @param {File} file */
async function readPack(server, file) {
  if (file.size > 2 * PACK_BYTES) {
    throw new Refusal("bad_pack", `${file.name} is larger than the 256 KiB that a pack may be.`);
  }
  return readText(server, file);
}

/** A present value stays on offer, listed or not. @param {Choices} choices @param {Json[]} values
 * @returns {Choices} */
export function including(choices, values) {
  const missing = values.filter((value) =>
    choices.every(([each]) => String(each) !== String(value)),
  );
  return [
    ...choices,
    ...missing.map((value) => /** @type {Choices[0]} */ ([value, String(value)])),
  ];
}
