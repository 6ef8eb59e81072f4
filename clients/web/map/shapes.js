// What lies on the map, drawn in metres. Text and tokens keep their size on the screen.

/** @import { Piece, Point, Ring } from "../connection/wire.js" */
/** @import { Child } from "../drawing/dom.js" */
/** @import { Camera } from "./camera.js" */
import { svg } from "../drawing/dom.js";
import { inMetres, metresBetween } from "./geometry.js";

const SQUARES = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000];
const SMALLEST_SQUARE_PX = 18;
const LONGEST_LABEL = 18;

/** The style that puts a group at a point. @param {Point} point */
export function at({ x, y }) {
  return { translate: `${x}px ${y}px` };
}

/** @param {string} text */
export function shortened(text) {
  const letters = [...text];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : text;
}

/** The lines of the grid in pixels, and the side of a square in metres. @param {Camera} camera */
export function grid({ corner, scale, width, height }) {
  const square = SQUARES.find((each) => each * scale >= SMALLEST_SQUARE_PX) ?? 0;
  const side = square * scale;
  /** @param {number} from @param {number} length */
  function lines(from, length) {
    const first = (Math.ceil(from / square) * square - from) * scale;
    const count = Math.ceil(length / side);
    return Array.from({ length: count }, (_, n) => Math.round(first + n * side) + 0.5);
  }
  const down = lines(corner.x, width).map((x) => `M${x} 0V${height}`);
  const across = lines(corner.y, height).map((y) => `M0 ${y}H${width}`);
  return { square, path: [...down, ...across].join("") };
}

/** @param {Omit<Piece, "id">} piece @param {import("../drawing/dom.js").Props} props */
export function pieceShape(piece, props = {}) {
  const { shape, centre, width, height, label } = piece;
  return svg(
    "g",
    { class: "piece", style: at(centre), ...props },
    shape === "box"
      ? svg("rect", { x: -width / 2, y: -height / 2, width, height })
      : svg("circle", { r: width / 2 }),
    label && svg("g", { style: at({ x: 0, y: -height / 2 }) }, steadyText(shortened(label), -5)),
    svg("title", {}, pieceInWords(piece)),
  );
}

/** Such as "Crates, 4 m by 2 m". @param {Omit<Piece, "id">} piece */
export function pieceInWords({ shape, width, height, label }) {
  const size = shape === "box" ? `by ${inMetres(height)}` : "across";
  return `${label || (shape === "box" ? "Box" : "Circle")}, ${inMetres(width)} ${size}`;
}

/** A line with its length. @param {Point} from @param {Point} to @param {"move" | "aim"} kind */
export function ruler(from, to, kind) {
  const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
  const metres = metresBetween(from, to);
  const length = steadyText(inMetres(metres), -7);
  return [
    svg("line", { class: `ruler ${kind}`, x1: from.x, y1: from.y, x2: to.x, y2: to.y }),
    metres > 0 && svg("g", { class: `length ${kind}`, style: at(middle) }, length),
  ];
}

/** Whether it is the figure on a ruler, which no token may cover. @param {Node} mark */
export function isLength(mark) {
  return mark instanceof Element && mark.matches(".length");
}

/** @param {Point} centre @param {Ring[]} circles @param {"reach" | "area"} kind */
export function rings(centre, circles, kind) {
  const ring = (/** @type {Ring} */ { label, metres }) => [
    svg("circle", { r: metres }),
    kind === "reach" && svg("g", { style: at({ x: 0, y: -metres }) }, steadyText(label, -4)),
  ];
  return svg("g", { class: `rings ${kind}`, style: at(centre) }, circles.map(ring));
}

/** The outline of a token, where one would be or once was. @param {Point} point */
export function ghost(point, words = "") {
  const figure = svg("g", { class: "figure" }, svg("circle", { r: 15 }), svg("text", {}, words));
  return svg("g", { class: "ghost", style: at(point) }, figure);
}

/** Text of one size at any zoom. @param {Child} words @param {number} y in pixels */
export function steadyText(words, y) {
  return svg("text", { class: "steady", y }, words);
}
