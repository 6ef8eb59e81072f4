// What can be done by dragging. Each shows a sketch, and changes nothing until it is dropped.

/** @import { Piece, Point } from "../connection/wire.js" */
/** @import { Children } from "../drawing/dom.js" */
/** @import { Board, Drag } from "./board.js" */
import { inMetres, metresBetween, snapped } from "./geometry.js";
import { ghost, pieceInWords, pieceShape, ruler } from "./shapes.js";

/** @typedef {{name: string, ids: string[], from?: Point | null}} Group one character, or several */

/**
 * @param {Board} board @param {Group} group @param {(to: Point) => Promise<unknown>} send
 * @param {Point} [held] where the token was taken hold of
 */
export function placing(board, { name, ids, from }, send, held) {
  const place = (/** @type {Point} */ point) =>
    snapped(from && held ? carried(from, held, point) : point);
  return sketched(board, place, send, (to) => [
    from ? `${name} moves ${inMetres(metresBetween(from, to))}` : name,
    from && ruler(from, to, "move"),
    ghost(to, ids.length > 1 ? `×${ids.length}` : ""),
  ]);
}

/** By whole metres, so that its edges stay on the grid.
 * @param {Board} board @param {Piece} piece @param {(to: Point) => Promise<unknown>} send
 * @param {Point} held */
export function shifting(board, piece, send, held) {
  const place = (/** @type {Point} */ point) =>
    carried(piece.centre, { x: 0, y: 0 }, snapped({ x: point.x - held.x, y: point.y - held.y }));
  return sketched(board, place, send, (centre) => [
    `Moves ${inMetres(metresBetween(piece.centre, centre))}`,
    pieceShape({ ...piece, centre }),
  ]);
}

/**
 * A box from corner to corner, or a circle from its middle.
 * @param {Board} board @param {Piece["shape"]} shape
 * @param {(piece: Omit<Piece, "id">) => Promise<unknown>} send @param {Point} held
 */
export function drawing(board, shape, send, held) {
  const start = snapped(held);
  function outline(/** @type {Point} */ point) {
    const end = snapped(point);
    if (shape === "circle") {
      const width = Math.max(1, Math.round(2 * metresBetween(start, point)));
      return { shape, centre: start, width, height: width, label: "" };
    }
    const [across, down] = [end.x - start.x || 1, end.y - start.y || 1];
    const centre = { x: start.x + across / 2, y: start.y + down / 2 };
    return { shape, centre, width: Math.abs(across), height: Math.abs(down), label: "" };
  }
  return sketched(board, outline, send, (piece) => [pieceInWords(piece), pieceShape(piece)]);
}

/**
 * The sketch stays until the server has answered.
 * @template T
 * @param {Board} board @param {(point: Point) => T} meant
 * @param {(value: T) => Promise<unknown>} send @param {(value: T) => [string, ...Children]} sketch
 * @returns {Drag}
 */
function sketched(board, meant, send, sketch) {
  const move = (/** @type {Point} */ point) => board.sketch(...sketch(meant(point)));
  const cancel = () => board.sketch();
  function drop(/** @type {Point} */ point) {
    move(point);
    send(meant(point)).finally(cancel);
  }
  return { move, drop, cancel };
}

/** @param {Point} point @param {Point} from @param {Point} to */
function carried(point, from, to) {
  return { x: point.x + to.x - from.x, y: point.y + to.y - from.y };
}
