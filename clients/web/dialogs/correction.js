// The form that corrects a command. It offers what the action's own form would.

/** @import { Table } from "../connection/table.js" */
/** @import { Action, Ask, Command, Description, Fields, Json } from "../connection/wire.js" */
/** @import { Field } from "../forms/inputs.js" */
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { label, slug } from "../drawing/words.js";
import { same } from "../forms/edits.js";
import { fieldsOf, valueInWords } from "../forms/fields.js";
import { announce } from "../forms/inputs.js";
import { commandSchema, resolve } from "../forms/schema.js";
import { settingOf } from "./command.js";

/** A correction keeps these, or it would be another action. */
const FIXED = ["request", "character", "because", "was", "overwrite"];
const CONTROLS = "input, select, textarea";

/**
 * It reads as the corrected `command`, and the `changes` that were made in the form. There is no
 * form if the command has nothing to correct.
 * @param {Table} table @param {Command} sent @param {Fields} typed what a contest proposes
 * @returns {Promise<Field | null>}
 */
export async function correctionOf(table, sent, typed) {
  const setting = settingOf(table);
  const schema = schemaToCorrect(setting.game, sent.type, typed);
  const fields = Object.keys(schema.properties);
  if (!fields.length) return null;
  const alike = await actionsLike(table, sent);
  const proposed = speltAsOnMenu(alike, typed);
  const rulings = fields.filter((field) => isUsualRuling(schema.properties[field]));
  const node = h("div.stack");
  /** @type {Field[]} */
  let parts = [];
  /** What each field read as when it was first drawn. @type {Promise<Fields>} */
  let untouched = Promise.resolve({});
  let everyField = false;
  /** What was given for an action that is no longer the chosen one. @type {Fields} */
  const setAside = {};
  /** The fields that the chosen action takes, if the menu has it. @type {string[] | null} */
  let taken = null;

  /** @returns {Promise<Fields>} */
  const values = async () => Object.assign({}, ...(await Promise.all(parts.map((e) => e.read()))));

  async function read() {
    const [drawn, was] = await Promise.all([values(), untouched]);
    const now = { ...blanks(), ...drawn };
    const changes = Object.entries(now).filter(([field, value]) => !same(value, was[field]));
    return { command: { ...sent, ...proposed, ...now }, changes: Object.fromEntries(changes) };
  }

  /**
   * After any proposed changes come what the action asks for and what else was given. A player is
   * also shown the GM's usual rulings, such as a difficulty: she has no other say in them.
   * @param {Fields} changes
   */
  function draw(changes) {
    const command = { ...sent, ...proposed, ...changes };
    const { usual, related, askFor } = offerFor(setting.game, alike, command);
    const known = (/** @type {string[]} */ ...some) =>
      [...new Set(some)].filter((field) => fields.includes(field));
    taken = related;
    const first = known(
      ...Object.keys(proposed),
      "power",
      ...usual,
      ...Object.keys(command).filter((field) => !(field in setAside)),
      ...(table.isGm ? [] : rulings),
    );
    const rest = known(...(related && !everyField ? [...related, ...rulings] : fields)).filter(
      (field) => !first.includes(field),
    );
    const shown = fieldsOf(setting, schema, command, first.map(askFor));
    const others = fieldsOf(setting, schema, command, rest.map(askFor));
    const earlier = offerFor(setting.game, alike, sent);
    for (const field of Object.keys(proposed)) {
      const was = valueInWords(setting, schema, sent, earlier.askFor(field));
      markProposed(shown.part?.(field), was);
    }
    parts = [shown, others];
    untouched = Promise.all([values(), untouched]).then(([now, was]) => ({ ...now, ...was }));

    // The menu is today's, and the entry may have been played in a fight or on a map.
    const more = table.isGm && first.length + rest.length < fields.length;
    const open = Boolean(node.querySelector(":scope > details[open]"));
    const fold = h(
      "details",
      { open },
      h("summary", {}, "Other fields"),
      h("div.stack", {}, others.node, more && button("Show every field", showEveryField)),
    );
    node.replaceChildren(shown.node, ...(rest.length || more ? [fold] : []));
    for (const field of settledBy(alike)) {
      const picker = part(field)?.querySelector("select, [type=checkbox]");
      picker?.addEventListener("change", () => switchAction(field));
    }
  }

  /** @param {string} field */
  function part(field) {
    return parts.map((each) => each.part?.(field)?.node).find(Boolean);
  }

  /** Another weapon or power asks for other things. @param {string} picked the field that chose it */
  async function switchAction(picked) {
    const { command, changes } = await read();
    const { related } = offerFor(setting.game, alike, command);
    for (const field of fields) {
      const applies = !related || related.includes(field) || rulings.includes(field);
      if (applies && field in setAside) {
        changes[field] = setAside[field];
        delete setAside[field];
      } else if (!applies && taken?.includes(field)) {
        setAside[field] = command[field];
        delete changes[field];
      }
    }
    drawAgain({ ...changes, ...blanks() }, picked);
    announce(node);
  }

  /** The defaults that take the place of what was sent, and has been set aside. @returns {Fields} */
  function blanks() {
    const cleared = Object.keys(setAside).filter((field) => field in sent || field in proposed);
    return Object.fromEntries(cleared.map((e) => [e, schema.properties[e]?.default ?? null]));
  }

  /** @param {Fields} changes @param {string} field which gets the focus */
  function drawAgain(changes, field) {
    draw(changes);
    /** @type {HTMLElement | null | undefined} */ (part(field)?.querySelector(CONTROLS))?.focus();
  }

  async function showEveryField() {
    everyField = true;
    drawAgain((await read()).changes, fields.find((field) => !part(field)) ?? "");
  }

  draw({});
  // Whoever proposed another weapon or power may have had no menu to clear the old one's fields by.
  const switched = settledBy(alike).find((field) => field in proposed);
  if (switched) {
    const { related } = offerFor(setting.game, alike, sent);
    taken = related?.filter((field) => !(field in proposed)) ?? null;
    await switchAction(switched);
  }
  return { node, read };
}

