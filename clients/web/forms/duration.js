/** @import { Field, Slot } from "./inputs.js" */
import { h } from "../drawing/dom.js";
import { complain } from "./complaints.js";
import { group, numberInput } from "./inputs.js";

const DAY = 1440;
const UNITS = [
  { title: "Days", size: DAY, within: Infinity },
  { title: "Hours", size: 60, within: DAY },
  { title: "Minutes", size: 1, within: 60 },
];

/** A number of minutes, given in days, hours and minutes. @param {Slot} slot @returns {Field} */
export function durationInput(slot) {
  const { value, required, shape } = slot;
  const boxes = UNITS.map(({ title, size, within }) => {
    const shown = Math.floor(((value ?? 0) % within) / size) || null;
    const box = { title, shape: { type: "integer", minimum: 0 }, value: shown, required: false };
    return { size, ...numberInput(box) };
  });
  const read = () => boxes.reduce((sum, box) => sum + box.size * (box.read() ?? 0), 0) || undefined;
  const title = slot.title === "Minutes" ? "How long" : slot.title;
  const nodes = boxes.map((box) => box.node);
  const node = group({ ...slot, title }, h("div.duration", {}, nodes));
  const last = /** @type {HTMLInputElement} */ ([...node.querySelectorAll("input")].at(-1));
  function check() {
    const [minutes, most] = [read() ?? 0, shape.maximum ?? Infinity];
    const days = Math.floor(most / DAY).toLocaleString("en");
    last.required = required && !minutes;
    complain(last, "long", minutes > most && `It can be ${days} days at most.`);
  }
  node.addEventListener("input", check);
  check();
  return { node, read };
}
