/** @import { RollRequest } from "../connection/wire.js" */
/** @import { Names } from "./card.js" */
import { h } from "./dom.js";

/** Everyone's answer to a request for a roll. @param {RollRequest} request @param {Names} nameOf */
export function resultsView({ label, answers, waiting }, nameOf) {
  const absent = (/** @type {string} */ id) =>
    h("p.row", {}, h("span.grow.brief", {}, nameOf(id)), h("span.note", {}, "Did not roll"));
  return [
    h("p.roll-title", {}, `Results: ${label}`),
    answers.map((answer) => resultRow(answer, nameOf)),
    waiting.map(absent),
  ];
}

/** @param {RollRequest["answers"][0]} answer @param {Names} nameOf */
export function resultRow({ character, total, success }, nameOf) {
  const outcome = success ? h("span.tag.cool", {}, "Success") : h("span.tag.bad", {}, "Failure");
  return h(
    "p.row",
    { "data-key": character },
    h("span.grow.brief", {}, nameOf(character)),
    h("b", {}, total),
    success !== null && outcome,
  );
}
