/** @import { Table } from "../connection/table.js" */
/** @import { Piece } from "../connection/wire.js" */
import { fieldsOf } from "../forms/fields.js";
import { commandSchema } from "../forms/schema.js";
import { settingOf } from "./command.js";
import { openForm } from "./dialog.js";

/**
 * Ask for the label and size of a piece of scenery: a new one, or one with an `id`.
 * @param {Element} from @param {Table} table @param {string} scene
 * @param {Omit<Piece, "id"> & {id?: number}} piece
 * @returns {Promise<unknown>} once the form has closed
 */
export function openScenery(from, table, scene, { id, shape, centre, ...values }) {
  const setting = settingOf(table);
  const sizes = shape === "box" ? ["width", "height"] : ["width"];
  const asks = [{ field: "label" }, ...sizes.map((field) => ({ field, required: true }))];
  const fields = fieldsOf(setting, commandSchema(setting.game, "draw_scenery"), values, asks);
  const command = id
    ? { type: "change_scenery", piece: id }
    : { type: "draw_scenery", shape, ...centre };
  const heading = {
    title: id ? `Change the ${shape}` : `Draw a ${shape}`,
    lead: "Scenery has no rules. Everyone who can see the scene sees it.",
    verb: id ? "Save" : "Draw",
  };
  fields.node.querySelector("input")?.setAttribute("autofocus", "");
  const dialog = openForm(from, heading, fields.node, async () => {
    const { label = "", ...size } = await fields.read();
    await table.send({ ...command, scene, label, ...size }).catch((error) => {
      if (error.code !== "no_change") throw error;
    });
  });
  return new Promise((closed) => dialog.addEventListener("close", closed));
}
