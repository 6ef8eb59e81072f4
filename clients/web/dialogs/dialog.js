/** @import { Child } from "../drawing/dom.js" */
import { attempt, button, uniqueId } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { prose } from "../drawing/words.js";
import { askBeforeDiscarding } from "./unsaved.js";

/** @typedef {{over?: string, title: string, lead?: string, wide?: boolean}} Heading */

/**
 * Open a dialog for `from`, which is one of the elements or is inside one. It is removed when it closes.
 * @param {Element} from
 * @param {Heading} heading
 * @param {Child} content
 */
export function openDialog(from, { over, title, lead, wide }, content) {
  const id = uniqueId();
  // The close button asks as Escape does, so that a form can object to either.
  function leave() {
    if (dialog.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
  }
  const close = button("", leave, { look: "quiet", icon: "close", name: "Close" });
  const dialog = h(
    wide ? "dialog.wide" : "dialog",
    { "aria-labelledby": id, onclose: () => dialog.remove() },
    h(
      "header",
      {},
      h(
        "div",
        {},
        over && h("p.eyebrow.brief", {}, over),
        h("h2.brief", { id }, title),
        lead && h("p.note", {}, prose(lead)),
      ),
      close,
    ),
    content,
  );
  outermost(ownerOf(from)).shadowRoot?.append(dialog);
  dialog.showModal();
  dialog.dispatchEvent(
    new CustomEvent("holotable-dialog", { detail: dialog, bubbles: true, composed: true }),
  );
  // The first thing to fill in, or else the button that goes ahead.
  /** @type {HTMLElement | null} */
  const first =
    dialog.querySelector("[autofocus]") ?? dialog.querySelector(":required, [type=submit]");
  // Only an empty field is worth scrolling past the start of the dialog for.
  first?.focus({ preventScroll: !first.matches(":invalid, [autofocus]") });
  return dialog;
}

/** @param {HTMLDialogElement} dialog @param {string} title */
export function retitle(dialog, title) {
  dialog.querySelector(":scope > header h2")?.replaceChildren(title);
}

/**
 * A pane is hidden when a phone is turned or a seat is closed. A dialog inside it would go too,
 * and still block the page.
 * @param {Element} element @returns {Element}
 */
function outermost(element) {
  const { host } = /** @type {{host?: Element}} */ (element.getRootNode());
  return host?.localName.startsWith("holotable-") ? outermost(host) : element;
}

/** The element whose shadow root holds a node. It outlasts the node. @param {Element} node */
export function ownerOf(node) {
  return node.shadowRoot ? node : /** @type {ShadowRoot} */ (node.getRootNode()).host;
}

/**
 * A dialog that closes when its form has been accepted. A refusal keeps it open, as it was typed.
 * @param {Element} from
 * @param {Heading & {verb: string, beside?: Child}} heading
 *   `verb` is the text of the button, and `beside` goes next to it
 * @param {Child} content
 * @param {() => Promise<unknown>} submit
 */
export function openForm(from, { verb, beside, ...heading }, content, submit) {
  const go = h("button.primary", { type: "submit" }, verb);
  go.onclick = (event) => event.detail < 2;
  const footer = h("footer", { "data-refusals": true }, beside, go);
  const form = h("form", {}, h("div.dialog-body", {}, content), footer);
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(go, () => submit().then(() => dialog.close()));
  };
  // A field that is folded away cannot show what is wrong with it.
  const unfold = (/** @type {Event} */ { target }) =>
    /** @type {Element} */ (target).closest("details")?.setAttribute("open", "");
  form.addEventListener("invalid", unfold, true);
  const dialog = openDialog(from, heading, form);
  askBeforeDiscarding(dialog, footer);
  return dialog;
}

/**
 * A dialog of things to do next.
 * @typedef {{group: string, label: string, note: string, open(from: Element): unknown}} Item
 * @param {Element} from @param {string} title @param {[string, Item[]][]} groups
 */
export function openMenu(from, title, groups) {
  const owner = ownerOf(from);
  /** @param {Item} item */
  function entry({ label, note, open }) {
    function onclick() {
      dialog.close();
      open(owner);
    }
    return h("button.tile", { onclick }, h("strong", {}, label), h("span.note", {}, prose(note)));
  }
  const sections = groups.map(([name, items]) =>
    h("section", {}, h("h3.eyebrow", {}, name), h("div.tiles", {}, items.map(entry))),
  );
  const dialog = openDialog(owner, { title, wide: true }, h("div.dialog-body", {}, sections));
}

/**
 * Wrap work whose answers may come out of order, so that only the latest one is shown.
 * @template T
 * @param {() => Promise<T>} work @param {(result: T) => void} show
 */
export function latest(work, show) {
  let [running, again] = [false, false];
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        const result = await work();
        if (!again) show(result);
      }
    } finally {
      running = false;
    }
  };
}
