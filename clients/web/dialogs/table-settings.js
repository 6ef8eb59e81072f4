// Renaming and archiving a table, from the lobby or from the table itself.

/** @import { Item } from "./dialog.js" */
import { textInput } from "../forms/inputs.js";
import { openForm } from "./dialog.js";

const RENAMING = "Give the table another name. Its links stay the same.";
const ARCHIVING = "It can still be read, but not played until it is brought back. Nothing is lost.";

/**
 * @param {{name: string, archived: boolean}} table
 * @param {{rename(name: string): Promise<unknown>, archive(): Promise<unknown>}} actions
 * @returns {Item[]}
 */
export function tableSettings({ name, archived }, { rename, archive }) {
  /** @param {Element} from */
  function openRename(from) {
    const shape = { maxLength: 200 };
    const field = textInput({ title: "Name", shape, value: name, required: true });
    const heading = { title: `Rename ${name}`, lead: RENAMING, verb: "Rename" };
    openForm(from, heading, field.node, async () => {
      if (field.read() !== name) await rename(field.read() ?? "");
    });
  }
  /** @param {Element} from */
  function openArchive(from) {
    openForm(from, { title: `Archive ${name}?`, lead: ARCHIVING, verb: "Archive" }, null, archive);
  }
  const group = "This table";
  return [
    { group, label: "Rename", note: RENAMING, open: openRename },
    ...(archived ? [] : [{ group, label: "Archive", note: ARCHIVING, open: openArchive }]),
  ];
}
