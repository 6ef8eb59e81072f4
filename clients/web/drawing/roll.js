/** @import { Die, GameEvent, Odds, Roll, RollOdds } from "../connection/wire.js" */
import { termList } from "./character.js";
import { h, svg } from "./dom.js";
import { label, percent } from "./words.js";

/** For each face of a six-sided die, its pips on a grid of three by three. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const FATE = ["−", "0", "+"];

/**
 * Each event, followed by any that it reveals. The places in `line_events` count through these.
 * @param {GameEvent[]} events
 */
export function unfolded(events) {
  return events.flatMap((event) => [event, ...(event.type === "revealed" ? event.events : [])]);
}

/**
 * The rolls among some events, each with the terms that were kept apart for the GM.
 * @param {GameEvent[]} events
 * @returns {Roll[]}
 */
export function rollsIn(events) {
  const all = unfolded(events);
  const explained = all.filter((event) => event.type === "roll_explained");
  return all
    .filter((event) => event.type === "rolled")
    .map((roll) => ({
      ...roll,
      ...explained.findLast((each) => each.character === roll.character && each.roll === roll.roll),
    }));
}

/** @param {Roll} roll @param {string} title */
export function rollView(roll, title) {
  const outcome = roll.success === null ? null : roll.success ? "success" : "failure";
  const marks = [
    ...roll.flags.map(label),
    roll.overruled && "Overruled",
    roll.attempt > 0 && "Rerolled",
    roll.entered && "Entered dice",
  ];
  const against = roll.under ? "vs ≤" : "vs";
  return h(
    "div.roll",
    { "data-outcome": outcome },
    h(
      "div.roll-dice",
      {},
      h(
        "p.roll-title",
        {},
        title,
        marks.map((mark) => mark && h("span.tag", {}, mark)),
      ),
      h("div.dice", {}, roll.dice.map(die)),
    ),
    h(
      "p.roll-result",
      {},
      h("span.total", {}, roll.total),
      roll.target !== null && h("span.target", {}, ` ${against} ${roll.target} `),
      outcome && h("span.outcome", {}, label(outcome)),
    ),
    reckoning(roll),
  );
}

/** @param {Odds} odds */
export function oddsView({ success, rolls, unaided, note, cost }) {
  const aided = unaided !== null && unaided !== success;
  return h(
    "div.odds",
    {},
    success !== null &&
      h(
        "p.chance",
        { style: { "--chance": success } },
        h("strong", {}, percent(success)),
        h("span", {}, " to succeed"),
      ),
    h(
      "div.odds-rolls",
      {},
      rolls.map((roll) => rollOdds(roll, rolls.length > 1)),
      cost.length > 0 && h("div.reckoning", {}, h("span.note", {}, "Cost"), termList(cost)),
      aided && h("p.note", {}, `${percent(unaided)} with no points spent.`),
      note && h("p.note", {}, note),
    ),
  );
}

/** The same in one line, such as "3D against 13 · 26%". @param {Odds} odds */
export function oddsInBrief({ success, rolls, cost }) {
  return [
    ...rolls.map(({ dice, target }) => (target === null ? dice : `${dice} against ${target}`)),
    ...(success === null ? [] : [percent(success)]),
    ...cost.map(({ source, value }, place) => `${place ? "" : "Cost: "}${source} ${value}`),
  ].join(" · ");
}

/** @param {RollOdds} roll @param {boolean} several */
function rollOdds(roll, several) {
  return h(
    "div",
    {},
    h("p.roll-title", {}, roll.label),
    h(
      "p.odds-dice",
      {},
      h("b", {}, roll.dice),
      roll.target !== null && [" against ", h("b", {}, roll.target)],
      several && roll.success !== null && ` · ${percent(roll.success)}`,
    ),
    reckoning(roll),
    roll.spread.length > 1 && spread(roll.spread),
  );
}

/** @param {Roll | RollOdds} roll */
function reckoning({ terms, target_terms }) {
  if (!terms.length && !target_terms.length) return null;
  const target = target_terms.length > 0 && [h("span.note", {}, "against"), termList(target_terms)];
  return h("div.reckoning", {}, termList(terms), target);
}

/** How likely each total is, for a roll with no known target. @param {[number, number][]} totals */
function spread(totals) {
  const peak = Math.max(...totals.map(([, chance]) => chance));
  const shown = totals.filter(([, chance]) => chance > peak / 100);
  const mean = Math.round(totals.reduce((sum, [total, chance]) => sum + total * chance, 0));
  const bars = shown.map(([total, chance]) =>
    h("span", { style: { "--height": chance / peak }, title: `${total}: ${percent(chance)}` }),
  );
  return [
    h("div.spread", { "aria-hidden": true }, bars),
    h("p.note", {}, `Mostly ${shown[0]?.[0]} to ${shown.at(-1)?.[0]}, and ${mean} on average.`),
  ];
}

/** @param {Die} thrown */
function die({ face, sides, kind, depth }) {
  const name = `${kind === "plain" ? `d${sides}` : `${label(kind)} die`}${depth ? " again" : ""}`;
  const shown = kind === "fate" ? FATE[face - 1] : face;
  const pips = sides === 6 ? PIPS[face - 1] : null;
  const dot = (/** @type {number} */ place) =>
    svg("circle", { cx: 6 + (place % 3) * 6, cy: 6 + Math.floor(place / 3) * 6, r: 2.1 });
  return h(
    "span.die",
    { role: "img", "aria-label": `${name}: ${shown}`, title: name, "data-kind": kind },
    pips ? svg("svg", { viewBox: "0 0 24 24" }, pips.map(dot)) : h("span.face", {}, shown),
    kind !== "plain" && h("span.kind", {}, depth ? "+" : kind),
  );
}
