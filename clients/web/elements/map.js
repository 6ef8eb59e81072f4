/** @import { Table } from "../connection/table.js" */
/** @import { Action, Command, Piece, Point, State } from "../connection/wire.js" */
/** @import { IconName } from "../drawing/icons.js" */
/** @import { Drag, Hit } from "../map/board.js" */
/** @import { Group } from "../map/drags.js" */
/** @import { Placed } from "../map/geometry.js" */
import { offering, settingOf } from "../dialogs/command.js";
import { openScenery } from "../dialogs/scenery.js";
import { attempt, button } from "../drawing/controls.js";
import { h, patch, source } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { isOut } from "../drawing/standing.js";
import { targeted } from "../map/aiming.js";
import { Board } from "../map/board.js";
import { drawing, placing, shifting } from "../map/drags.js";
import { extentOf, metresBetween, placedIn, snapped } from "../map/geometry.js";
import { dragOnto } from "../map/gestures.js";
import { playedOut } from "../map/replayed.js";
import { pieceInWords, ruler } from "../map/shapes.js";
import { aboutCharacter, actionsAgainst, squadAround, tray, unplaced } from "../map/tray.js";
import { TableElement } from "./element.js";

/** Of scenery that is put down with a tap, and not dragged out. */
const USUAL_METRES = 4;
const LINES_OF_A_REPLAY = 3;

/**
 * The map of its `character`'s scene. It fires `holotable-select` with the id of someone to act as.
 * The slot `end` is at the end of its top bar.
 */
export class MapElement extends TableElement {
  #board = new Board("Map");
  #bar = h("div.bar");
  #slot = h("slot", { name: "end" });
  #tray = h("div.tray");
  #notices = h("div.notices");
  #scene = "";
  /** The scene that it last went to by itself. */
  #followed = "";
  /** A character's id, or a piece's. @type {string | number | null} */
  #picked = null;
  /** What the next tap or drag puts on the map. @type {Group | Piece["shape"] | null} */
  #tool = null;
  /** @type {Action | null} */
  #considered = null;
  /** @type {Table["replay"]} */
  #replay = null;

