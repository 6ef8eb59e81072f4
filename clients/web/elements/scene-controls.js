// What a player can do in a scene that players run: join it, fight, take turns, and agree to stop.

/** @import { Table } from "../connection/table.js" */
/** @import { Scene } from "../connection/wire.js" */
import { openForm } from "../dialogs/dialog.js";
import { castOf, runsScenes, withSome } from "../dialogs/scenes.js";
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { when } from "../drawing/words.js";

/** @param {Table} table @param {string} id @param {Scene} scene */
export function sceneControls(table, id, scene) {
  const here = castOf(table, id).filter((each) => table.own.includes(each));
  const fighting = here.filter((each) => scene.combat?.order.includes(each));
  if (fighting.length) return table.canAct && fightControls(table, id, scene, fighting);
  if (!runsScenes(table)) return null;
  return [
    here.length > 0 && scene.combat && joinFight(table, id, here),
    here.length > 0 &&
      !scene.combat &&
      id !== "main" &&
      castOf(table, id).length > 1 &&
      startFight(table, id),
    id !== "main" && joinScene(table, id, scene, here),
  ];
}

/** How the fight stands, in a line. @param {Table} table @param {string} id @param {Scene} scene */
export function fightLine(table, id, { combat, acting, agreed, skip_from }) {
  if (!combat) return null;
  const due = skip_from && `, ${isLate(table, id) ? "late since" : "due by"} ${when(skip_from)}`;
  const parts = [
    `Round ${combat.round}`,
    acting && `${table.nameOf(acting)}'s turn${due ?? ""}`,
    agreed.length > 0 && `${agreed.map((each) => table.nameOf(each)).join(", ")} would end it`,
  ];
  return h("p.note", {}, parts.filter(Boolean).join(" · "));
}

/** Whether this seat may skip the turn in a scene. @param {Table} table @param {string} id */
function isLate({ threads }, id) {
  return threads.waiting?.some(({ kind, scene }) => kind === "skip" && scene === id);
}

/** @param {Table} table @param {string} id @param {Scene} scene @param {string[]} own */
function fightControls(table, id, { combat, agreed }, own) {
  const { byPost } = table.threads;
  /** @type {(type: string, fields?: object) => () => unknown} */
  const send = (type, fields) => () => table.send({ type, scene: id, ...fields });
  const turn_of = combat?.turn ?? null;
  const late = isLate(table, id);
  const offered = own.every((each) => agreed.includes(each));
  const isAwaited = (/** @type {string} */ each) =>
    !agreed.includes(each) && !table.state?.characters[each]?.npc;
  return [
    byPost &&
      own.includes(turn_of ?? "") &&
      button("End my turn", send("next_turn", { turn_of }), { look: "primary", icon: "forward" }),
    late && button("Skip the turn", send("next_turn", { turn_of, skip: true }), { icon: "clock" }),
    byPost &&
      !offered &&
      button(agreed.length ? "Agree to end it" : "Offer to end it", send("end_combat")),
    // The others may have left or fallen since the offer, and then it needs only repeating.
    byPost &&
      offered &&
      button("End it", send("end_combat"), {
        look: combat?.order.some(isAwaited) ? "quiet" : "plain",
      }),
    byPost && agreed.length > 0 && button("Fight on", send("fight_on")),
  ];
}

/** @param {Table} table @param {string} scene */
function startFight(table, scene) {
  const lead = "Everyone in the scene joins. It ends when all their players agree.";
  const heading = { title: "Start a fight", lead, verb: "Start a fight" };
  return button("Start a fight", (from) =>
    openForm(from, heading, [], () => table.send({ type: "start_combat", scene })),
  );
}

/** @param {Table} table @param {string} scene @param {string[]} here */
function joinFight(table, scene, here) {
  const command = (/** @type {string[]} */ [character, ...others]) => ({
    type: "join_combat",
    scene,
    character,
    others,
  });
  return button("Join the fight", (from) => withSome(from, table, "Join the fight", here, command));
}

/** @param {Table} table @param {string} id @param {Scene} scene @param {string[]} here */
function joinScene(table, id, scene, here) {
  const isWelcome = (/** @type {string} */ each) =>
    !scene.private || here.length > 0 || scene.guests.includes(each);
  const away = castOf(table).filter(
    (each) => table.own.includes(each) && !here.includes(each) && isWelcome(each),
  );
  const command = (/** @type {string[]} */ characters) => ({
    type: "move_characters",
    scene: id,
    characters,
  });
  const lead = "A character is in one scene at a time, and leaves any fight to come here.";
  const [text, look] = here.length ? ["Bring another", "quiet"] : ["Join", "primary"];
  return (
    away.length > 0 &&
    button(text, (from) => withSome(from, table, `Join ${scene.name}`, away, command, lead), {
      look,
    })
  );
}
