/** @import { Child } from "../drawing/dom.js" */
/** @import { Answer, Finding } from "./proof.js" */
import { h } from "../drawing/dom.js";

/** From worst to best. The worst among the findings gives the headline.
 * @type {[Finding["status"], sign: string, meaning: string, headline: string][]} */
const STATUSES = [
  ["fails", "✗", "Failed", "This does not check out."],
  ["waiting", "…", "Not yet", "The dice can be checked once the seed is revealed."],
  ["unchecked", "?", "Not checked", "Nothing is wrong in what could be checked."],
  ["holds", "✓", "Checked", "This checks out."],
];

const TOPICS = { dice: "Dice", chain: "History", rules: "Rules, by the server's word" };

/**
 * @param {Answer} answer @param {string} whose who worked it out
 * @param {Child} next what to do about it, shown under the headline
 */
export function answerView({ story, findings }, whose, next = null) {
  const worst = STATUSES.find(([status]) => findings.some((each) => each.status === status));
  return h(
    "div.proof",
    {},
    h("p.headline", { role: "status", "data-status": worst?.[0] }, worst?.[3]),
    next,
    story.map((line) => h("p", {}, line)),
    h("ul", {}, findings.map(findingView)),
    h("p.note", {}, whose),
  );
}

/** @param {Finding} finding */
function findingView({ topic, status, text }) {
  const [, sign, meaning] = STATUSES.find(([each]) => each === status) ?? [];
  return h(
    "li",
    { "data-status": status },
    h("span.sign", { role: "img", "aria-label": meaning }, sign),
    h("p", {}, h("b", {}, `${TOPICS[topic]}. `), text),
  );
}
