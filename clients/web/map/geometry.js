// Points on a map, in metres. x runs east and y runs south.

/** @import { Character, Piece, Point, State } from "../connection/wire.js" */

/** To the tenth of a metre, as the cards give it. @param {Point} from @param {Point} to */
export function metresBetween(from, to) {
  return Math.round(Math.hypot(to.x - from.x, to.y - from.y) * 10) / 10;
}

/** @param {number} metres */
export function inMetres(metres) {
  return `${metres.toLocaleString("en")} m`;
}

/** The nearest whole metre. @param {Point} point @returns {Point} */
export function snapped({ x, y }) {
  return { x: Math.round(x), y: Math.round(y) };
}

/** Two opposite corners of a rectangle around a point.
 * @param {{centre: Point, width: number, height: number}} around @returns {Point[]} */
export function corners({ centre: { x, y }, width, height }) {
  return [-0.5, 0.5].map((half) => ({ x: x + half * width, y: y + half * height }));
}

/** @param {Piece} piece @param {Point} point */
export function covers({ shape, centre, width, height }, { x, y }) {
  const [across, down] = [Math.abs(x - centre.x) / width, Math.abs(y - centre.y) / height];
  return (shape === "box" ? Math.max(across, down) : Math.hypot(across, down)) <= 0.5;
}

/**
 * Those who are on a scene's map.
 * @typedef {Character & {id: string, position: Point}} Placed
 * @param {State} state @param {string} scene @returns {Placed[]}
 */
export function placedIn({ characters }, scene) {
  return Object.entries(characters).flatMap(([id, { position, ...character }]) =>
    position && character.scene === scene && !character.retired
      ? { ...character, id, position }
      : [],
  );
}

/** The points that a view of the whole scene must hold. @param {State} state @param {string} scene */
export function extentOf(state, scene) {
  const scenery = state.scenes[scene]?.scenery ?? [];
  return [...placedIn(state, scene).map((each) => each.position), ...scenery.flatMap(corners)];
}

/** Whether any scene has something on its map. @param {State | null} state */
export function usesMap(state) {
  return Boolean(state && Object.keys(state.scenes).some((key) => extentOf(state, key).length));
}
