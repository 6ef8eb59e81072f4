/** @import { Table } from "../connection/table.js" */
/** @import { RollRequest } from "../connection/wire.js" */
import { openAction } from "../dialogs/command.js";
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { resultRow } from "../drawing/results.js";

/**
 * The rolls that have been asked for. A player sees those that wait for one of her characters,
 * and the GM sees them all, with the results so far.
 * @param {Element} from @param {Table} table
 */
export function requestPanels(from, table) {
  const open = table.canAct ? (table.state?.requests ?? []) : [];
  return open
    .filter(({ waiting }) => waiting.some((id) => table.controls(id)))
    .map((request) =>
      h(
        "section.prompt",
        { "data-key": `request ${request.entry}`, "data-refusals": true },
        h("h2.eyebrow.brief", {}, `${table.isGm ? "You asked" : "The GM asks"} for a roll`),
        h("b.brief", {}, request.label),
        table.isGm && request.answers.map((answer) => resultRow(answer, (id) => table.nameOf(id))),
        request.waiting
          .filter((id) => table.controls(id))
          .map((id) => awaited(from, table, request, id)),
        table.isGm && ending(table, request),
      ),
    );
}

/** @param {Element} from @param {Table} table @param {RollRequest} request @param {string} id */
function awaited(from, table, request, id) {
  const [name, command] = [table.nameOf(id), answer(request, id)];
  const spends = Boolean(table.game?.request_form?.spends.length);
  const more = spends ? "Odds and points" : "Odds";
  const open = () =>
    openAction(from, table, {
      label: request.label,
      group: "",
      command,
      visibilities: ["table"],
      asks: [{ field: "spend" }],
      prompt: true,
      refusal: null,
    });
  return h(
    "div.row",
    { "data-key": id },
    h("span.grow.brief", {}, name, table.isGm && h("span.note", {}, " · waiting")),
    button(more, open, { look: "quiet", name: `${more} for ${name}` }),
    button("Roll", () => table.send(command), {
      look: table.isGm ? "plain" : "primary",
      icon: "dice",
      name: `Roll for ${name}`,
    }),
  );
}

/** @param {Table} table @param {RollRequest} request */
function ending(table, request) {
  async function rollForAll() {
    // One who has been knocked out since must not hold up the rest.
    /** @type {unknown[]} */
    const refusals = [];
    for (const id of request.waiting) {
      await table.send(answer(request, id)).catch((refusal) => refusals.push(refusal));
    }
    if (refusals.length) throw refusals[0];
  }
  return h(
    "div.row",
    {},
    request.waiting.length > 1 && button("Roll for them all", rollForAll),
    button("Stop waiting", () => table.send({ type: "close_request", request: request.entry })),
  );
}

/** @param {RollRequest} request @param {string} character */
function answer({ entry }, character) {
  return { type: "answer_request", character, request: entry };
}
