// Aiming an action on the map: its reach, its targets, and the spot that it is aimed at.

/** @import { Table } from "../connection/table.js" */
/** @import { Action, Description, Point, Ring } from "../connection/wire.js" */
/** @import { Field } from "../forms/inputs.js" */
/** @import { Hit } from "./board.js" */
import { h } from "../drawing/dom.js";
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

/**
 * A map for an action's form, on which a tap fills in the target or the spot. There is none unless
 * the character is on the map, and the action has something to show there.
 * @param {Table} table @param {Description} game @param {Action} action @param {Field} fields
 */
export function aimingMap(table, game, action, fields) {
  const { command, asks, reach = [], area = [] } = action;
  const { properties = {} } = commandSchema(game, command.type);
  const spotAsk = asks.find(
    ({ field }) => resolve(game, properties[field] ?? {}).format === "spot",
  );
  const [target, spot] = [targetAsk(action), spotAsk].map((ask) => ask && fields.part?.(ask.field));
  const { position, scene = "" } = table.state?.characters[command.character] ?? {};
  if (!position || !(target || spot || reach.length || area.length)) return null;

  const board = new Board("Map", { inset: true });
  // An area is aimed at one point. Otherwise a spot is where the target is sent.
  const pointed = Boolean(spot && area.length);
  board.tap = (/** @type {Hit} */ { token, point }) => {
    if (!pointed && token && target?.choose?.(token.id)) return;
    if (pointed) target?.choose?.(undefined);
    spot?.choose?.(token?.position ?? snapped(point));
  };

  function draw() {
    const { state } = table;
    const origin = state?.characters[command.character]?.position;
    if (!state || !origin) return;
    const placed = placedIn(state, scene);
    const picked = [target?.read() ?? []].flat();
    /** @type {Point | undefined} */
    const chosenSpot = spot?.read();
    const victims = placed.filter(({ id }) => picked.includes(id)).map((each) => each.position);
    const [centre, sent] = pointed ? [chosenSpot ?? victims[0]] : [victims[0], chosenSpot];
    const aims = pointed && centre ? [centre] : victims;
    const marks = [
      centre && rings(centre, area, "area"),
      aims.map((aim) => ruler(origin, aim, "aim")),
      sent && ruler(centre ?? origin, sent, "move"),
      chosenSpot && ghost(chosenSpot, "+"),
    ];
    const across = 2 * (reach[0]?.metres ?? 0);
    const near =
      placed.length > 1 ? [] : corners({ centre: origin, width: across, height: across });
    board.show({
      game,
      state,
      scene,
      chosen: command.character,
      reach,
      picked,
      marks,
      subject: [...placed.map((each) => each.position), ...near],
    });
  }

  const advice = pointed
    ? ["the spot to aim at"]
    : [target && "a token to target it", spot && "the floor to say where to"].filter(Boolean);
  const caption = h(
    "figcaption.note",
    {},
    advice.length > 0 && h("span", {}, `Tap ${advice.join(", and ")}.`),
    reach.map(({ label, metres }) => h("span", {}, `${label} `, h("b", {}, inMetres(metres)))),
  );
  return { node: h("figure.inset", {}, board.node, caption), draw };
}

/** @param {Action} action */
function targetAsk({ asks }) {
  return asks.find(({ field }) => TARGET_FIELDS.includes(field));
}
