/** @import { Table } from "../connection/table.js" */
/** @import { Visibility } from "../connection/wire.js" */
import { Refusal } from "../connection/socket.js";
import { grouped } from "../drawing/words.js";
import { openAction } from "./command.js";
import { openMenu } from "./dialog.js";

/**
 * Choose an action for a post to carry, so that the prose and its roll are one card.
 * @param {Element} from @param {Table} table @param {string} character
 * @param {{text: string, visibility: Visibility, sent(): void}} post
 */
export async function openCarried(from, table, character, post) {
  const { actions } = await table.menu(character);
  const inPrivate = table.state?.scenes[table.state.characters[character]?.scene ?? ""]?.private;
  const items = actions.flatMap((action) => {
    const { visibilities = [], command } = action;
    // An addition joins another card. And an action must be able to be as private as the post.
    const fits = visibilities.includes(post.visibility) && !(inPrivate && visibilities.length < 2);
    if (action.refusal || "entry" in command || !fits) return [];
    const others = visibilities.filter((each) => each !== post.visibility);
    const asChosen = post.visibility === "table" ? visibilities : [post.visibility, ...others];
    const note = table.game?.powers.find(({ id }) => id === command.power)?.summary ?? "";
    const open = (/** @type {Element} */ owner) =>
      openAction(owner, table, { ...action, visibilities: asChosen }, post);
    return { group: action.group, label: action.label, note, open };
  });
  if (!items.length)
    throw new Refusal("cannot_act", `${table.nameOf(character)} can do nothing now.`);
  openMenu(from, "Post with an action", grouped(items));
}
