// What the GM's form for a new character and a player's have in common.

/** @import { Table } from "../connection/table.js" */
/** @import { Fields, Template } from "../connection/wire.js" */
import { unlessRefusal } from "../connection/table.js";
import { h } from "../drawing/dom.js";
import { PRONOUNS } from "../drawing/written.js";
import { fieldsOf } from "../forms/fields.js";
import { select } from "../forms/inputs.js";
import { commandSchema, suggestedSheet } from "../forms/schema.js";
import { sheetForm } from "../forms/sheet.js";
import { settingOf } from "./command.js";

/** By a game's description, which is fetched afresh when its packs change. */
const templates = /** @type {WeakMap<object, Template[]>} */ (new WeakMap());

/**
 * The sheets that a character can start from. There are none until the server has answered.
 * @param {Table} table @param {() => void} arrived called when it has
 */
export function templatesOf(table, arrived) {
  const { game } = settingOf(table);
  if (!templates.has(game)) {
    table.query({ type: "templates" }).then((answer) => {
      templates.set(game, answer.templates);
      arrived();
    }, unlessRefusal);
  }
  return templates.get(game) ?? [];
}

/** A name and pronouns, and `more` of the command's fields.
 * @param {Table} table @param {string} type @param {Fields} values @param {string[]} more */
export function whoFields(table, type, values, more) {
  const setting = settingOf(table);
  const asks = [
    { field: "name" },
    { field: "pronouns", required: true, choices: PRONOUNS },
    ...more.map((field) => ({ field })),
  ];
  const given = { ...values, pronouns: values.pronouns ?? "they" };
  return fieldsOf(setting, commandSchema(setting.game, type), given, asks);
}

/** A blank sheet offers the templates, until something is typed that one would replace.
 * @param {Table} table @param {Fields} [given] */
export function newSheet(table, given) {
  const setting = settingOf(table);
  const [offer, body, budget] = [h("div"), h("div"), h("div.forecast.for-starters")];
  let form = fill(given);
  /** @param {Fields} [values] */
  function fill(values) {
    const made = sheetForm(setting, { ...suggestedSheet(setting.game), ...values });
    body.replaceChildren(made.node);
    budget.replaceChildren(made.budget);
    return made;
  }
  function offerTemplates() {
    const all = templatesOf(table, offerTemplates);
    if (!all.length) return;
    const slot = { title: "Template", shape: {}, value: null, required: false };
    const picker = select(
      slot,
      all.map(({ name, sheet }) => [sheet, name]),
    );
    picker.node.oninput = () => {
      form = fill(picker.read());
    };
    offer.append(picker.node);
  }
  if (!given) offerTemplates();
  body.oninput = () => offer.querySelector("select")?.setAttribute("disabled", "");
  return { node: [offer, body], budget, read: () => form.read() };
}
