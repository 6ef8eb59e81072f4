/** @import { Added, Card, GameEvent, Roll, Telling } from "../connection/wire.js" */
/** @import { Known } from "./actor.js" */
/** @import { Child } from "./dom.js" */
import { actorOf } from "./actor.js";
import { sigil } from "./character.js";
import { h } from "./dom.js";
import { postView } from "./post.js";
import { resultsView } from "./results.js";
import { rollsIn, rollView, unfolded } from "./roll.js";
import { seatName, when } from "./words.js";

/** @typedef {(character: string) => string} Names */

/** A card's look follows from the first of these events that it holds. */
const KINDS = {
  amended: "amendment",
  contested: "contest",
  power_declared: "action",
  rolled: "action",
  revealed: "action",
  narrated: "narration",
  whispered: "narration",
  roll_requested: "action",
  request_closed: "action",
  character_added: "minor",
  combat_started: "minor",
  turn_began: "minor",
  points_spent: "action",
  pool_changed: "action",
  recharge_ticked: "action",
  condition_gained: "action",
  condition_lost: "action",
  dropped: "action",
  told: "action",
};

/**
 * One entry of the log.
 * @param {Card} card @param {Names} nameOf
 * @param {{tools?: Child, contested?: boolean, known?: Known, scene?: boolean, beside?: (added: Added) => Child}} extras
 *   `scene` is whether to name it, and `beside` gives the tools of an addition
 */
export function cardView(card, nameOf, { tools, contested, known = {}, scene, beside } = {}) {
  const struck = card.status !== "stands";
  const telling = struck ? (card.as_played ?? { events: [], lines: [] }) : card;
  const has = (/** @type {string} */ type) => telling.events.some((event) => event.type === type);
  const adds = telling.events.some((event) => event.edit?.type === "add");
  const kind =
    Object.entries(KINDS).find(([type]) => has(type))?.[1] ?? (adds ? "action" : "minor");
  const actor = kind === "minor" ? null : actorOf(card.command, telling.events, known);
  const where = scene && card.scene_name && h("span.tag.where", {}, card.scene_name);
  const tags = [
    struck && h("span.tag.bad", {}, card.status === "void" ? "Undone" : "Lapsed"),
    !struck && card.as_played && h("span.tag.warm", {}, "Changed"),
    contested && h("span.tag.warm", {}, "Contested"),
    (card.private || card.private_with) && h("span.tag.secret", {}, "Secret"),
    kind !== "minor" && where,
  ];
  // A reroll or a correction may have come between.
  const mayHaveDiffered = struck && (has("rolled") || Boolean(card.corrected));
  const stamp = `${card.seat}, ${when(card.at)}`;
  return h(
    `article.card.${kind}`,
    {
      "aria-label": `Entry ${card.seq}`,
      "data-key": card.seq,
      "data-status": card.status,
      "data-refusals": true,
    },
    h(
      "header",
      {},
      actor && sigil(actor, nameOf(actor)),
      kind !== "minor" && h("span.who.brief", {}, actor ? nameOf(actor) : seatName(card.seat)),
      tags,
      h("span.stamp", { title: stamp }, kind !== "minor" && `${when(card.at)} · `, `#${card.seq}`),
    ),
    mayHaveDiffered && h("p.note", {}, "As first played"),
    h(
      struck ? "del.story" : "div.story",
      {},
      kind === "minor" && where && h("p", {}, where),
      story(telling, nameOf, actor, card.command),
    ),
    !struck &&
      card.additions?.map((added) =>
        h(
          "div.added",
          { "data-key": added.entry },
          h("p.line.grow", {}, `${nameOf(added.character)} added `, h("b", {}, added.name)),
          beside?.(added),
        ),
      ),
    struck && card.lines.map((line) => h("p.verdict", {}, line)),
    !struck &&
      card.as_played &&
      h(
        "details.original",
        {},
        h("summary", {}, "As first played"),
        h("div.story", {}, story(card.as_played, nameOf, actor, card.command)),
      ),
    tools && h("footer", {}, tools),
  );
}

/**
 * The server's lines in order, with those that tell of a roll or a declaration drawn in full.
 * @param {Telling} telling @param {Names} nameOf @param {string | null} actor
 * @param {Card["command"]} command
 */
function story({ events, lines, line_events, prose }, nameOf, actor, command) {
  const said = events.find((event) => event.type === "narrated");
  if (said && !line_events) return postView(said.text, prose);
  const whisper = events.find((event) => event.type === "whispered");
  if (whisper) {
    const heard = h("span.tag.secret", {}, `Whisper to ${nameOf(whisper.to)}`);
    return [h("p", {}, heard), postView(whisper.text, prose)];
  }
  if (!lines.length && command?.type === "edit_character") {
    return h("p.line", {}, `${nameOf(command.character)}'s sheet is saved as it was.`);
  }
  if (!lines.length) return h("p.line.unseen", {}, "Something happens out of sight.");

  if (!said && events.some((event) => event.type === "character_added")) return arrival(lines);

  const dice = (/** @type {Roll} */ roll) => {
    const other = roll.character && roll.character !== actor;
    return rollView(roll, other ? `${nameOf(roll.character)} · ${roll.label}` : roll.label);
  };
  // Foundry's chat keeps cards for good, and those from before `line_events` have none.
  if (!line_events) return [lines.map((line) => h("p.line", {}, line)), rollsIn(events).map(dice)];

  const all = unfolded(events);
  return lines.map((line, index) => {
    const told = (line_events[index] ?? []).flatMap((place) => all[place] ?? []);
    if (said && told[0] === said) return postView(said.text, prose);
    if (told[0]?.type === "rolled") return rollsIn(told).map(dice);
    if (told[0]?.type === "power_declared") return declaration(told[0], nameOf, actor);
    if (told[0]?.type === "request_closed") return resultsView(told[0].request, nameOf);
    return h("p.line", {}, told[0]?.data?.failed ? h("b", {}, line) : line);
  });
}

/** A new character's starting numbers are folded away. @param {string[]} lines */
function arrival([first, ...rest]) {
  const more = rest.map((line) => h("p.line", {}, line));
  return more.length
    ? h("details.arrival", {}, h("summary", {}, first), more)
    : h("p.line", {}, first);
}

/** @param {GameEvent} declared @param {Names} nameOf @param {string | null} actor */
function declaration({ character, name, targets, manner, points }, nameOf, actor) {
  return [
    h(
      "p.deed",
      {},
      character !== actor && `${nameOf(character)} · `,
      h("strong", {}, name),
      targets.length > 0 && ` on ${targets.map(nameOf).join(", ")}`,
      points !== null && `, declaring ${points}`,
    ),
    manner && h("p.manner", {}, manner),
  ];
}
