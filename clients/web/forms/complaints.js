// What is wrong with a field, said beside it while it is typed. The text always stays.

import { h } from "../drawing/dom.js";
import { count } from "../drawing/words.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */

/** @type {WeakMap<Box, {notice: HTMLElement, messages: Map<string, string | false>}>} */
const complaints = new WeakMap();

/**
 * Make or withdraw one kind of complaint. While a box has any, its form is not sent.
 * @param {Box} box @param {string} kind @param {string | false} message
 */
export function complain(box, kind, message) {
  const known = complaints.get(box) ?? {
    notice: h("p.hint", { role: "alert" }),
    messages: new Map(),
  };
  complaints.set(box, known);
  const text = [...known.messages.set(kind, message).values()].filter(Boolean).join(" ");
  box.setCustomValidity(text);
  known.notice.textContent = text;
  if (text) box.after(known.notice);
  else known.notice.remove();
}

/**
 * Use this in place of `maxlength`, which cuts a paste short without a word.
 * @param {Box} box @param {number} most
 */
export function checkLength(box, most) {
  // The server counts code points, where `length` would count an emoji twice.
  const over = [...box.value.trim()].length - most;
  const limit = most.toLocaleString("en");
  complain(
    box,
    "length",
    over > 0 && `This is ${count(over, "character")} over the limit of ${limit}.`,
  );
}
