import { h } from "../web/drawing/dom.js";
import { WholeTableElement } from "../web/holotable.js";
import { openSeatForm } from "./dialogs.js";
import { seat } from "./seat.js";

const ID = "holotable-window";

/** The browser table, in one of Foundry's windows. */
export class TableWindow extends foundry.applications.api.ApplicationV2 {
  /** @override */
  static DEFAULT_OPTIONS = {
    id: ID,
    classes: [ID],
    window: { title: "Holotable", icon: "fa-solid fa-dice", resizable: true },
    position: { width: 1180, height: 700 },
  };

  static get current() {
    return foundry.applications.instances.get(ID);
  }

  static async open() {
    await (TableWindow.current ?? new TableWindow()).render({ force: true });
    if (!seat.table) openSeatForm();
  }

  /** @override */
  async _renderHTML() {
    if (!seat.table) {
      const connect = h("button", { onclick: openSeatForm }, "Paste your invite link");
      return h("div.holotable-unseated", {}, connect);
    }
    const element = new WholeTableElement();
    element.table = seat.table;
    element.append(h("button", { slot: "end", onclick: openSeatForm }, "Change seat"));
    return element;
  }

  /** @override @param {HTMLElement} result @param {HTMLElement} content */
  _replaceHTML(result, content) {
    content.replaceChildren(result);
  }
}
