/** @import { Table } from "../connection/table.js" */
/** @import { Forecast } from "../connection/wire.js" */
import { h } from "../drawing/dom.js";
import { Board } from "./board.js";
import { ghost, ruler } from "./shapes.js";

/** Who would stand where after an undo: a map of each scene in which anyone would move.
 * @param {Table} table @param {Forecast["characters"]} changes */
export function forecastMaps({ game, state: today }, changes) {
  if (!game || !today) return [];
  const characters = { ...today.characters };
  const moves = Object.entries(changes).flatMap(([id, { before, after }]) => {
    if (after) characters[id] = after;
    else delete characters[id];
    const [from, to] = [before, after].map(
      (each) => each?.position && { ...each.position, scene: each.scene },
    );
    return JSON.stringify(from ?? null) === JSON.stringify(to ?? null) ? [] : { id, from, to };
  });
  const scenes = new Set(
    moves.flatMap(({ from, to }) => [from?.scene ?? [], to?.scene ?? []].flat()),
  );

  return [...scenes].map((scene) => {
    const marks = moves.map(({ from, to }) => {
      if (from?.scene !== scene) return null;
      return [to?.scene === scene && ruler(from, to, "move"), ghost(from)];
    });
    const ends = moves.flatMap(({ from, to }) => [from ?? [], to ?? []].flat());
    const board = new Board("Who would stand where", { inset: true });
    board.show({
      game,
      state: { ...today, characters },
      scene,
      picked: moves.map(({ id }) => id),
      marks,
      subject: ends.filter((each) => each.scene === scene),
    });
    const where = scenes.size > 1 ? ` in ${today.scenes[scene]?.name ?? "the other scene"}` : "";
    const caption = `Who would stand where${where}. An outline is where someone stands now.`;
    const adrift = Object.values(changes).flatMap(({ after, position_uncertain }) =>
      position_uncertain && after?.scene === scene && after.position ? after.name : [],
    );
    const doubt = adrift.length > 0 && ` New dice could move ${adrift.join(", ")}.`;
    return h("figure.inset", {}, board.node, h("figcaption.note", {}, caption, doubt));
  });
}
