/** @import { Table } from "../connection/table.js" */
import { fieldsOf } from "../forms/fields.js";
import { chips } from "../forms/inputs.js";
import { commandSchema, summary } from "../forms/schema.js";
import { settingOf } from "./command.js";
import { openForm } from "./dialog.js";

/**
 * The GM asks for a roll. The player characters of one scene, or all of them, start out chosen.
 * @param {Element} from @param {Table} table @param {string} [scene]
 */
export function openRequest(from, table, scene = table.threads.here) {
  const setting = settingOf(table);
  const schema = commandSchema(setting.game, "request_roll");
  const party = Object.entries(table.state?.characters ?? {}).filter(
    ([, { npc, retired }]) => !npc && !retired,
  );
  const present = party.filter(
    ([, each]) =>
      (!scene || each.scene === scene) &&
      !each.conditions.some((condition) => setting.game.idle_conditions.includes(condition)),
  );
  const who = chips(
    { title: "Who rolls", shape: {}, value: present.map(([id]) => id), required: true },
    party.map(([id, { name }]) => [id, name]),
  );
  const what = fieldsOf(setting, schema, {}, [{ field: "command" }, { field: "hide_difficulty" }]);
  const heading = { title: "Ask for a roll", lead: summary(schema), verb: "Ask" };
  openForm(from, heading, [who.node, what.node], async () =>
    table.send({ type: "request_roll", characters: who.read(), ...(await what.read()) }),
  );
}
