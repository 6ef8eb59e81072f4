/** @import { Point } from "../connection/wire.js" */

// In pixels to the metre.
const FARTHEST = 0.015;
const NEAREST = 120;
const NEAREST_FRAMING = 22;

const MARGIN_PX = 48;
/** The bottom edge has buttons too, and captions hang below their tokens. */
const LIFT_PX = 20;

/** Which part of a map is in sight. A pixel is counted from the top left of the view. */
export class Camera {
  /** The point at the top left, which stays put when the view changes size. */
  corner = { x: 0, y: 0 };
  scale = NEAREST_FRAMING;
  width = 0;
  height = 0;

  get middle() {
    return { x: this.width / 2, y: this.height / 2 };
  }

  /** @param {Point} pixel @returns {Point} */
  pointAt({ x, y }) {
    return { x: this.corner.x + x / this.scale, y: this.corner.y + y / this.scale };
  }

  /** @param {Point} point @returns {Point} */
  pixelOf({ x, y }) {
    return { x: (x - this.corner.x) * this.scale, y: (y - this.corner.y) * this.scale };
  }

  /** Slide the map by so many pixels. @param {number} right @param {number} down */
  pan(right, down) {
    this.corner = this.pointAt({ x: -right, y: -down });
  }

  /** @param {number} factor @param {Point} pixel which stays over the same point */
  zoom(factor, pixel = this.middle) {
    const point = this.pointAt(pixel);
    this.scale = clamp(this.scale * factor, FARTHEST, NEAREST);
    this.#put(point, pixel);
  }

  /** Show all of these points. @param {Point[]} points */
  frame(points) {
    const [x, width] = span(points.map(({ x }) => x));
    const [y, height] = span(points.map(({ y }) => y));
    const fits = (/** @type {number} */ pixels, /** @type {number} */ metres) =>
      Math.max(pixels - 2 * MARGIN_PX, 1) / metres;
    const scale = Math.min(fits(this.width, width), fits(this.height, height));
    this.scale = clamp(scale, FARTHEST, NEAREST_FRAMING);
    this.#put({ x, y }, { x: this.middle.x, y: this.middle.y - LIFT_PX });
  }

  /** @param {Point} point */
  sees(point) {
    const { x, y } = this.pixelOf(point);
    return x > 0 && x < this.width && y > 0 && y < this.height;
  }

  /** Slide as little as will keep a point clear of the edges. @param {Point} point */
  follow(point) {
    const { x, y } = this.pixelOf(point);
    this.#put(point, {
      x: clamp(x, MARGIN_PX, this.width - MARGIN_PX),
      y: clamp(y, MARGIN_PX, this.height - MARGIN_PX),
    });
  }

  /** @param {Point} point @param {Point} pixel */
  #put(point, pixel) {
    this.corner = { x: point.x - pixel.x / this.scale, y: point.y - pixel.y / this.scale };
  }
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** @param {number[]} values @returns {[middle: number, length: number]} */
function span(values) {
  if (!values.length) return [0, 0];
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return [(least + most) / 2, most - least];
}
