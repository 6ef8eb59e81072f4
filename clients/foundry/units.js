// Between a scene's pixels and the table's metres, which are counted from the picture's top left.

/** @typedef {{x: number, y: number}} Point */

/** A scene's units are whatever its GM typed. @type {[RegExp, number][]} */
const METRES_IN = [
  [/^(m|м|m[eè]t(er|re|ro)s?|metri)$/, 1],
  [/^(ft|feet|foot|'|′)$/, 0.3048],
  [/^(yds?|yards?)$/, 0.9144],
  [/^(km|kilomet(er|re)s?)$/, 1000],
  [/^(mi|miles?)$/, 1609.344],
];

/** Null if the scene's units are not a length that we know. @param {Scene} scene */
export function rulerOf(scene) {
  const units = scene.grid.units.trim().toLowerCase().replace(/\.$/, "");
  const metres = METRES_IN.find(([names]) => names.test(units))?.[1];
  return metres ? new Ruler(scene, (metres * scene.grid.distance) / scene.grid.size) : null;
}

export class Ruler {
  #dimensions;
  #pixel;

  /** @param {Scene} scene @param {number} pixel its length, in metres */
  constructor({ dimensions }, pixel) {
    this.#dimensions = dimensions;
    this.#pixel = pixel;
  }

  /**
   * The middle of a token, to the centimetre. A token's own x and y lag behind while it is animated,
   * and for good in a tab that is out of sight, so this reads what is stored.
   * @param {TokenDocument} token @param {Partial<Point>} corner in place of the token's own
   * @returns {Point}
   */
  positionOf(token, corner = {}) {
    const { x, y, width, height } = token._source;
    const middle = token.getCenterPoint({ x, y, width, height, ...corner });
    const metres = (/** @type {number} */ pixels) => Math.round(pixels * this.#pixel * 100) / 100;
    const { sceneX, sceneY } = this.#dimensions;
    return { x: metres(middle.x - sceneX), y: metres(middle.y - sceneY) };
  }

  /**
   * The top left corner of a token that stands at a position, or as near as the canvas allows.
   * @param {TokenDocument} token @param {Point} position @returns {Point}
   */
  cornerAt(token, position) {
    const { sceneX, sceneY, width, height } = this.#dimensions;
    const size = token.getSize({ width: token._source.width, height: token._source.height });
    /** @param {number} middle @param {number} own @param {number} canvas */
    const corner = (middle, own, canvas) =>
      Math.round(Math.max(0, Math.min(middle - own / 2, canvas - own)));
    return {
      x: corner(sceneX + position.x / this.#pixel, size.width, width),
      y: corner(sceneY + position.y / this.#pixel, size.height, height),
    };
  }

  /** Whether two positions differ by no more than whole pixels make them. @param {Point} a @param {Point} b */
  agrees(a, b) {
    return Math.hypot(a.x - b.x, a.y - b.y) <= this.#pixel + 0.01;
  }
}
