/** @import { Table } from "../connection/table.js" */
/** @import { Menu } from "../connection/wire.js" */
import { unlessRefusal } from "../connection/table.js";
import { h, isElement } from "../drawing/dom.js";

const SHARED_STYLES = ["base", "forms", "cards", "homebrew", "written", "board"];

/** An element with a shadow root and styles of its own, so that it looks the same in any page. */
export class StyledElement extends HTMLElement {
  #prototype = Object.getPrototypeOf(this);

  /** @param {string} style the name of its file in styles/ */
  constructor(style) {
    super();
    const links = [...SHARED_STYLES, style].map((name) =>
      h("link", { rel: "stylesheet", href: new URL(`../styles/${name}.css`, import.meta.url) }),
    );
    /** Where it draws. It is hidden until the styles have come. */
    this.body = h("div.body", { hidden: true });
    const loads = links.map((link) => new Promise((done) => (link.onload = link.onerror = done)));
    Promise.all(loads).then(() => this.reveal());
    this.attachShadow({ mode: "open" }).append(...links, this.body);
    // A page that listens for shortcuts sees only this element, and not that a field has the focus.
    for (const type of ["keydown", "keyup"]) {
      this.addEventListener(type, (event) => {
        const [target] = event.composedPath();
        if (isElement(target) && target.closest("input, textarea, select, dialog")) {
          event.stopPropagation();
        }
      });
    }
  }

  /** Show what it has drawn, now that its styles have come. */
  reveal() {
    this.body.hidden = false;
  }

  /** Firefox takes away the methods of an element that moves to another window (its bug 1502814). */
  adoptedCallback() {
    Object.setPrototypeOf(this, this.#prototype);
  }

  /** @param {string} type @param {unknown} detail */
  fire(type, detail = null) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

/** An element that draws its `table`, and again whenever that or its `character` changes. */
export class TableElement extends StyledElement {
  static observedAttributes = ["character"];

  /** @type {Table | null} */
  #table = null;
  #due = false;
  /** @type {Map<string, {asked: Promise<Menu>, menu: Menu | null}>} */
  #menus = new Map();

  get table() {
    return this.#table;
  }

  set table(table) {
    if (table === this.#table) return;
    this.disconnectedCallback();
    this.#table = table;
    this.#menus.clear();
    if (this.isConnected) this.connectedCallback();
  }

  get character() {
    return this.getAttribute("character") ?? "";
  }

  set character(id) {
    if (id !== this.character) this.setAttribute("character", id);
  }

  connectedCallback() {
    this.#table?.addEventListener("change", this.redraw);
    this.redraw();
  }

  disconnectedCallback() {
    this.#table?.removeEventListener("change", this.redraw);
  }

  attributeChangedCallback() {
    this.redraw();
  }

  /** Draw soon. A burst of changes is drawn once. */
  redraw = () => {
    if (this.#due) return;
    this.#due = true;
    setTimeout(() => {
      this.#due = false;
      if (this.#table) this.draw(this.#table);
    });
  };

  /** @param {Table} _table */
  draw(_table) {}

  /**
   * A character's actions and numbers as last heard. It redraws when newer ones come.
   * @param {Table} table @param {string} character
   */
  menuOf(table, character) {
    const asked = table.menu(character);
    const known = this.#menus.get(character) ?? { asked: null, menu: null };
    if (known.asked !== asked) {
      this.#menus.set(character, { asked, menu: known.menu });
      asked.then((menu) => {
        const newest = this.#menus.get(character);
        if (newest) newest.menu = menu;
        this.redraw();
      }, unlessRefusal);
    }
    return known.menu;
  }
}
