/** @import { Table } from "../connection/table.js" */
/** @import { Json } from "../connection/wire.js" */
import { attempt, button } from "../drawing/controls.js";
import { h, patch, source } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { count, prose, seatName } from "../drawing/words.js";

const ENTRY_NUMBER = /^(#|entry\s*#?)?\s*(\d{1,3}(?:,\d{3})+|\d+)$/i;

/** @typedef {{field: string, title: string, choices: [value: Json, text: string][]}} Filter */

/** The box above the log, with its filters one step away. It draws `table.search`. */
export class SearchBar {
  #box = h("input", {
    type: "search",
    placeholder: "Search, or go to #12",
    "aria-label": "Search the log",
    enterkeyhint: "search",
    autocomplete: "off",
  });
  #toggle = h(
    "button.plain",
    { "aria-expanded": false },
    icon("sliders"),
    h("span", {}, "Filters"),
  );
  #filters = h("div.filters", { hidden: true });
  #summary = h("div.row.summary");
  node = h(
    "form.finder",
    { role: "search", hidden: true, "data-refusals": true },
    h("div.row", {}, h("div.search.grow", {}, icon("search"), this.#box), this.#toggle),
    this.#filters,
    this.#summary,
  );
  /** The filters that the box was last in step with. */
  #drawn = {};

  /** @param {Table} table */
  draw(table) {
    const { search } = table;
    this.node.hidden = false;
    if (search.filters !== this.#drawn) this.#box.value = search.filters.text ?? "";
    this.#drawn = search.filters;
    this.#box.oninput = () => this.#set(table, {});
    this.#toggle.onclick = () => {
      this.#unfold(Boolean(this.#filters.hidden));
      this.draw(table);
    };
    const typed = entryIn(this.#box.value);
    this.node.onsubmit = (event) => {
      event.preventDefault();
      this.#box.blur(); // so that a phone puts its keyboard away
      const now = entryIn(this.#box.value);
      if (now?.certain) attempt(this.#box, () => this.#goTo(table, now.entry));
    };

    const filters = filtersOf(table);
    const folded = this.#filters.hidden;
    patch(this.#filters, !folded && filters.map((each) => this.#select(table, each)));
    const clear = () => {
      this.#unfold(false);
      search.find({});
    };
    patch(
      this.#summary,
      typed &&
        (typed.certain || typed.entry <= table.seq) &&
        button(`Go to entry ${typed.entry}`, () => this.#goTo(table, typed.entry)),
      folded && filters.map((each) => this.#chip(table, each)),
      search.shown && h("p.note.grow", { role: "status" }, tally(table)),
      search.active && button("Clear", clear, { look: "quiet", name: "Clear the search" }),
    );
  }

  /** @param {boolean} open */
  #unfold(open) {
    this.#filters.hidden = !open;
    this.#toggle.setAttribute("aria-expanded", String(open));
  }

  /** @param {Table} table @param {Record<string, Json>} changes */
  #set({ search }, changes) {
    const text = entryIn(this.#box.value)?.certain ? "" : this.#box.value.trim();
    search.find({ ...search.filters, text, ...changes });
    this.#drawn = search.filters;
    this.node.querySelector(".refusal")?.remove();
  }

  /** @param {Table} table @param {number} entry */
  async #goTo(table, entry) {
    await table.search.goTo(entry);
    if (entryIn(this.#box.value)?.certain) this.#box.value = "";
  }

  /** @param {Table} table @param {Filter} filter */
  #select(table, { field, title, choices }) {
    const chosen = choices.findIndex(([value]) => value === table.search.filters[field]);
    const onchange = (/** @type {Event} */ event) => {
      const { selectedIndex } = /** @type {HTMLSelectElement} */ (source(event));
      this.#set(table, { [field]: choices[selectedIndex - 1]?.[0] });
    };
    const options = choices.map(([, text], index) =>
      h("option", { selected: index === chosen }, text),
    );
    // A select that has been touched ignores `selected`, so a search from elsewhere needs a new one.
    const key = field in table.search.filters ? `${field} ${chosen}` : field;
    return h(
      "label.field",
      { "data-key": key },
      h("span.note", {}, title),
      h("select", { onchange, "aria-label": title }, h("option", {}, "Any"), options),
    );
  }

  /** @param {Table} table @param {Filter} filter */
  #chip(table, { field, title, choices }) {
    const text = choices.find(([value]) => value === table.search.filters[field])?.[1];
    const remove = () => this.#set(table, { [field]: undefined });
    const name = `Remove the filter ${title}: ${text}`;
    return text && button(text, remove, { look: "chip", icon: "close", name });
  }
}

/** A bare number may as well be a total to look for. @param {string} text */
function entryIn(text) {
  const [, mark, digits] = ENTRY_NUMBER.exec(text.trim()) ?? [];
  return digits ? { entry: Number(digits.replaceAll(",", "")), certain: Boolean(mark) } : null;
}

/** @param {Table} table */
function tally({ search: { answered, refusal, cards, more }, replay }) {
  if (!answered) return "Searching…";
  if (refusal) return prose(refusal.message);
  const upTo = replay ? ` up to entry ${replay.at}` : "";
  if (!cards.length) return `Nothing matches${upTo}.`;
  return `${more ? "The latest " : ""}${count(cards.length, "match", "matches")}${upTo}`;
}

/** @param {Table} table @returns {Filter[]} */
function filtersOf({ state, game }) {
  /** @type {(things: Record<string, {name: string}>) => Filter["choices"]} */
  const named = (things) => Object.entries(things).map(([id, { name }]) => [id, name]);
  /** @type {(yes: string, no: string) => Filter["choices"]} */
  const either = (yes, no) => [
    [true, yes],
    [false, no],
  ];
  const latest = state?.session ?? 0;
  const sessions = Array.from({ length: latest }, (_, index) => latest - index);
  const powers = [...(game?.powers ?? [])].sort((a, b) => a.name.localeCompare(b.name));
  const seats = Object.keys(state?.seats ?? {});
  return [
    { field: "character", title: "Character", choices: named(state?.characters ?? {}) },
    { field: "seat", title: "Sent by", choices: seats.map((seat) => [seat, seatName(seat)]) },
    { field: "scene", title: "Scene", choices: named(state?.scenes ?? {}) },
    { field: "session", title: "Session", choices: sessions.map((n) => [n, `Session ${n}`]) },
    { field: "power", title: "Power", choices: powers.map(({ id, name }) => [id, name]) },
    { field: "success", title: "Outcome", choices: either("Success", "Failure") },
    { field: "contested", title: "Contests", choices: either("Contested", "Never contested") },
    { field: "amended", title: "Changes", choices: either("Undone or changed", "As first played") },
  ];
}
