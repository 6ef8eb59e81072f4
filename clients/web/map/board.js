/** @import { Description, Piece, Point, Ring, State } from "../connection/wire.js" */
/** @import { Child, Children } from "../drawing/dom.js" */
/** @import { Placed } from "./geometry.js" */
import { button, uniqueId } from "../drawing/controls.js";
import { h, nodes, patch, svg } from "../drawing/dom.js";
import { isOut } from "../drawing/standing.js";
import { Camera, clamp } from "./camera.js";
import { covers, extentOf, inMetres, metresBetween, placedIn } from "./geometry.js";
import { followPointers } from "./gestures.js";
import { followKeys, KEYS_HELP } from "./keys.js";
import { grid, isLength, pieceShape, rings } from "./shapes.js";
import { RADIUS, roomForCaptions, token } from "./token.js";

/**
 * @typedef {{point: Point, token?: Placed, piece?: Piece}} Hit
 * @typedef {{move(to: Point): void, drop(at: Point): void, cancel(): void}} Drag
 *
 * @typedef {object} Picture
 * @prop {Description} game
 * @prop {State} state
 * @prop {string} scene
 * @prop {string} [chosen] the character who would act
 * @prop {Ring[]} [reach] around her
 * @prop {(string | number)[]} [picked] characters and pieces of scenery
 * @prop {boolean} [editable] whether scenery can be picked
 * @prop {Child} [marks] drawn under the tokens, except for the lengths of rulers
 * @prop {Point[]} [subject] what to keep in sight, if not the whole scene
 */

const TOKEN_METRES = 0.85; // its radius, until that is too small or too large on the screen
const TOKEN_PX = { least: 10, most: 24 };
const FINGER_PX = 22;
const ZOOM_STEP = 1.5;
const MOST_DRIFT = 1.2;

/** One scene's grid, scenery and tokens, which can be panned and zoomed. */
export class Board {
  camera = new Camera();
  /** @type {(hit: Hit) => void} */
  tap = () => {};
  /** What a drag from there would do, if not pan. @type {(hit: Hit) => Drag | null} */
  grab = () => null;

  #grid = svg("path", { class: "grid" });
  #scenery = svg("g");
  #marks = svg("g", { "aria-hidden": true });
  #tokens = svg("g");
  #lengths = svg("g", { "aria-hidden": true });
  #sketch = svg("g", { class: "sketch", "aria-hidden": true });
  #world = svg("g", {}, this.#scenery, this.#marks, this.#tokens, this.#lengths, this.#sketch);
  #readout = h("p.readout", { role: "status" });
  #legend = h("p.legend");
  /** @type {{scene: string, placed: Placed[], scenery: Piece[], subject: Point[]}} */
  #shown = { scene: "", placed: [], scenery: [], subject: [] };
  /** Once someone has moved the camera, it stays where she put it. */
  #steered = false;
  #drawnScale = 0;
  /** @type {number[]} */
  #room = [];

