// Stepping the tracker back offers to undo the turns that it has stepped back over.

/** @import { Card, Preview } from "../web/connection/wire.js" */
/** @import { Table } from "../web/holotable.js" */
import { openForm } from "../web/dialogs/dialog.js";
import { previewView } from "../web/drawing/preview.js";
import { count } from "../web/drawing/words.js";
import { stage } from "./dialogs.js";
import { followed, positionOf } from "./tracker.js";

const TICKS = ["next_turn", "next_round"];

/** @typedef {{round: number | null, turn: number | null}} Place */

/** @param {Place} from @param {Place} to */
export function isBackward(from, to) {
  return ((to.round ?? 0) - (from.round ?? 0) || (to.turn ?? 0) - (from.turn ?? 0)) < 0;
}

/** @type {HTMLDialogElement | null} */
let offer = null;

/** @param {Table} table @param {Combat.Implementation} combat */
export async function offerUndo(table, combat) {
  const edits = (await ticksAhead(table, combat)).map(({ seq }) => ({ type: "void", entry: seq }));
  if (!edits.length) return;
  /** @type {Preview} */
  const preview = await table.query({ type: "preview", edits });
  const heading = {
    title: `Undo ${count(edits.length, "turn change")}?`,
    lead: "If not, the table stays where it is until the tracker passes it again.",
    verb: "Undo",
  };
  offer?.close();
  offer = openForm(stage(), heading, previewView(table, preview), () =>
    table.send({ type: "amend", head: preview.head, reason: "The tracker stepped back", edits }),
  );
}

/**
 * The entries, newest first, that took the table past where the tracker now stands.
 * @param {Table} table @param {Combat.Implementation} combat
 */
async function ticksAhead(table, combat) {
  const following = followed(table, combat);
  if (!following) return [];
  const { scene, lead, fight } = following;
  const wanted = positionOf(table, combat, lead);
  /** @type {{entries: Card[]}} */
  const { entries } = await table.query({ type: "history", limit: 200 });
  const ticks = [];
  let { round } = fight;
  for (const card of entries.toReversed()) {
    const here = card.events.filter((event) => event.scene === scene);
    const began = here.find(({ type }) => type === "turn_began");
    if (!began) continue;
    const turn = fight.order.indexOf(began.character);
    if (!isBackward({ round, turn }, wanted) || !TICKS.includes(card.command?.type ?? "")) break;
    ticks.push(card);
    if (here.some(({ type }) => type === "round_began")) round -= 1;
  }
  return ticks;
}
