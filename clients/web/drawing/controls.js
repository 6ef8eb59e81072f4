/** @import { Children } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { Refusal } from "../connection/socket.js";
import { h, source } from "./dom.js";
import { icon } from "./icons.js";
import { prose } from "./words.js";

/**
 * A button whose work may take time or be refused. The second half of a double click is ignored.
 * @param {string} text
 * @param {(button: HTMLElement) => unknown} work
 * @param {{look?: string, icon?: IconName, name?: string}} options
 *   `look` is classes joined by dots; `name` is for those who cannot see what it stands beside
 */
export function button(text, work, { look = "plain", icon: picture, name } = {}) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    const pressed = source(event);
    if (event.detail < 2) attempt(pressed, () => work(pressed));
  }
  return h(
    `button.${look}`,
    { onclick, "aria-label": name, title: text ? null : name, "data-key": name ?? text },
    picture && icon(picture),
    text && h("span", {}, text),
  );
}

/**
 * Do a control's work, once at a time. A refusal appears at the end of the nearest element that
 * is marked `data-refusals`.
 * @param {HTMLElement} control @param {() => unknown} work
 */
export async function attempt(control, work) {
  if (control.hasAttribute("aria-busy")) return;
  const place = control.closest("[data-refusals]") ?? control.parentElement;
  place?.querySelector(":scope > .refusal")?.remove();
  control.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const lines = error.message.split("\n").map((line) => h("p", {}, prose(line)));
    const notice = h("div.refusal", { role: "alert" }, h("div.grow", {}, lines));
    notice.append(
      button("", () => notice.remove(), { look: "quiet", icon: "close", name: "Hide" }),
    );
    place?.append(notice);
    notice.scrollIntoView({ block: "nearest" });
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/**
 * Radio buttons that look like one switch.
 * @param {string} name @param {Record<string, string>} choices labels by value
 * @param {(value: string) => void} chosen
 */
export function segments(name, choices, chosen, value = Object.keys(choices)[0]) {
  const group = uniqueId();
  return h(
    "div.segments",
    { role: "radiogroup", "aria-label": name },
    Object.entries(choices).map(([key, text]) => {
      const props = { type: "radio", name: group, checked: key === value };
      return h("label", {}, h("input", { ...props, onchange: () => chosen(key) }), text);
    }),
  );
}

/** @param {IconName} picture @param {string} title @param {Children} advice */
export function emptyState(picture, title, ...advice) {
  return h("div.empty", {}, icon(picture), h("p.empty-title", {}, title), advice);
}

/**
 * Text that is shown, selected and copied. The clipboard API is absent over plain http.
 * @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} text of the button
 */
export function copyButton(field, text, look = "primary") {
  const note = h("span.note", { role: "status" });
  function copy() {
    field.focus();
    field.select();
    const copied = field.ownerDocument.execCommand("copy");
    note.textContent = copied ? "Copied." : "Now copy the selected text.";
  }
  return h("div.row", {}, button(text, copy, { look, icon: "copy" }), note);
}

let ids = 0;

export function uniqueId() {
  return `holotable-${++ids}`;
}
