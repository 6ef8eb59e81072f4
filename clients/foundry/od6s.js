// What the od6s system does differently from one world, version or kind of actor to the next.

const SYSTEMS = ["od6s", "nonex-ist-od6s"];
export const WOUNDS = "wounds.value";

/** The system's own icons, for levels 1 to 6 of its standard wound table. */
const ICONS = [
  "stunned",
  "wounded",
  "severely_wounded",
  "incapacitated",
  "mortally_wounded",
  "dead",
];
const STANDARD = 3;
/**
 * For each setting of deadliness, the standard level that each value of `wounds.value` stands for.
 * @type {Record<number, number[]>}
 */
const WOUND_TABLES = {
  1: [0, 1, 2, 2, 2, 3, 4, 5, 6],
  2: [0, 1, 2, 2, 3, 4, 5, 6],
  3: [0, 1, 2, 3, 4, 5, 6],
  4: [0, 2, 3, 4, 5, 6],
  5: [0, 2, 3, 5, 6],
};
const WOUNDS_FOLLOW_BODY_POINTS = 1;

export function isOd6s() {
  return SYSTEMS.includes(game.system.id);
}

/** Where a number may be kept, the newest place first. @param {string} path */
export function placesOf(path) {
  const moved = isOd6s() && path === "custom1.value";
  return moved ? ["customfields.cf1.value", "customfields.cf1", path] : [path];
}

/** The wound table that this world uses for an actor. @param {Actor.Implementation} actor */
export function woundTable({ type }) {
  const key = ["npc", "creature"].includes(type) ? `${type}-deadliness` : "deadliness";
  const standard = Number(setting("bodypoints")) === WOUNDS_FOLLOW_BODY_POINTS;
  return WOUND_TABLES[standard ? STANDARD : Number(setting(key))];
}

/**
 * od6s answers a change of wounds with rolls and dialogs of its own, and the table has already
 * rolled for those. So every tab takes the wound out of the change before od6s hears of it.
 * @param {(options: object) => boolean} isWriteBack
 */
export function silenceWoundRolls(isWriteBack) {
  Hooks.on("updateActor", (_actor, changed, options) => {
    const wounds = foundry.utils.getProperty(changed, "system.wounds");
    if (isOd6s() && isWriteBack(options) && wounds) Reflect.deleteProperty(wounds, "value");
  });
  // Hooks run in the order in which they were added, and a system is loaded before any module.
  const listeners = Hooks.events.updateActor ?? [];
  listeners.unshift(...listeners.splice(-1));
}

/**
 * Do what od6s would have done for a new wound level, apart from rolling.
 * @param {Actor.Implementation} actor @param {number} level on the standard table
 */
export async function showWound(actor, level) {
  if (!setting("auto_status")) return;
  for (const [n, icon] of ICONS.entries()) {
    const active = n + 1 === level;
    if (actor.statuses.has(icon) !== active) await actor.toggleStatusEffect(icon, { active });
  }
  // While this flag is set, od6s rolls for death in each round.
  const scope = /** @type {"od6s"} */ (game.system.id);
  if (actor.getFlag(scope, "mortally_wounded") !== undefined) {
    await actor.unsetFlag(scope, "mortally_wounded");
  }
}

/** One of the system's settings, if this version has it. @param {string} key @returns {unknown} */
function setting(key) {
  const [scope, name] = /** @type {[never, never]} */ ([game.system.id, key]);
  return game.settings.settings.has(`${scope}.${name}`)
    ? game.settings.get(scope, name)
    : undefined;
}
