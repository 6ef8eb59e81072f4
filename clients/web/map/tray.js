// The strip under the map: what is picked, and what can be done about it.

/** @import { Table } from "../connection/table.js" */
/** @import { Action, State } from "../connection/wire.js" */
/** @import { Child } from "../drawing/dom.js" */
/** @import { Group } from "./drags.js" */
/** @import { Placed } from "./geometry.js" */
import { h } from "../drawing/dom.js";
import { squadOf, squadsAmong } from "../drawing/standing.js";
import { aimedAt, bandOf, targetAsk } from "./aiming.js";
import { inMetres, metresBetween } from "./geometry.js";
import { marksOf } from "./token.js";

/** @param {Child} about @param {Child} offers @param {Child} handling what is picked */
export function tray(about, offers = null, handling = null) {
  return [
    h("div.about", { role: "status" }, about),
    h("div.offers", {}, offers),
    h("div.handling", {}, handling),
  ];
}

/** @param {Placed} character @param {Placed} [actor] from whom the distance is given */
export function aboutCharacter(character, actor) {
  const { conditions, effects } = marksOf(character);
  const metres = actor && metresBetween(actor.position, character.position);
  return [
    h("b", {}, character.name),
    actor && h("span.note", {}, ` ${inMetres(metres ?? 0)} away `),
    character.hidden && h("span.tag.secret", {}, "Hidden"),
    conditions.map((each) => h("span.tag.bad", {}, each)),
    effects.map((each) => h("span.tag.cool", {}, each)),
  ];
}

/**
 * A button for each action that could be aimed at someone. First come those that reach her, then
 * powers and whatever else needs a target, and last those that fall short.
 * @param {Action[]} actions @param {Placed} actor @param {Placed} target
 * @param {(action: Action) => import("../drawing/dom.js").Props} offering the props of its button
 */
export function actionsAgainst(actions, actor, target, offering) {
  const metres = metresBetween(actor.position, target.position);
  function rank(/** @type {Action} */ action) {
    const { reach = [], command } = action;
    if (reach.length) return reach.some((ring) => metres <= ring.metres) ? 0 : 3;
    return command.power || targetAsk(action)?.required ? 1 : 2;
  }
  function offer(/** @type {Action} */ action) {
    const band = bandOf(action.reach ?? [], metres);
    return h(
      "button.plain",
      offering(action),
      action.label,
      band && h("span.note", {}, ` ${band}`),
    );
  }
  return actions
    .flatMap((action) => (!action.refusal && aimedAt(action, target.id)) || [])
    .sort((a, b) => rank(a) - rank(b))
    .map(offer);
}

/** Those whom this seat has yet to put on a scene's map: the party and each squad, then one by one.
 * @param {Table} table @param {State} state @param {string} scene @returns {Group[]} */
export function unplaced(table, state, scene) {
  const waiting = Object.entries(state.characters).filter(
    ([id, each]) => each.scene === scene && !each.position && !each.retired && table.controls(id),
  );
  const singles = waiting.map(([id, { name }]) => ({ name, ids: [id] }));
  if (!table.isGm) return singles;
  const party = waiting.filter(([, each]) => !each.npc).map(([id]) => id);
  const npcs = waiting.filter(([, each]) => each.npc).map(([id]) => id);
  const squads = squadsAmong(state, npcs).map(([name, ids]) => ({ name: `Every ${name}`, ids }));
  return [...(party.length > 1 ? [{ name: "The party", ids: party }] : []), ...squads, ...singles];
}

/** Her squad, as far as it is on the map and still up.
 * @param {State} state @param {Placed[]} standing @param {Placed} member @returns {Group | undefined} */
export function squadAround(state, standing, member) {
  const ids = standing.map(({ id }) => id).filter((id) => squadOf(id) === squadOf(member.id));
  return squadsAmong(state, ids).map(([name]) => ({ name: `Every ${name}`, ids }))[0];
}
