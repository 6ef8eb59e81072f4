// A player makes a character, for the GM to approve.

/** @import { Table } from "../connection/table.js" */
/** @import { Proposal, Template } from "../connection/wire.js" */
import { button, emptyState } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { idFor } from "./arrivals.js";
import { openForm } from "./dialog.js";
import { sentBack } from "./edit-character.js";
import { newSheet, templatesOf, whoFields } from "./new-sheet.js";

/** What a player with no character sees first.
 * @param {Element & {redraw(): void}} owner @param {Table} table */
export function newcomersWelcome(owner, table) {
  const proposal = table.state?.proposals.find((each) => !each.was);
  if (proposal) {
    const [title, advice] =
      proposal.sent_back === null
        ? [`${proposal.name} is with the GM`, "Meanwhile you can read the log, and post in it."]
        : [`${proposal.name} has been sent back`, "Choose Change, above, and send it again."];
    return emptyState("clock", title, h("p", {}, advice));
  }
  /** @param {Template} template */
  function tile({ name, summary, sheet }) {
    const onclick = () => openProposeCharacter(owner, table, { sheet });
    return h("button.tile", { onclick }, h("strong", {}, name), h("span.note", {}, ` ${summary}`));
  }
  const tiles = templatesOf(table, owner.redraw).map(tile);
  return h(
    "div.stack.newcomer",
    {},
    h("h2", {}, "Make your character"),
    h("p.note", {}, "Choose a start, and change whatever you like. Then the GM approves it."),
    h("div.tiles", {}, tiles),
    button("Start from nothing", () => openProposeCharacter(owner, table), {
      look: "dashed",
      icon: "plus",
    }),
  );
}

/**
 * `draft` has a template's sheet, or is a proposal to mend.
 * @param {Element} from @param {Table} table @param {Partial<Proposal>} draft
 */
export function openProposeCharacter(from, table, draft = {}) {
  const scenes = Object.keys(table.state?.scenes ?? {}).length > 1 ? ["scene"] : [];
  const who = whoFields(table, "propose_character", draft, scenes);
  const sheet = newSheet(table, draft.sheet);
  const heading = {
    title: "Make your character",
    lead: "Only a name is needed. Nobody but the GM sees this until it is approved.",
    verb: "Send to the GM",
    wide: true,
  };
  const content = [sentBack(draft.sent_back), who.node, sheet.budget, sheet.node];
  openForm(from, heading, content, async () => {
    const fields = { ...(await who.read()), sheet: await sheet.read() };
    const { characters = {}, proposals = [] } = table.state ?? {};
    // Under the id of this seat's character or proposal, it would be a change to that one.
    const taken = [...Object.keys(characters), ...proposals.map((each) => each.character)];
    const stem = idFor(fields.name);
    const free = taken.includes(stem) ? `${stem}-${table.seq + 1}` : stem;
    await table.send({ type: "propose_character", character: draft.character ?? free, ...fields });
  });
}
