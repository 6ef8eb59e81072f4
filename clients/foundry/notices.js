// Telling the user, and keeping a failure here from ever stopping Foundry.

import { prose } from "../web/drawing/words.js";
import { Refusal } from "../web/holotable.js";

/**
 * Text for a place where Foundry reads HTML. There it would also run `[[…]]` as a roll and make
 * `@Macro[…]` a button, so a word joiner, which cannot be seen, breaks those up.
 * @param {string} text
 */
export function inert(text) {
  return text.replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`).replace(/[[@]/g, "$&\u2060");
}

/** @param {string} text @param {"info" | "warn" | "error"} level */
export function tell(text, level = "warn") {
  ui.notifications?.[level](`Holotable: ${inert(text)}`);
}

/** @param {() => unknown} work */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (error instanceof Refusal) return tell(prose(error.message));
    console.error(error);
    tell("Something went wrong. The browser's console has the details.", "error");
  }
}