/** @param {Description} game @param {string} type @param {Fields} proposed */
function schemaToCorrect(game, type, proposed) {
  const schema = commandSchema(game, type);
  const { properties } = schema;
  for (const [field, shape] of Object.entries(properties)) {
    if (FIXED.includes(field) || shape.format === "pack") delete properties[field];
    else if (field in proposed) properties[field] = { ...shape, seldom_needed: false };
  }
  // A form of the whole sheet would send defaults for all that the edit had left alone.
  if (type === "edit_character") properties.sheet = { ...properties.sheet, partial: true };
  return schema;
}

/** @param {{gm_only?: boolean, seldom_needed?: boolean} | undefined} shape */
function isUsualRuling(shape) {
  return shape?.gm_only && !shape.seldom_needed;
}

/** @param {Field | undefined} field @param {string} was */
function markProposed(field, was) {
  field?.node.classList.add("proposed");
  field?.node.append(h("p.was", {}, h("span.tag.warm", {}, "Proposed"), ` Was: ${was}`));
}

/** The actions of a command's type on its character's menu, if this seat may read that.
 * @param {Table} table @param {Command} command */
async function actionsLike(table, { type, character }) {
  const inPlay = table.state?.characters[character]?.retired === false;
  if (!inPlay || !table.controls(character)) return [];
  const { actions } = await table.menu(character);
  return actions.filter((each) => each.command.type === type);
}

/** The fields that are filled in by picking one of these actions. @param {Action[]} actions */
function settledBy(actions) {
  const fields = new Set(actions.flatMap(({ command }) => Object.keys(command)));
  return [...fields].filter((field) => field !== "type" && !FIXED.includes(field));
}

/** A player who has no menu may propose "knife" for "Knife". The server cannot spell it for her,
 * since the sheet may be secret. @param {Action[]} actions @param {Fields} fields */
