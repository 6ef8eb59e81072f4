/** @import { Table } from "../connection/table.js" */
/** @import { Action, Ask, Command, Description, Power } from "../connection/wire.js" */
/** @import { StyledElement } from "../elements/element.js" */
import { Refusal } from "../connection/socket.js";
import { termList } from "../drawing/character.js";
import { h } from "../drawing/dom.js";
import { label } from "../drawing/words.js";
import { fieldsOf } from "../forms/fields.js";
import { textInput } from "../forms/inputs.js";
import { commandSchema, summary } from "../forms/schema.js";
import { aimingMap, spotAsk, withTarget } from "../map/aiming.js";
import { openForm, ownerOf } from "./dialog.js";
import { forecast } from "./forecast.js";
import { visibilityFooter } from "./visibility.js";

/** @type {Record<string, string>} */
const VERBS = { answer_request: "Roll" };

/** What forms are drawn from. Only call it once the table is ready. @param {Table} table */
export function settingOf(table) {
  return { game: /** @type {Description} */ (table.game), state: table.state, server: table };
}

/** @param {Table} table */
function mayEnterDice(table) {
  return table.isGm || Boolean(table.state?.options.entered_dice);
}

/**
 * Ask for the rest of a command, and send it.
 * @param {Element} from @param {Table} table
 * @param {Command} command what is settled already
 * @param {{title?: string, verb?: string, lead?: string, asks?: Ask[], rolls?: boolean}} options
 *   without `asks`, it asks for every field that the command leaves out; `rolls` is whether
 *   it may call for dice
 */
export function openCommand(from, table, command, { title, verb, lead, asks, rolls } = {}) {
  const setting = settingOf(table);
  const schema = commandSchema(setting.game, command.type);
  const fields = fieldsOf(setting, schema, command, asks ?? unsettled(table, command));
  const secretable = command.character && !setting.game.commands[command.type]?.public;
  const audience = secretable ? visibilityFooter(table, undefined, command.character) : null;
  audience?.follow(Number.parseInt(command.effect, 10)); // an effect's id starts with its entry
  audience?.watch(fields);
  const dice = rolls && table.isGm ? physicalDice() : null;
  const heading = {
    title: title ?? label(command.type),
    verb: verb ?? label(command.type),
    lead: lead ?? summary(schema),
    beside: audience?.node,
  };
  const more = dice && h("details", {}, h("summary", {}, "Physical dice"), dice.node);
  const whole = async () => ({ ...command, ...(await fields.read()) });
  const isAction = rolls && command.character && !setting.game.commands[command.type]?.gm_only;
  const odds = isAction ? forecast(table, whole) : null;
  const dialog = openForm(from, heading, [odds?.node, fields.node, more], async () => {
    const options = { visibility: audience?.read(), faces: dice?.read() };
    return table.send(await whole(), options);
  });
  odds?.follow(dialog);
  return dialog;
}

/**
 * Take one of a character's actions: ask for what it needs, and show the odds before the roll.
 * The element that owns `from` fires `holotable-acted` once it is accepted.
 * @param {Element} from @param {Table} table @param {Action} action
 * @param {{text: string, sent(): void}} [post] prose that goes on the same card
 */
export function openAction(from, table, action, post) {
  const { label: title, command, asks, visibilities } = withTarget(table, action);
  const [owner, setting] = [ownerOf(from), settingOf(table)];
  const schema = commandSchema(setting.game, command.type);
  const power = setting.game.powers.find(({ id }) => id === command.power);
  const spot = spotAsk(table, setting.game, action);
  const inFields = asks.filter((ask) => ask !== spot);
  const asked = fieldsOf(setting, schema, command, inFields);
  const map = aimingMap(table, setting.game, action, asked);
  const others = unsettled(table, command).filter(
    (each) => !asks.some((a) => a.field === each.field),
  );
  const rulings = fieldsOf(setting, schema, command, table.isGm ? others : []);
  const dice = mayEnterDice(table) ? physicalDice() : null;
  const audience = visibilityFooter(table, visibilities, command.character);
  const whole = async () => ({
    ...command,
    ...(await asked.read()),
    ...map?.read(),
    ...(await rulings.read()),
  });

  const chosen = command.target || command.targets?.length;
  const odds = forecast(table, whole, Boolean(chosen || action.refusal));
  const more = table.isGm && others.length ? "Rulings and physical dice" : "Physical dice";
  const content = [
    post && h("p.said.brief", {}, post.text),
    map?.node,
    odds.node,
    asked.node,
    dice && h("details", {}, h("summary", {}, more), rulings.node, dice.node),
    power && termList(factsOf(power, action)),
  ];

  const heading = {
    title,
    over: command.character && table.nameOf(command.character),
    lead: power?.summary ?? summary(schema),
    verb: power ? `Use ${power.name}` : (VERBS[command.type] ?? label(command.type)),
    beside: audience.node,
  };
  const dialog = openForm(owner, heading, content, async () => {
    await table.send(await whole(), {
      visibility: audience.read(),
      faces: dice?.read(),
      post: post?.text,
    });
    post?.sent();
    owner.dispatchEvent(new Event("holotable-acted", { bubbles: true, composed: true }));
  });
  odds.follow(dialog, () => map?.draw());
}

/**
 * The props of a button that opens an action. Pointing at it fires `holotable-consider`.
 * @param {StyledElement} owner @param {Table} table @param {Action} action
 */
export function offering(owner, table, action) {
  const consider = () => owner.fire("holotable-consider", action);
  const leave = () => owner.fire("holotable-consider");
  return {
    "data-key": action.label,
    onclick: () => openAction(owner, table, action),
    onpointerenter: consider,
    onfocus: consider,
    onpointerleave: leave,
    onblur: leave,
  };
}

/** A power's facts as they are for one character. @param {Power | undefined} power @param {Action} action */
export function factsOf(power, { facts = [] }) {
  return (power?.facts ?? []).map(
    (fact) => facts.find((own) => own.source === fact.source) ?? fact,
  );
}

/** @param {Table} table @param {Command} command @returns {Ask[]} */
function unsettled(table, command) {
  const { properties } = commandSchema(settingOf(table).game, command.type);
  return Object.keys(properties).flatMap((field) => (field in command ? [] : { field }));
}

function physicalDice() {
  const description =
    "What you rolled, such as 4 2 6: plain dice first, then the special die and its explosions. " +
    "Leave it blank, and the server rolls.";
  const shape = { description };
  const { node, read } = textInput({ title: "Faces", shape, value: "", required: false });
  function faces() {
    /** @type {string[] | undefined} */
    const words = read()
      ?.split(/[\s,;]+/)
      .filter(Boolean);
    const stray = words?.find((word) => !/^\d+$/.test(word));
    if (stray) throw new Refusal("bad_faces", `"${stray}" is not a face. Write them like 4 2 6.`);
    return words?.map(Number);
  }
  return { node, read: faces };
}
