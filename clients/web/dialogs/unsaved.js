import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";

/**
 * Once anything has been entered in a form, ask before Escape, the close button, a phone's back
 * gesture or a reload throws it away.
 * @param {HTMLDialogElement} dialog @param {HTMLElement} footer where to ask
 */
export function askBeforeDiscarding(dialog, footer) {
  let entered = false;
  const keep = button("Keep editing", () => question.remove());
  const question = h(
    "div.refusal",
    { role: "alert" },
    h("p", {}, "Discard what you have entered?"),
    keep,
    button("Discard", () => dialog.close()),
  );
  /** @param {Event} event */
  function ask(event) {
    if (!entered) return;
    event.preventDefault();
    footer.querySelector(":scope > .refusal")?.remove();
    footer.append(question);
    keep.focus();
  }
  const closed = new AbortController();
  dialog.addEventListener("close", () => closed.abort());
  dialog.addEventListener("input", () => {
    entered = true;
    question.remove();
  });
  // A file picker's own `cancel` bubbles up to here.
  dialog.addEventListener("cancel", (event) => event.target === dialog && ask(event));
  // A browser lets only one `cancel` in a row be refused, so a second Escape must not become one.
  dialog.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) ask(event);
  });
  /** @param {Event} event */
  const warn = (event) => entered && dialog.isConnected && event.preventDefault();
  dialog.ownerDocument.defaultView?.addEventListener("beforeunload", warn, {
    signal: closed.signal,
  });
}
