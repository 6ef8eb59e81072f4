// What players have proposed: the notices that say so, and the GM's answer.

/** @import { Table } from "../connection/table.js" */
/** @import { Proposal, SheetReview } from "../connection/wire.js" */
import { Refusal } from "../connection/socket.js";
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { prose } from "../drawing/words.js";
import { budgetView, PRONOUNS, writtenView } from "../drawing/written.js";
import { fieldsOf } from "../forms/fields.js";
import { commandSchema } from "../forms/schema.js";
import { sendUnderFreeId } from "./arrivals.js";
import { settingOf } from "./command.js";
import { openForm } from "./dialog.js";
import { openEditCharacter } from "./edit-character.js";
import { openProposeCharacter } from "./propose.js";

/** @param {Element} owner @param {Table} table */
export function proposalNotices(owner, table) {
  const proposals = (table.canAct && table.state?.proposals) || [];
  if (!table.isGm) return proposals.map((each) => playersNotice(owner, table, each));
  const waiting = proposals.filter((each) => each.sent_back === null);
  const review = (/** @type {Proposal} */ each) =>
    button(`Review ${nameIn(table, each)}`, () => openReview(owner, table, each));
  const props = { "data-key": "proposals", "data-refusals": true };
  return waiting.length > 0 && h("div.warning", props, "For your approval:", waiting.map(review));
}

/** @param {Table} table @param {Proposal} proposal */
function nameIn(table, { character, name, was }) {
  return was ? table.nameOf(character) : (name ?? character);
}

/** @param {Element} owner @param {Table} table @param {Proposal} proposal */
function playersNotice(owner, table, proposal) {
  const { character, was, sent_back } = proposal;
  const name = nameIn(table, proposal);
  const subject = was ? `the change to ${name}` : name;
  const text =
    sent_back === null
      ? `The GM has yet to approve ${subject}.`
      : `The GM sent back ${subject}${sent_back ? `: ${sent_back}` : "."}`;
  const change = () =>
    was ? openEditCharacter(owner, table, character) : openProposeCharacter(owner, table, proposal);
  function withdraw() {
    const lead = "What you entered for it is not kept.";
    openForm(owner, { title: `Withdraw ${subject}?`, lead, verb: "Withdraw" }, null, () =>
      table.send({ type: "withdraw_character", character }),
    );
  }
  return h(
    "div.warning",
    { "data-key": `proposal ${character}` },
    h("span.brief", {}, text),
    (!was || table.controls(character)) && button("Change", change, { name: `Change ${name}` }),
    button("Withdraw", withdraw, { look: "quiet", name: `Withdraw ${name}` }),
  );
}

/** All that the GM would be approving. @param {Table} table @param {Proposal} proposal */
async function contentOf(table, { sheet, was, changes }) {
  if (was) return changes.map((line) => h("p.line", {}, line));
  /** @type {SheetReview} */
  const { budget, warnings, findings, tidied } = await table.query({ type: "review_sheet", sheet });
  const remarks = [...findings.map((each) => each.message), ...warnings];
  return [
    budgetView(budget),
    writtenView(settingOf(table).game, tidied ?? sheet),
    remarks.map((each) => h("p.hint", {}, prose(each))),
  ];
}

/** @param {Element} owner @param {Table} table @param {Proposal} proposal */
async function openReview(owner, table, proposal) {
  const setting = settingOf(table);
  const { seat, character, entry, pronouns, was } = proposal;
  const name = nameIn(table, proposal);
  const { reason } = commandSchema(setting.game, "decline_character").properties;
  const description = "If you send it back, what should change.";
  const why = fieldsOf(setting, { properties: { reason: { ...reason, description } } });

  /** @param {string} type @param {object} fields */
  function answer(type, fields) {
    if (!table.state?.proposals.some((each) => each.entry === entry && each.sent_back === null)) {
      const message = "This proposal has been changed, withdrawn or answered since you opened it.";
      throw new Refusal("unknown_proposal", message);
    }
    return { type, character, seat, ...fields };
  }
  let overwrite = false;
  async function approve() {
    if ((await why.read()).reason) {
      throw new Refusal("bad_field", "A reason goes only with Send back. Clear it to approve.");
    }
    if (!was) return sendUnderFreeId(table, name, (adds) => answer("approve_character", { adds }));
    try {
      return await table.send(answer("approve_character", { overwrite }));
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "sheet_changed")) throw error;
      overwrite = true;
      throw new Refusal(error.code, `${error.message} Approve again to put this in its place.`);
    }
  }
  async function decline() {
    await table.send(answer("decline_character", await why.read()));
    dialog.close();
  }
  const heading = {
    over: `${seat} proposes`,
    title: was ? `A change to ${name}` : name,
    lead: was ? "" : PRONOUNS[pronouns ?? "they"],
    verb: "Approve",
    beside: button("Send back", decline),
  };
  const dialog = openForm(owner, heading, [await contentOf(table, proposal), why.node], approve);
}
