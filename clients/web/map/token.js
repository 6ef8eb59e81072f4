/** @import { Description, Pool } from "../connection/wire.js" */
/** @import { Placed } from "./geometry.js" */
import { hueOf, initialsOf } from "../drawing/character.js";
import { svg } from "../drawing/dom.js";
import { isOut, knownConditions, squadOf } from "../drawing/standing.js";
import { label } from "../drawing/words.js";
import { at, shortened, steadyText } from "./shapes.js";

/** A token is drawn at this radius, and then scaled. */
export const RADIUS = 16;

const HEXAGON = "M0-17 15-8.5 15 8.5 0 17-15 8.5-15-8.5z";
const BAR_WIDTH = 24;
const LETTER_PX = 6.5;
/** How far below or above a token another must be, to be clear of its caption. */
const CLEAR_PX = { below: 56, above: 16 };

/** Her conditions, and the effects that are not just one of those. @param {Placed} character */
export function marksOf(character) {
  const conditions = knownConditions(character).map(label);
  const effects = character.effects.map(({ name }) => name).filter((e) => !conditions.includes(e));
  return { conditions, effects };
}

/**
 * @param {Description} game @param {Placed} character
 * @param {{acting: boolean, chosen: boolean, picked: boolean, far: boolean}} part
 */
export function token(game, character, { acting, chosen, picked, far }) {
  const { id, name, hidden, position, pools } = character;
  const { conditions, effects } = marksOf(character);
  const out = isOut(game, character);
  const number = squadOf(id) !== id && name.match(/ (\d+)$/)?.[1];
  const said = [name, acting && "acting", hidden && "hidden", ...conditions, ...effects];
  const props = {
    class: "token",
    role: "button",
    tabindex: -1,
    style: { ...at(position), "--hue": hueOf(id) },
    "aria-pressed": picked,
    "data-key": id,
    "data-acting": acting,
    "data-chosen": chosen,
    "data-hidden": hidden,
    "data-out": out,
    "data-far": far,
  };
  const figure = svg(
    "g",
    { class: "figure" },
    svg("circle", { class: "halo", r: 21 }),
    svg("path", { class: "face", d: HEXAGON }),
    svg("text", { class: "initials" }, number ? [...name][0] + number : initialsOf(name)),
    out && svg("path", { class: "cross", d: "M-11-11 11 11M11-11-11 11" }),
    !out && pools.health && bar(pools.health),
    !out &&
      conditions.length > 0 &&
      badge("bad", -13, conditions.length > 1 ? conditions.length : "!"),
    effects.length > 0 && badge("cool", 13, effects.length),
  );
  const caption = svg(
    "g",
    { class: "caption" },
    steadyText(shortened(name), 12),
    conditions.length > 0 && steadyText(shortened(conditions.join(", ")), 24),
  );
  return svg("g", props, svg("title", {}, said.filter(Boolean).join(", ")), figure, caption);
}

/** For each token, the least scale at which its caption is clear of the others and of theirs.
 * @param {Placed[]} placed */
export function roomForCaptions(placed) {
  const all = placed.map(({ name, position }) => ({
    ...position,
    half: Math.max(RADIUS, (shortened(name).length * LETTER_PX) / 2),
  }));
  return all.map((one) => {
    const clearOf = (/** @type {typeof one} */ { x, y, half }) =>
      Math.min(
        (one.half + half) / Math.abs(x - one.x),
        CLEAR_PX[y > one.y ? "below" : "above"] / Math.abs(y - one.y),
      );
    return Math.max(0, ...all.filter((other) => other !== one).map(clearOf));
  });
}

/** @param {Pool} pool */
function bar({ value, max }) {
  if (!max) return null;
  const line = (/** @type {number} */ part) => `M${-BAR_WIDTH / 2} 15h${part * BAR_WIDTH}`;
  return [
    svg("path", { class: "spent", d: line(1) }),
    value > 0 && svg("path", { class: "left", d: line(Math.min(value / max, 1)) }),
  ];
}

/** @param {"bad" | "cool"} tone @param {number} x @param {string | number} sign */
function badge(tone, x, sign) {
  return svg(
    "g",
    { class: `badge ${tone}`, transform: `translate(${x} -12)` },
    svg("circle", { r: 6.5 }),
    svg("text", {}, sign),
  );
}
