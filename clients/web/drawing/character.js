/** @import { Character, Pool, Term } from "../connection/wire.js" */
import { h } from "./dom.js";
import { squadOf } from "./standing.js";
import { label } from "./words.js";

const MOST_NOTCHES = 25;
const HUES = [20, 195, 300, 55, 250, 160, 345, 225, 135, 275, 180];

/** @param {string} id @param {string} name */
export function sigil(id, name) {
  const props = { style: { "--hue": hueOf(id) }, "data-initials": initialsOf(name) };
  return h("span.sigil", { ...props, "aria-hidden": true });
}

/** A character's colour follows from her id. A squad shares one. @param {string} id */
export function hueOf(id) {
  const hash = [...squadOf(id)].reduce(
    (sum, each) => (sum * 31 + (each.codePointAt(0) ?? 0)) % 9973,
    7,
  );
  return HUES[hash % HUES.length];
}

/** @param {string} name */
export function initialsOf(name) {
  const words = name.split(/\s+/).filter(Boolean);
  return [words[0], words.slice(1).at(-1)].map((word) => [...(word ?? "")][0]).join("");
}

/** A pool that has a maximum, as a bar with its held points apart. @param {Pool} pool */
export function gauge({ value, held, max }) {
  if (!max) return null;
  const style = { "--free": value / max, "--held": held / max };
  const notches = max <= MOST_NOTCHES ? max : 1;
  return h("span.gauge", { style: { ...style, "--notches": notches }, "aria-hidden": true });
}

/** @param {Term[]} terms */
export function termList(terms) {
  const items = terms.map(({ source, value }) => h("li", {}, source, " ", h("b", {}, value)));
  return items.length > 0 && h("ul.terms", {}, items);
}

/**
 * What differs between two states of a character, as a table. Null if nothing does.
 * @param {Character} before @param {Character} after
 * @param {string} heading of the second state
 */
export function comparison(before, after, heading = "After") {
  const [old, now] = [facts(before), facts(after)];
  const rows = [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => old.get(name) !== now.get(name))
    .map((name) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, name),
        h("td.before", {}, old.get(name) ?? "none"),
        h("td.after", {}, now.get(name) ?? "none"),
      ),
    );
  if (!rows.length) return null;
  const heads = [after.name, "Before", heading].map((text) => h("th", { scope: "col" }, text));
  return h("table.comparison", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows));
}

/** @param {Character} character */
function facts(character) {
  const facts = new Map([["Name", character.name]]);
  for (const [name, { value, held }] of Object.entries(character.pools)) {
    facts.set(label(name), held ? `${value} (${held} held)` : String(value));
  }
  for (const effect of character.effects) facts.set(effect.name, effect.lasts);
  for (const cooldown of character.cooldowns) facts.set(`Wait for ${cooldown.name}`, "spent");
  if (character.conditions.length) {
    facts.set("Conditions", character.conditions.map(label).join(", "));
  }
  if (character.retired) facts.set("Retired", "yes");
  return facts;
}
