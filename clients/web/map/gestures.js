// A mouse, a pen and fingers on the map: taps, drags, panning and zooming.

/** @import { Point } from "../connection/wire.js" */
/** @import { Board, Drag } from "./board.js" */

/** A press that strays no further is a tap. */
const SLOP_PX = 6;
const WHEEL_PX_TO_DOUBLE = 300;
const PINCH_PX_TO_DOUBLE = 70;
const LINE_PX = 30;

/** @param {Board} board @param {boolean} scrolls whether a plain wheel is for what is around it */
export function followPointers(board, scrolls) {
  const { surface, camera } = board;
  /** Where each pointer that is down was last seen. @type {Map<number, Point>} */
  const down = new Map();
  /** @type {Drag | null | undefined} */
  let drag;
  let strayed = false;
  let byFinger = false;

  function letGo() {
    drag?.cancel();
    drag = null;
  }

  surface.onpointerdown = (event) => {
    if (event.button > 1) return;
    surface.setPointerCapture(event.pointerId);
    const pixel = board.pixelOf(event);
    down.set(event.pointerId, pixel);
    strayed = down.size > 1;
    byFinger = event.pointerType === "touch";
    letGo();
    if (!strayed && !event.button) drag = board.grab(board.hitAt(pixel, byFinger));
  };

  surface.onpointermove = (event) => {
    const [was, now] = [down.get(event.pointerId), board.pixelOf(event)];
    if (!was || (!strayed && apart(was, now) <= SLOP_PX)) return;
    strayed = true;
    down.set(event.pointerId, now);
    if (drag) return drag.move(camera.pointAt(now));
    const other = [...down.values()].find((each) => each !== now);
    board.look(() => {
      if (!other) return camera.pan(now.x - was.x, now.y - was.y);
      camera.pan((now.x - was.x) / 2, (now.y - was.y) / 2);
      const between = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
      camera.zoom(apart(now, other) / Math.max(apart(was, other), 1), between);
    });
  };

  surface.onpointerup = surface.onpointercancel = (event) => {
    down.delete(event.pointerId);
    const pixel = board.pixelOf(event);
    const point = camera.pointAt(pixel);
    if (event.type === "pointercancel" || !strayed || !camera.sees(point)) return letGo();
    drag?.drop(point);
    drag = null;
  };

  surface.onclick = (event) => {
    if (!strayed) board.tap(board.hitAt(board.pixelOf(event), byFinger));
    strayed = false;
  };

  surface.addEventListener("keydown", (event) => event.key === "Escape" && letGo());

  /** A trackpad's pinch comes as a wheel with Control. @param {WheelEvent} event */
  function onwheel(event) {
    if (scrolls && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? LINE_PX : 1);
    const doublings = pixels / (event.ctrlKey ? PINCH_PX_TO_DOUBLE : WHEEL_PX_TO_DOUBLE);
    board.look(() => camera.zoom(2 ** -doublings, board.pixelOf(event)));
  }
  surface.addEventListener("wheel", onwheel, { passive: false });
}

/**
 * The handler that lets a button outside the map be dragged onto it.
 * @param {Board} board @param {() => Drag} grab
 */
export function dragOnto(board, grab) {
  return (/** @type {PointerEvent} */ { currentTarget, pointerId }) => {
    const from = /** @type {HTMLElement} */ (currentTarget);
    const drag = grab();
    let entered = false;
    from.setPointerCapture(pointerId);
    from.onpointermove =
      from.onpointerup =
      from.onpointercancel =
        (event) => {
          const point = board.camera.pointAt(board.pixelOf(event));
          const over = event.type !== "pointercancel" && board.camera.sees(point);
          entered ||= over;
          if (!over) drag.cancel();
          else if (event.type === "pointermove") drag.move(point);
          else drag.drop(point);
          if (event.type === "pointermove") return;
          from.onpointermove = from.onpointerup = from.onpointercancel = null;
          // A mouse's click goes to whatever has captured it, however far it went.
          if (entered && event.pointerType === "mouse") {
            from.addEventListener("click", (click) => click.stopImmediatePropagation(), {
              capture: true,
              once: true,
            });
          }
        };
  };
}

/** @param {Point} one @param {Point} other */
function apart(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y);
}
