/** @import { Table } from "../connection/table.js" */
/** @import { Ask, Character } from "../connection/wire.js" */
import { segments } from "../drawing/controls.js";
import { label } from "../drawing/words.js";
import { fieldsOf } from "../forms/fields.js";
import { commandSchema } from "../forms/schema.js";
import { settingOf } from "./command.js";
import { openForm } from "./dialog.js";
import { visibilityFooter } from "./visibility.js";

/**
 * The GM's way past any rule.
 * @param {Element} from @param {Table} table @param {string} id @param {Character} character
 * @param {string[]} others who get the same
 */
export function openAdjust(from, table, id, { name, pools, conditions, cooldowns }, others = []) {
  const setting = settingOf(table);
  const schema = commandSchema(setting.game, "adjust");
  const labelled = (/** @type {string[]} */ keys) =>
    Object.fromEntries(keys.map((key) => [key, label(key)]));
  const pool = { field: "pool", choices: labelled(Object.keys(pools)) };
  const known = labelled(Object.keys(setting.game.conditions));
  const spent = Object.fromEntries(cooldowns.map((each) => [each.power, each.name]));
  /** @type {Record<string, Ask[]>} */
  const ways = {
    "Add or take": [pool, { field: "change" }],
    Set: [pool, { field: "value" }],
    Condition: [{ field: "condition", choices: known, open: true }],
    ...(conditions.length && { Lift: [{ field: "condition", choices: labelled(conditions) }] }),
    ...(cooldowns.length && { Ready: [{ field: "ready", choices: spent }] }),
  };
  const formFor = (/** @type {string} */ way) =>
    fieldsOf(
      setting,
      schema,
      {},
      ways[way]?.map((ask) => ({ ...ask, required: true })),
    );
  let [way = ""] = Object.keys(ways);
  let change = formFor(way);
  const picker = segments("What to adjust", labelled(Object.keys(ways)), (chosen) => {
    const old = change.node;
    [way, change] = [chosen, formFor(chosen)];
    old.replaceWith(change.node);
  });
  const why = fieldsOf(setting, schema, {}, [{ field: "reason" }, { field: "because" }]);
  const audience = visibilityFooter(table);
  audience.watch(why);
  const heading = { title: `Adjust ${name}`, verb: "Adjust", beside: audience.node };
  openForm(from, heading, [picker, change.node, why.node], async () => {
    const fields = { ...(await change.read()), ...(await why.read()), present: way !== "Lift" };
    const command = { type: "adjust", character: id, others, ...fields };
    await table.send(command, { visibility: audience.read() });
  });
}
