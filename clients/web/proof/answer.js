// What a proof shows. It is the answer of projections/proof/, word for word, worked out afresh.

/** @import { Answer, Entry, Finding, Proof, Sealed } from "./proof.js" */
import { diceFindings } from "./dice.js";
import { digest } from "./hashes.js";
import { readingOf, storyOf, unseal } from "./rolls.js";

/** @type {Record<string, string>} */
const UNCHECKED_RULES = {
  older: "It was played under older rules, and today's give another result.",
  hidden_commands: "Its command is hidden from this seat, so the rules were not checked.",
  hidden_inputs: "It rests on something hidden from this seat, so the rules were not checked.",
  other_rules: "The rules that decided it are not installed, so they were not checked.",
};

/**
 * `hashes` are those that it has worked out, by entry.
 * @param {Proof} proof @returns {Promise<{answer: Answer, hashes: Map<number, string>}>}
 */
export async function answerFrom(proof) {
  /** @type {Map<number, string>} */
  const hashes = new Map();
  /** @type {(story: string[], findings: Finding[]) => {answer: Answer, hashes: typeof hashes}} */
  const result = (story, findings) => ({ answer: { entry: proof.entry, story, findings }, hashes });
  /** @param {string} text */
  const failure = (text) => result([], [{ topic: "chain", status: "fails", text }]);
  try {
    const broken = await brokenLink(proof, hashes);
    if (broken !== null) {
      return failure(`Entry ${broken} does not fit the chain: something in it has been changed.`);
    }
    const entries = proof.entries.map(unseal).sort((a, b) => a.seq - b.seq);
    const entry = /** @type {Entry} */ (entries.find(({ seq }) => seq === proof.entry));
    const reading = readingOf(entry, entries);
    const dice = await diceFindings(entry, reading, entries);
    const findings = [...dice, ...chainFindings(proof), rulesFinding(proof)];
    return result(storyOf(entry, reading, proof.names), findings);
  } catch (error) {
    // A proof that has been tampered with may lack anything, or hold anything.
    return failure(`The proof is not whole, so it shows nothing (${error}).`);
  }
}

/** @param {Proof} proof @param {Map<number, string>} hashes to fill in */
async function brokenLink({ chain, entries }, hashes) {
  /** The hash before each entry. @type {Map<number, string>} */
  const before = new Map();
  let last = 0;
  for (const { after, previous, links, head } of chain) {
    // Stretches that meet must join, or a kept head would seem to cover what it does not.
    if (after < last || previous !== (hashes.get(after) ?? previous)) return after + 1;
    let hash = previous;
    last = after;
    for (const link of links) {
      before.set(++last, hash);
      hash = await digest([hash, String(last), ...link]);
      hashes.set(last, hash);
    }
    if (hash !== head) return last;
  }
  for (const sealed of entries) {
    const hash = await hashOf(sealed, before.get(sealed.seq) ?? "");
    if (hash !== sealed.hash || hash !== hashes.get(sealed.seq)) return sealed.seq;
  }
  return null;
}

/** An entry's hash, from the very text of each part that is there. @param {Sealed} sealed @param {string} previous */
async function hashOf({ seq, parts }, previous) {
  const covered = [];
  for (const { audience, commitment, salt = "", body } of parts) {
    covered.push(audience, body === undefined ? commitment : await digest([salt, body]));
  }
  return digest([previous, String(seq), ...covered]);
}

/** @param {Proof} proof @returns {Finding[]} */
function chainFindings({ chain, entry, latest }) {
  const { after, links, head } = /** @type {Proof["chain"][0]} */ (
    chain.findLast((each) => each.after < entry)
  );
  const last = after + links.length;
  const holds =
    `It is in the chain: every hash holds from entry ${after + 1} to entry ${last}, ` +
    `whose hash begins ${head.slice(0, 16)}.`;
  /** @type {Finding[]} */
  const findings = [{ topic: "chain", status: "holds", text: holds }];
  if (chain.length > 1 || last < latest) {
    const text = "The log is too long to follow further here. holotable verify follows all of it.";
    findings.push({ topic: "chain", status: "unchecked", text });
  }
  return findings;
}

/** @param {Proof} proof @returns {Finding} */
function rulesFinding({ rules: { outcome, cause } }) {
  const [topic, why] = [/** @type {const} */ ("rules"), cause && ` The difference: ${cause}.`];
  if (outcome === "same") return { topic, status: "holds", text: "The rules give this result." };
  if (outcome === "wrong") {
    return { topic, status: "fails", text: `The rules do not give this result.${why}` };
  }
  return { topic, status: "unchecked", text: UNCHECKED_RULES[outcome] + why };
}
