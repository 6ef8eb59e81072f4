// The map by keyboard. Arrow keys make the same drags as a pointer does.

/** @import { Point } from "../connection/wire.js" */
/** @import { Board, Drag } from "./board.js" */

export const KEYS_HELP =
  "N and P go to the next and previous token, and Enter picks it. Arrows move it, and Enter " +
  "confirms. Otherwise arrows pan. Plus and minus zoom, and 0 shows everything.";

/** @type {Record<string, Point>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const PAN_PX = 40;
const WITH_SHIFT = 5;

/** @param {Board} board */
export function followKeys(board) {
  const { surface, camera } = board;
  /** @type {{drag: Drag, point: Point} | null} */
  let moving = null;

  function letGo() {
    moving?.drag.cancel();
    moving = null;
  }

  /** @param {Element} focused @param {Point} way @param {number} steps */
  function step(focused, way, steps) {
    if (!moving && focused !== surface) {
      const hit = board.hitOn(focused);
      const drag = board.grab(hit);
      moving = drag ? { drag, point: hit.point } : null;
    }
    if (!moving)
      return board.look(() => camera.pan(-way.x * steps * PAN_PX, -way.y * steps * PAN_PX));
    const point = { x: moving.point.x + way.x * steps, y: moving.point.y + way.y * steps };
    moving.point = point;
    moving.drag.move(point);
    board.look(() => camera.follow(point));
  }

  /** @param {Element} focused */
  function confirm(focused) {
    if (moving) moving.drag.drop(moving.point);
    else board.tap(board.hitOn(focused));
    moving = null;
  }

  /** @param {Element} focused @param {1 | -1} by */
  function next(focused, by) {
    const all = [...surface.querySelectorAll("[role=button]")];
    const place = Math.max(all.indexOf(focused), Math.min(0, -by)) + by;
    const other = /** @type {SVGElement | undefined} */ (all.at(place % all.length));
    if (!other) return;
    other.focus({ preventScroll: true });
    board.look(() => camera.follow(board.hitOn(other).point));
  }

  /** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
  function workFor({ key, shiftKey, target }) {
    const [focused, way] = [/** @type {Element} */ (target), ARROWS[key]];
    if (way) return () => step(focused, way, shiftKey ? WITH_SHIFT : 1);
    if (key === "Escape" && moving) return letGo;
    if (key === "Escape" && focused !== surface) return () => surface.focus();
    return {
      enter: () => confirm(focused),
      " ": () => confirm(focused),
      n: () => next(focused, 1),
      p: () => next(focused, -1),
      "+": () => board.zoom(1),
      "=": () => board.zoom(1),
      "-": () => board.zoom(-1),
      0: () => board.frame(),
    }[key.toLowerCase()];
  }

  surface.onkeydown = (event) => {
    const work = !(event.ctrlKey || event.metaKey || event.altKey) && workFor(event);
    if (!work) return;
    event.preventDefault();
    event.stopPropagation();
    work();
  };
  surface.addEventListener("focusout", letGo);
}