  constructor() {
    super("map");
    this.body.append(this.#bar, this.#board.node, this.#notices, this.#tray);
    this.#board.tap = (hit) => this.#tap(hit);
    this.#board.grab = (hit) => this.#grab(hit);
    this.addEventListener("holotable-consider", (event) => {
      this.consider(/** @type {CustomEvent} */ (event).detail);
    });
    this.body.addEventListener("keydown", ({ key }) => key === "Escape" && this.#pick(null));
  }

  /** Show the reach of one of the character's actions, or with null of none. @param {Action | null} action */
  consider(action) {
    this.#considered = action;
    this.redraw();
  }

  /** @param {Table} table */
  draw(table) {
    const { game, shown: state } = table;
    if (!game || !state) return;
    this.#followScene(table, state);
    if (table.replay !== this.#replay) this.#picked = null;
    this.#replay = table.replay;
    if (!table.canAct) this.#tool = null;
    const scene = this.#scene;
    const placed = placedIn(state, scene);
    const token = placed.find(({ id }) => id === this.#picked);
    const piece = state.scenes[scene]?.scenery.find(({ id }) => id === this.#picked);
    const actor = placed.find(({ id }) => id === this.character && id !== token?.id);
    if (token && actor) targeted.set(table, token.id);
    else targeted.delete(table);

    const replayed = table.replay?.cards.at(-1);
    const aim = token && actor && ruler(actor.position, token.position, "aim");
    this.#board.show({
      game,
      state,
      scene,
      chosen: this.character,
      reach: this.#considered?.command.character === this.character ? this.#considered.reach : [],
      picked: this.#picked ? [this.#picked] : [],
      editable: table.isGm && table.canAct,
      marks: [aim, replayed && playedOut(replayed, placed)],
    });
    this.#board.node.toggleAttribute("data-armed", Boolean(this.#tool));
    patch(this.#bar, this.#heading(state), this.#tools(table), this.#slot);
    patch(
      this.#tray,
      this.#toolTray() ??
        (token && this.#tokenTray(table, state, token, actor)) ??
        (piece && table.canAct ? this.#pieceTray(table, piece) : this.#idleTray(table, state)),
    );
  }

  /** It goes where the character goes, and in a replay where the entry happened.
   * @param {Table} table @param {State} state */
  #followScene(table, state) {
    const inUse = (/** @type {string} */ key) => extentOf(state, key).length > 0;
    const played = table.replay?.cards.at(-1)?.scene;
    const scenes = Object.keys(state.scenes);
    const own = state.characters[this.character]?.scene ?? scenes.find(inUse) ?? scenes[0] ?? "";
    const wanted = played && inUse(played) ? played : own;
    if (wanted !== this.#followed || !state.scenes[this.#scene]) this.#turnTo(wanted);
    this.#followed = wanted;
  }

  /** @param {string} scene */
  #turnTo(scene) {
    this.#scene = scene;
    this.#pick(null);
  }

  /** @param {string | number | null} picked @param {Group | Piece["shape"] | null} tool */
  #pick(picked, tool = null) {
    [this.#picked, this.#tool, this.#considered] = [picked, tool, null];
    this.redraw();
  }

  /** The focus goes to the map, so that Enter can do what a tap would.
   * @param {Group | Piece["shape"]} tool */
  #arm(tool) {
    this.#pick(null, tool);
    this.#board.surface.focus({ preventScroll: true });
  }

  /** @param {Hit} hit */
  #tap({ point, token, piece }) {
    const tool = this.#tool;
    if (typeof tool === "string") {
      const size = { width: USUAL_METRES, height: USUAL_METRES };
      this.#drawScenery({ shape: tool, centre: snapped(point), ...size, label: "" });
    } else if (tool) {
      this.#placing(tool).drop(point);
    } else {
      const id = token?.id ?? (this.table?.isGm ? piece?.id : null) ?? null;
      this.#pick(id === this.#picked ? null : id);
    }
  }

  /** @param {Hit} hit @returns {Drag | null} */
  #grab({ point, token, piece }) {
    const [table, board, tool] = [this.table, this.#board, this.#tool];
    if (!table?.canAct) return null;
    if (typeof tool === "string") return drawing(board, tool, (p) => this.#drawScenery(p), point);
    if (tool) return null;
    if (token) return table.controls(token.id) ? this.#placing(alone(token), point) : null;
    // Only once it is picked, or the floor of a room could not be panned.
    if (piece?.id !== this.#picked) return null;
    const shift = async (/** @type {Point} */ to) =>
      metresBetween(piece.centre, to) &&
      this.#send({ type: "change_scenery", scene: this.#scene, piece: piece.id, ...to });
    return shifting(board, piece, shift, point);
  }

  /** @param {Group} group @param {Point} [held] */
  #placing(group, held) {
    const [character, ...others] = group.ids;
    const command = others.length ? { type: "place_squad", others } : { type: "place" };
    const send = async (/** @type {Point} */ to) => {
      this.#pick(this.#picked);
      if (group.from && !metresBetween(group.from, to)) return;
      await this.#send({ ...command, character, ...to });
    };
    return placing(this.#board, group, send, held);
  }

  /** @param {Omit<Piece, "id">} piece */
  async #drawScenery(piece) {
    this.#pick(null);
    if (this.table) await openScenery(this, this.table, this.#scene, piece);
  }

  /** Not through `attempt` alone, which would drop a move made before the last is answered.
   * @param {Command} command */
  #send(command) {
    const control = this.#notices.appendChild(h("span"));
    return attempt(control, () => this.table?.send(command)).finally(() => control.remove());
  }

  /** @param {State} state */
  #heading({ scenes }) {
    const { name, combat } = scenes[this.#scene] ?? {};
    const onchange = (/** @type {Event} */ event) =>
      this.#turnTo(/** @type {HTMLSelectElement} */ (source(event)).value);
    const options = Object.entries(scenes).map(([value, each]) =>
      h("option", { value, selected: value === this.#scene }, each.name),
    );
    return h(
      "div.where",
      {},
      options.length > 1
        ? h(
            "select",
            { "aria-label": "Scene on the map", "data-key": this.#followed, onchange },
            options,
          )
        : h("h2.eyebrow", {}, name),
      combat && h("span.tag.warm", {}, `Round ${combat.round}`),
    );
  }

  /** @param {Table} table */
  #tools(table) {
    const shape = (/** @type {Piece["shape"]} */ kind, /** @type {string} */ text) => {
      const armed = this.#tool === kind;
      const onclick = () => (armed ? this.#pick(null) : this.#arm(kind));
      return h("button.quiet", { onclick, "aria-pressed": armed }, icon(kind), h("span", {}, text));
    };
    return table.isGm && table.canAct && [shape("box", "Box"), shape("circle", "Circle")];
  }

  #closer() {
    return button("", () => this.#pick(null), { look: "quiet", icon: "close", name: "Let go" });
  }

  #toolTray() {
    const tool = this.#tool;
    if (!tool) return null;
    const advice = { box: "Drag from corner to corner.", circle: "Drag out from the middle." };
    const words =
      typeof tool === "string" ? advice[tool] : [h("b", {}, tool.name), " Tap where to stand."];
    return tray(
      words,
      button("Cancel", () => this.#pick(null)),
    );
  }

  /** @param {Table} table @param {State} state @param {Placed} token @param {Placed} [actor] */
  #tokenTray(table, state, token, actor) {
    const [{ id }, { game }] = [token, settingOf(table)];
    const acts = table.canAct && actor?.sheet && table.controls(actor.id);
    const actions = (acts && this.menuOf(table, actor.id)?.actions) || [];
    const standing = placedIn(state, this.#scene).filter((e) => !isOut(game, e));
    const squad = table.isGm && squadAround(state, standing, token);
    const takeOff = () => this.#send({ type: "unplace", character: id });
    const mine = table.canAct && table.controls(id);
    const handling = mine && [
      handle("Move", "move", () => this.#arm(alone(token))),
      squad && handle("Move squad", "party", () => this.#arm(squad)),
      table.isGm && handle("Take off", "remove", takeOff),
    ];
    const become = () => this.fire("holotable-select", id);
    const offers = [
      mine && id !== this.character && button("Act as", become, { name: `Act as ${token.name}` }),
      actor && actionsAgainst(actions, actor, token, (each) => offering(this, table, each)),
    ];
    return tray(aboutCharacter(token, actor), offers, [handling, this.#closer()]);
  }

  /** @param {Table} table @param {Piece} piece */
  #pieceTray(table, piece) {
    const scene = this.#scene;
    const change = () => void openScenery(this, table, scene, piece);
    const erase = () => this.#send({ type: "erase_scenery", scene, piece: piece.id });
    return tray(
      [h("b", {}, pieceInWords(piece)), h("span.note", {}, " Drag it to move it.")],
      [button("Change", change, { icon: "edit" }), button("Erase", erase)],
      this.#closer(),
    );
  }

  /** @param {Table} table @param {State} state */
  #idleTray(table, state) {
    if (table.replay) {
      const lines = table.replay.cards.at(-1)?.lines ?? [];
      return tray(h("p.told", {}, lines.slice(0, LINES_OF_A_REPLAY).map(withStop).join(" ")));
    }
    const chip = (/** @type {Group} */ group) =>
      h(
        "button.waiting.plain",
        {
          "data-key": group.ids.join(),
          onclick: () => this.#arm(group),
          onpointerdown: dragOnto(this.#board, () => this.#placing(group)),
        },
        group.name,
        group.ids.length > 1 && h("span.note", {}, ` ×${group.ids.length}`),
      );
    const waiting = table.canAct ? unplaced(table, state, this.#scene) : [];
    if (waiting.length) return tray(h("span.note", {}, "Drag onto the map:"), waiting.map(chip));
    const whose = table.isGm ? "a token" : "your token";
    const advice = table.canAct
      ? `Drag ${whose} to move it. Tap another to target it.`
      : "Tap a token to see how it stands.";
    return tray(h("span.note", {}, advice));
  }
}

/** @param {string} name @param {IconName} picture @param {() => unknown} work */
function handle(name, picture, work) {
  return button(name, work, { look: "quiet", icon: picture, name });
}

/** @param {string} line */
function withStop(line) {
  return /[.!?…]["'”’]?$/.test(line) ? line : `${line}.`;
}

/** @param {Placed} character @returns {Group} */
function alone({ id, name, position }) {
  return { name, ids: [id], from: position };
}
