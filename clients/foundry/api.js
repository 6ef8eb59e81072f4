// For macros, as `game.modules.get("holotable").api`. A refusal rejects, with `code` and `message`.

/** @import { Command, Fields, Visibility } from "../web/connection/wire.js" */
/** @import { Table } from "../web/holotable.js" */
import { Refusal } from "../web/holotable.js";
import { characterOf } from "./links.js";
import { seat } from "./seat.js";
import { TableWindow } from "./window.js";

/** Foundry's roll modes, by their names before and since v14. @type {Record<string, Visibility>} */
const VISIBILITIES = {
  gmroll: "gm",
  selfroll: "gm",
  blindroll: "blind",
  gm: "gm",
  self: "gm",
  blind: "blind",
};

export const api = {
  open: () => TableWindow.open(),

  /** Use a power on the targeted tokens. @param {string} power @param {Fields} fields */
  async use(power, fields = {}) {
    const targets = fields.targets ?? targeted(seat.require());
    return act({ type: "use_power", power, ...fields, ...(targets.length ? { targets } : {}) });
  },

  /** @param {string} power @param {Fields} fields */
  drop: (power, fields = {}) => act({ type: "drop", power, ...fields }),

  /** Send any command. @type {Table["send"]} */
  send: async (command, options) => seat.require().send(command, options),

  /** @param {Actor.Implementation} actor */
  characterOf: (actor) => characterOf(seat.require(), actor),

  get state() {
    return seat.table?.state ?? null;
  },
};

/** @param {Command} fields */
async function act({ character, visibility = rollMode(), ...command }) {
  const table = seat.require();
  return table.send({ ...command, character: character ?? acting(table) }, { visibility });
}

/** The selected token's character, or else the user's own. @param {Table} table */
function acting(table) {
  const selected = canvas.tokens?.controlled[0];
  const only = table.own.length === 1 ? table.own[0] : undefined;
  const character = selected
    ? characterOf(table, selected.actor)
    : (characterOf(table, game.user.character) ?? only);
  if (character) return character;
  throw new Refusal("no_character", "Select a token that is linked to a character.");
}

/** @param {Table} table */
function targeted(table) {
  return [...game.user.targets].map(({ actor, name }) => {
    const character = characterOf(table, actor);
    if (character) return character;
    throw new Refusal("no_character", `The target ${name} is not linked to a character.`);
  });
}

/** An open roll mode names none, so that what follows from a secret action stays secret. */
function rollMode() {
  const key = game.release.generation >= 14 ? "messageMode" : "rollMode";
  return VISIBILITIES[String(game.settings.get("core", /** @type {"rollMode"} */ (key)))];
}