function speltAsOnMenu(actions, fields) {
  const spelt = Object.entries(fields).map(([field, value]) => {
    const listed = actions.map(({ command }) => command[field]);
    if (typeof value !== "string" || listed.includes(value)) return [field, value];
    return [field, listed.find((e) => typeof e === "string" && slug(e) === slug(value)) ?? value];
  });
  return /** @type {Fields} */ (Object.fromEntries(spelt));
}

/** @param {Action} action @param {string} field */
function askOf({ asks }, field) {
  return asks.find((ask) => ask.field === field);
}

/**
 * What a menu offers for a command: the `usual` fields of its action, and those of the `related`
 * ways to do the same. `related` is null if the menu does not have the action.
 * @param {Description} game @param {Action[]} alike @param {Command} command
 */
function offerFor(game, alike, command) {
  const agrees = (/** @type {Action} */ action, /** @type {string} */ field) =>
    askOf(action, field) || same(action.command[field], command[field]);
  const ways = alike.filter((action) => agrees(action, "power"));
  const exact = ways.filter((action) => settledBy([action]).every((e) => agrees(action, e)));
  const misfit = (/** @type {Action} */ action) =>
    action.asks.filter(({ field, required }) => required && !(field in command)).length +
    Object.keys(command).filter((field) => !(field in action.command || askOf(action, field)))
      .length;
  const fitting = [...(exact.length ? exact : ways)].sort((a, b) => misfit(a) - misfit(b));
  const asked = (/** @type {Action[]} */ some) => some.flatMap(({ asks }) => asks);
  const named = settledBy(fitting.slice(0, 1)).filter((field) => field !== "power");
  const { properties } = commandSchema(game, command.type);

  /** @param {string} field @returns {Ask} */
  function askFor(field) {
    const ask = asked([...fitting, ...ways]).find((each) => each.field === field);
    const shape = resolve(game, properties[field] ?? {});
    const isName = shape.type === "string" && !shape.enum && shape.format !== "character";
    if (!isName) return { ...ask, field, required: false };

    const names = namesOf(game, command.type, field);
    const among = field === "power" && ways.length ? alike : ways;
    const listed = among
      .filter((action) => settledBy(among).includes(field) && !askOf(action, field))
      .map((action) => [action.command[field] ?? shape.default, action.label])
      .filter(([value]) => value)
      // A menu lists her own skills as actions, and asks only among the rest.
      .map(([value, text]) => [value, ask?.required ? text : nameOf(names, value)]);
    const offered = listed.length || ask?.choices;
    if (!offered && !names) return { ...ask, field, required: false };
    const choices = offered ? { ...Object.fromEntries(listed), ...ask?.choices } : { ...names };
    if (command[field]) choices[command[field]] ??= nameOf(names, command[field]);
    const open = offered ? ask?.open : field !== "power";
    return { ...ask, field, choices, open, required: false };
  }

  return {
    usual: [...named, ...asked(fitting.slice(0, 1)).map(({ field }) => field)],
    related: ways.length ? [...settledBy(ways), ...asked(fitting).map(({ field }) => field)] : null,
    askFor,
  };
}

/** What the game calls a field's values, whoever's command it is.
 * @param {Description} game @param {string} type @param {string} field */
function namesOf({ powers, request_form, sheet_choices }, type, field) {
  if (field === "power") return Object.fromEntries(powers.map(({ id, name }) => [id, name]));
  const requested = request_form?.type === type ? request_form.asks : [];
  return requested.find((ask) => ask.field === field)?.choices ?? sheet_choices[field];
}

/** A name that was typed on a sheet stays as it is.
 * @param {Ask["choices"]} names @param {Json} value @returns {string} */
function nameOf(names, value) {
  const known = new Map(Object.entries(names ?? {})).get(value);
  return known ?? (value === value.toLowerCase() ? label(value) : value);
}
