// Aiming an action on the map: its reach, its targets, and the spot that it is aimed at.

/** @import { Table } from "../connection/table.js" */
/** @import { Action, Description, Point, Ring } from "../connection/wire.js" */
/** @import { Field } from "../forms/inputs.js" */
/** @import { Hit } from "./board.js" */
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { announce } from "../forms/inputs.js";
import { commandSchema, resolve } from "../forms/schema.js";
import { Board } from "./board.js";
import { corners, inMetres, placedIn, snapped } from "./geometry.js";
import { ghost, rings, ruler } from "./shapes.js";

const TARGET_FIELDS = ["target", "targets"];

/** The character whose token is picked on each table's map. @type {WeakMap<Table, string>} */
export const targeted = new WeakMap();

/** The action with a character filled in as its target. Null if it cannot have her as one.
 * @param {Action} action @param {string} id @returns {Action | null} */
export function aimedAt(action, id) {
  const { command } = action;
  const ask = targetAsk(action);
  if (!ask || id === command.character || (ask.choices && !(id in ask.choices))) return null;
  return { ...action, command: { ...command, [ask.field]: ask.field === "targets" ? [id] : id } };
}

/** An action that needs a target starts with the one picked on the map.
 * @param {Table} table @param {Action} action */
export function withTarget(table, action) {
  const [id, ask] = [targeted.get(table), targetAsk(action)];
  const open = id && ask?.required && !action.command[ask.field]?.length;
  return (open && aimedAt(action, id)) || action;
}

/** What a distance comes to for an action, such as "Medium". @param {Ring[]} reach @param {number} metres */
export function bandOf(reach, metres) {
  return reach.find((ring) => metres <= ring.metres)?.label ?? (reach.length ? "Out of reach" : "");
}

/** What an action asks that its map answers, in place of a field.
 * @param {Table} table @param {Description} game @param {Action} action */
export function spotAsk({ state }, game, { command, asks }) {
  if (!state?.characters[command.character]?.position) return undefined;
  const { properties } = commandSchema(game, command.type);
  return asks.find(({ field }) => resolve(game, properties[field] ?? {}).format === "spot");
}

/**
 * A map for an action's form, on which a tap fills in the target or marks the spot. There is none
 * unless the character is on the map, and the action has something to show there.
 * @param {Table} table @param {Description} game @param {Action} action @param {Field} fields
 */
export function aimingMap(table, game, action, fields) {
  const { command, reach = [], area = [] } = action;
  const target = fields.part?.(targetAsk(action)?.field ?? "");
  const spotField = spotAsk(table, game, action)?.field;
  const { position, scene = "" } = table.state?.characters[command.character] ?? {};
  if (!position || !(target || spotField || reach.length || area.length)) return null;
  // An area is aimed at a target or a spot. Otherwise a spot is where the target is sent.
  const pointed = Boolean(spotField && area.length);
  /** @type {Point | undefined} */
  let spot;

  const board = new Board("Map", { inset: true });
  board.tap = (/** @type {Hit} */ { token, point }) => {
    if (!pointed && token && target?.choose?.(token.id)) return;
    if (pointed) target?.choose?.(undefined);
    if (spotField) mark(token?.position ?? snapped(point));
  };
  if (pointed)
    target?.node.addEventListener("input", () => typeof target.read() === "string" && mark());

  function mark(/** @type {Point | undefined} */ point = undefined) {
    spot = point;
    announce(board.node);
  }

  function draw() {
    const { state } = table;
    const origin = state?.characters[command.character]?.position;
    if (!state || !origin) return;
    const placed = placedIn(state, scene);
    const picked = [target?.read() ?? []].flat();
    const victims = picked.flatMap((id) => placed.find((each) => each.id === id)?.position ?? []);
    const [centre, sent] = pointed ? [spot ?? victims[0]] : [victims[0], spot];
    const marks = [
      centre && rings(centre, area, "area"),
      (pointed && centre ? [centre] : victims).map((aim) => ruler(origin, aim, "aim")),
      sent && ruler(centre ?? origin, sent, "move"),
      spot && ghost(spot, "+"),
    ];
    // With nobody else to look at, it shows the nearest ring.
    const across = placed.length > 1 ? 0 : 2 * (reach[0]?.metres ?? 0);
    const subject = [
      ...placed.map((each) => each.position),
      ...corners({ centre: origin, width: across, height: across }),
    ];
    board.show({ game, state, scene, chosen: command.character, reach, picked, marks, subject });
    clear.hidden = !spot;
  }

  const advice = pointed
    ? ["the spot to aim at"]
    : [target && "a token to target it", spotField && "the floor to say where to"].filter(Boolean);
  const clear = button("Clear the spot", () => mark(), { look: "quiet" });
  const caption = h(
    "figcaption.note",
    {},
    advice.length > 0 && h("span", {}, `Tap ${advice.join(", and ")}.`),
    reach.map(({ label, metres }) => h("span", {}, `${label} `, h("b", {}, inMetres(metres)))),
    clear,
  );
  const read = () => (spotField && spot ? { [spotField]: spot } : {});
  return { node: h("figure.inset", {}, board.node, caption), draw, read };
}

/** @param {Action} action */
export function targetAsk({ asks }) {
  return asks.find(({ field }) => TARGET_FIELDS.includes(field));
}
