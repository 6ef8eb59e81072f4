/** @import { Card } from "../connection/wire.js" */
/** @import { Placed } from "./geometry.js" */
import { ghost, ruler } from "./shapes.js";

/** What one entry of a replay did: the way that each token came, and who aimed at whom.
 * @param {Card} card @param {Placed[]} placed */
export function playedOut({ status, events, command, corrected }, placed) {
  if (status !== "stands") return null;
  const positions = new Map(placed.map(({ id, position }) => [id, position]));
  const moves = events
    .filter((each) => each.type === "placed" && each.origin && each.position)
    .filter(({ character }) => positions.has(character))
    .map(({ origin, position }) => [ruler(origin, position, "move"), ghost(origin)]);
  /** @type {import("../connection/wire.js").Fields} */
  const { character, others, target, targets } = corrected ?? command ?? {};
  const where = (/** @type {unknown[]} */ ...ids) =>
    ids.flat().flatMap((id) => positions.get(/** @type {string} */ (id)) ?? []);
  const aims = where(character, others).map((from) =>
    where(target, targets).map((to) => ruler(from, to, "aim")),
  );
  return [aims, moves];
}