  /** @param {string} name @param {{inset?: boolean}} options `inset` is within something that scrolls */
  constructor(name, { inset = false } = {}) {
    const help = h("p.keys", { id: uniqueId() }, KEYS_HELP);
    const props = { role: "application", tabindex: 0, "aria-describedby": help.id };
    this.surface = svg(
      "svg",
      { class: "surface", "aria-label": name, ...props },
      this.#grid,
      this.#world,
    );
    const zoom = h(
      "div.zoom",
      {},
      h("button.plain", { onclick: () => this.zoom(1), "aria-label": "Zoom in" }, "+"),
      h("button.plain", { onclick: () => this.zoom(-1), "aria-label": "Zoom out" }, "−"),
      button("", () => this.frame(), { icon: "frame", name: "Show everything" }),
    );
    // A key of its own, since no other board can be patched into this one.
    const own = { "data-key": uniqueId(), "data-inset": inset };
    this.node = h("div.board", own, this.surface, this.#readout, this.#legend, help, zoom);
    followPointers(this, inset);
    followKeys(this);
    new ResizeObserver(() => this.#resize()).observe(this.node);
  }

  /** @param {Picture} picture */
  show({ game, state, scene, chosen, reach = [], picked = [], editable, marks, subject }) {
    const { scenery = [], acting, delayed = [] } = state.scenes[scene] ?? {};
    const placed = placedIn(state, scene);
    const origin = placed.find(({ id }) => id === chosen)?.position;
    const furthest = reach.at(-1)?.metres ?? Infinity;
    const piece = (/** @type {Piece} */ each) =>
      pieceShape(each, {
        role: editable ? "button" : "img",
        tabindex: editable ? -1 : null,
        "aria-pressed": editable ? picked.includes(each.id) : null,
        "data-key": each.id,
      });
    const figure = (/** @type {Placed} */ each) =>
      token(game, each, {
        acting: each.id === acting && !delayed.includes(each.id) && !isOut(game, each),
        chosen: each.id === chosen,
        picked: picked.includes(each.id),
        far: Boolean(origin && metresBetween(origin, each.position) > furthest),
      });
    patch(this.#scenery, scenery.map(piece));
    const drawn = nodes([marks]);
    const beneath = drawn.filter((each) => !isLength(each));
    patch(this.#marks, origin && rings(origin, reach, "reach"), beneath);
    patch(this.#tokens, placed.map(figure));
    patch(this.#lengths, drawn.filter(isLength));
    this.#room = roomForCaptions(placed);
    this.#hideCrowdedCaptions();

    const isNew = scene !== this.#shown.scene;
    this.#shown = { scene, placed, scenery, subject: subject ?? extentOf(state, scene) };
    const inSight = this.#shown.subject.every((point) => this.camera.sees(point));
    if (isNew || !(this.#steered || inSight)) this.frame();
  }

  /** What a drag would do, over everything else and in words. @param {Children} shapes */
  sketch(words = "", ...shapes) {
    patch(this.#sketch, shapes);
    patch(this.#readout, words);
  }

  /** Show the whole subject, and go on doing so as it moves. */
  frame() {
    this.#steered = false;
    this.camera.frame(this.#shown.subject);
    this.#fitToScale();
    this.#aim();
  }

  /** @param {number} steps */
  zoom(steps) {
    this.look(() => this.camera.zoom(ZOOM_STEP ** steps));
  }

  /** @param {() => void} steer something that moves the camera */
  look(steer) {
    this.#steered = true;
    steer();
    this.#aim();
  }

  /** @param {MouseEvent} event @returns {Point} */
  pixelOf({ clientX, clientY }) {
    const { left, top } = this.surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** The nearest token, and the smallest piece of scenery.
   * @param {Point} pixel @param {boolean} roughly whether a near miss counts @returns {Hit} */
  hitAt(pixel, roughly = false) {
    const point = this.camera.pointAt(pixel);
    const away = (/** @type {Placed} */ { position: { x, y } }) =>
      Math.hypot(x - point.x, y - point.y) * this.camera.scale;
    const within = Math.max(this.#tokenRadius * 1.25, roughly ? FINGER_PX : 0);
    const tokens = this.#shown.placed.filter((each) => away(each) <= within).reverse();
    const pieces = this.#shown.scenery.filter((each) => covers(each, point));
    const [token] = tokens.sort((a, b) => away(a) - away(b));
    const [piece] = pieces.sort((a, b) => a.width * a.height - b.width * b.height);
    return { point, token, piece };
  }

  /** What has the focus: a token, a piece, or else the middle of the view.
   * @param {Element} element @returns {Hit} */
  hitOn(element) {
    const among = (/** @type {Element} */ layer) => [...layer.children].indexOf(element);
    const token = this.#shown.placed[among(this.#tokens)];
    const piece = this.#shown.scenery[among(this.#scenery)];
    const point = token?.position ?? piece?.centre ?? this.camera.pointAt(this.camera.middle);
    return { point, token, piece };
  }

  get #tokenRadius() {
    return clamp(TOKEN_METRES * this.camera.scale, TOKEN_PX.least, TOKEN_PX.most);
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.node;
    if (!width) return;
    Object.assign(this.camera, { width, height });
    if (this.#steered) this.#aim();
    else this.frame();
  }

  #aim() {
    const { corner, scale } = this.camera;
    const { square, path } = grid(this.camera);
    this.#grid.setAttribute("d", path);
    this.#world.setAttribute("transform", `scale(${scale}) translate(${-corner.x} ${-corner.y})`);
    patch(this.#legend, `A square is ${inMetres(square)}`);
    const drift = Math.max(scale / this.#drawnScale, this.#drawnScale / scale);
    if (drift > MOST_DRIFT) this.#fitToScale();
  }

  /** Size the tokens, lines and text. That restyles every one, so a zoom does it only now and then. */
  #fitToScale() {
    const { scale } = this.camera;
    this.#drawnScale = scale;
    this.#world.style.setProperty("--pixel", String(1 / scale));
    this.#world.style.setProperty("--token", String(this.#tokenRadius / RADIUS / scale));
    this.#hideCrowdedCaptions();
  }

  #hideCrowdedCaptions() {
    for (const [place, node] of [...this.#tokens.children].entries()) {
      node.toggleAttribute("data-crowded", this.#drawnScale < (this.#room[place] ?? 0));
    }
  }
}
