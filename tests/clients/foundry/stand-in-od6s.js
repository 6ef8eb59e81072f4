// What the od6s system does to actors, as read in its source at version 3.0.0.

const ICONS = [
  "stunned",
  "wounded",
  "severely_wounded",
  "incapacitated",
  "mortally_wounded",
  "dead",
];
const without = (...absent) => ICONS.filter((icon) => !absent.includes(icon));
/** By deadliness, the icon of each wound level from 1 up. */
const LEVELS = {
  1: ["stunned", "wounded", "wounded", ...without("stunned")],
  2: ["stunned", "wounded", ...without("stunned")],
  3: ICONS,
  4: without("stunned"),
  5: without("stunned", "incapacitated"),
};
const DEFAULTS = {
  deadliness: 3,
  "npc-deadliness": 4,
  "creature-deadliness": 4,
  bodypoints: 0,
  auto_status: true,
};

/** How each generation of the system cleans an actor's system data, or a change to it. */
const MODELS = {
  // Up to version 2, an actor keeps whatever it is given.
  template() {},
  // In 3.0.0, a player character's first custom field is a bare string.
  typed(type, system) {
    if (type === "character" && "custom1" in system) system.custom1 = String(system.custom1);
  },
  // Later versions move the custom fields, and drop the old ones.
  customfields(_type, system, verb) {
    if (verb === "create") system.customfields ??= { cf1: system.custom1?.value ?? "" };
    delete system.custom1;
  },
  // No version does this. It stands for any system or module that alters a write.
  capped(_type, { characterpoints: points }) {
    if (points) points.value = Math.min(points.value, 20);
  },
};

/** Add the system's settings and hooks, and return its data model. `window.od6sRolls` lists the
 * rolls that it has made of its own accord. */
export function installOd6s({ id, model }) {
  for (const [key, value] of Object.entries(DEFAULTS)) {
    game.settings.register(id, key, { scope: "world", default: value });
  }
  const setting = (key) => game.settings.get(id, key);
  const iconOf = ({ type }, value) =>
    LEVELS[setting(type === "character" ? "deadliness" : `${type}-deadliness`)]?.[value - 1];
  window.od6sRolls = [];

  Hooks.on("preUpdateActor", (actor, { system }) => {
    const { wounds, stuns } = actor._source.system ?? {};
    if (system?.wounds?.value > wounds?.value && iconOf(actor, system.wounds.value) === "stunned") {
      system.stuns = { value: (stuns?.value ?? 0) + 1 };
    }
  });
  // Any change that holds a wound level other than 0 counts, even if the level is the same.
  Hooks.on("updateActor", async (actor, { system }) => {
    if (!system?.wounds?.value || !setting("auto_status") || !game.user.isGM) return;
    const icon = iconOf(actor, system.wounds.value);
    if (icon === "incapacitated") od6sRolls.push(`${actor.name} resists being incapacitated`);
    for (const each of ICONS) await actor.toggleStatusEffect(each, { active: each === icon });
    // With this flag, the system rolls for death in each round.
    if (icon === "mortally_wounded") await actor.setFlag(id, "mortally_wounded", 0);
  });
  return (type, { system }, verb) => system && MODELS[model](type, system, verb);
}
