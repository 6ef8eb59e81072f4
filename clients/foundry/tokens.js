// Keeping tokens where their characters stand. Each pass compares both with where they last agreed,
// and the one that has moved since leads the other. So a move is made once, and never comes back.

/** @import { Character } from "../web/connection/wire.js" */
/** @import { Table } from "../web/holotable.js" */
/** @import { Standing } from "./foundry.js" */
/** @import { Point, Ruler } from "./units.js" */
import { linkedActors } from "./links.js";
import { attempt, tell } from "./notices.js";
import { runsTheGame } from "./scribe.js";
import { setStandings, standings } from "./settings.js";
import { followed } from "./tracker.js";
import { rulerOf } from "./units.js";

/** @typedef {{token: TokenDocument.Implementation, ruler: Ruler}} Piece */

/** @type {Set<string>} */
const said = new Set();

/** @param {Table} table */
export async function followTokens(table) {
  if (!runsTheGame(table)) return;
  const actors = new Map(linkedActors(table).map(({ actor, character }) => [character, actor]));
  const before = standings(table.address.table);
  const after = { ...before };
  for (const id of new Set([...Object.keys(before), ...actors.keys()])) {
    await attempt(async () => {
      const character = table.state?.characters[id];
      if (character?.retired !== false) return void delete after[id];
      const piece = pieceOf(table, character, actors.get(id));
      if (piece) {
        const standing = await settle(table, id, character, piece, before[id]);
        if (standing) after[id] = standing;
      } else if (before[id]) {
        if (character.position) await table.send({ type: "unplace", character: id });
        delete after[id];
      }
    });
  }
  if (JSON.stringify(after) !== JSON.stringify(before))
    await setStandings(table.address.table, after);
}

/**
 * The token that stands for a character. It is on her tracker's scene, or else on the active one.
 * @param {Table} table @param {Character} character @param {Actor.Implementation | undefined} actor
 * @returns {Piece | null}
 */
function pieceOf(table, character, actor) {
  if (!actor || !game.settings.get("holotable", "positions")) return null;
  const tracker = game.combats.find((each) => followed(table, each)?.scene === character.scene);
  const scene = tracker?.scene ?? game.scenes.active;
  // Whoever sees a character at the table sees her position, which would give a hidden token away.
  const token = scene?.tokens.find(
    (each) => each.actor?.uuid === actor.uuid && (character.hidden || !each.hidden),
  );
  if (!scene || !token) return null;
  const ruler = rulerOf(scene);
  if (ruler) return { token, ruler };
  tellOnce(
    `${scene.name} is measured in “${scene.grid.units}”, so its tokens give no distances. ` +
      "Set its grid's units to m, ft, yd, km or mi.",
  );
  return null;
}

/**
 * Bring a token and its character together. If both have moved, the token leads.
 * @param {Table} table @param {string} id @param {Character} character @param {Piece} piece
 * @param {Standing | undefined} last
 * @returns {Promise<Standing | undefined>}
 */
async function settle(table, id, character, { token, ruler }, last) {
  // A path with waypoints is stored one leg at a time.
  if (token.movement.state === "pending") return last;
  const { position, scene } = character;
  const now = { token: token.uuid, scene, at: ruler.positionOf(token), position };
  if (position && ruler.agrees(position, now.at)) return now;

  if (last?.token !== now.token || last.scene !== scene || !same(last.at, now.at)) {
    const { x, y } = now.at;
    const stamp = `foundry:${table.head}:${token.id}:${x}:${y}`;
    await table.send({ type: "place", character: id, x, y }, { id: stamp });
    return { ...now, position: now.at };
  }
  if (!position || same(position, last.position)) return now;
  // Everyone would see where a hidden character went. Her token catches up when she is revealed.
  if (character.hidden && !token.hidden) return last;

  // Displacing passes through walls, and uses none of the token's own movement.
  const corner = ruler.cornerAt(token, position);
  if (await token.move({ ...corner, action: "displace" })) {
    return { ...now, at: ruler.positionOf(token, corner) };
  }
  tell(`${character.name} has moved at the table, but Foundry would not move the token.`);
  return now;
}

/** @param {Point} a @param {Point | null} b */
function same(a, b) {
  return a.x === b?.x && a.y === b.y;
}

/** @param {string} text */
function tellOnce(text) {
  if (!said.has(text)) tell(text);
  said.add(text);
}
