// Checking one entry: its dice, its place in the chain, and its result.

/** @import { Table } from "../connection/table.js" */
/** @import { Answer, Finding, Proof } from "../proof/proof.js" */
import { Refusal } from "../connection/socket.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { when } from "../drawing/words.js";
import { checkbox } from "../forms/inputs.js";
import { answerFrom } from "../proof/answer.js";
import { canHash, digest } from "../proof/hashes.js";
import { unseal } from "../proof/rolls.js";
import { proofFile } from "../proof/saved.js";
import { answerView } from "../proof/view.js";
import { openDialog } from "./dialog.js";
import { save } from "./record.js";

const OWN_ANSWER = "This browser worked out the dice and the hashes for itself.";
const SERVERS_ANSWER =
  "This is the server's own answer, since a page on plain http cannot work out hashes. " +
  "For an answer that does not rest on the server, save the proof and open the file.";

/** @param {Element} from @param {Table} table @param {number} entry */
export async function openCheck(from, table, entry) {
  const shown = h("div");
  const shape = { description: "Otherwise the file holds only what the whole table sees." };
  const secrets = checkbox({ title: "Include secrets", shape, value: false, required: false });

  async function check() {
    /** @type {{proof: Proof, answer: Answer}} */
    const { proof, answer: theirs } = await table.query({ type: "proof", entry });
    const answer = canHash() ? await ownAnswer(table, proof) : theirs;
    const waiting = answer.findings.some(({ status }) => status === "waiting");
    patch(shown, answerView(answer, canHash() ? OWN_ANSWER : SERVERS_ANSWER, waiting && offer()));
    secrets.node.hidden = !holdsSecrets(proof);
  }

  function offer() {
    if (!table.canAct) return h("p.hint", {}, "Any player can reveal it, here on this card.");
    const note = "The table sees that you did. Play goes on with a new secret seed.";
    return h(
      "div",
      { "data-refusals": true },
      button("Reveal the seed and check", reveal, { look: "primary", icon: "eye" }),
      h("p.note", {}, note),
    );
  }

  async function reveal() {
    await table.send({ type: "reveal_seed" }).catch((error) => {
      // Either of these means that someone else has revealed it meanwhile.
      const done = error instanceof Refusal && ["seed_unused", "no_session"].includes(error.code);
      if (!done) throw error;
    });
    await check();
  }

  async function saveProof() {
    const { proof } = await table.query({ type: "proof", entry, public: !secrets.read() });
    save(await proofFile(proof));
  }

  await check();
  const style = h("link", {
    rel: "stylesheet",
    href: new URL("../styles/proof.css", import.meta.url),
  });
  openDialog(from, { title: `Check entry ${entry}` }, [
    h("div.dialog-body", { tabindex: 0 }, style, shown, secrets.node),
    h(
      "footer",
      { "data-refusals": true },
      button("Save the proof", saveProof, { icon: "download" }),
    ),
  ]);
}

/** The proof's answer, and what only this browser can add to it. @param {Table} table @param {Proof} proof */
async function ownAnswer(table, proof) {
  const { answer, hashes } = await answerFrom(proof);
  if (answer.findings.some(({ status }) => status === "fails")) return answer;
  const own = [...(await ownId(table, proof, answer)), ...keptHead(table, proof.entry, hashes)];
  const topics = ["dice", "chain", "rules"];
  const findings = [...answer.findings, ...own];
  findings.sort((a, b) => topics.indexOf(a.topic) - topics.indexOf(b.topic));
  return { ...answer, findings };
}

/** A die follows from its command's id, so a host who could swap the id could pick the die.
 * @param {Table} table @param {Proof} proof @param {Answer} answer @returns {Promise<Finding[]>} */
async function ownId(table, { entries, entry }, { findings }) {
  const stamp = entries.map(unseal).find(({ seq }) => seq === entry)?.stamp;
  const seeded = findings.some(({ topic, status }) => topic === "dice" && status === "holds");
  if (!seeded || stamp?.seat !== table.seat) return [];
  const keys = await Promise.all(table.sentIds.map((id) => digest([id])));
  const text = "It was rolled under a number that this browser chose, so the host did not pick it.";
  const chosen = keys.some((key) => key.startsWith(stamp.key) && stamp.key.length === 32);
  return chosen ? [{ topic: "dice", status: "holds", text }] : [];
}

/** @param {Table} table @param {number} entry @param {Map<number, string>} hashes @returns {Finding[]} */
function keptHead(table, entry, hashes) {
  const known = table.heads.all.filter(({ seq }) => hashes.has(seq));
  const other = known.find(({ seq, hash }) => hashes.get(seq) !== hash);
  if (other) {
    const text = `This browser saw another entry ${other.seq} (${when(other.seen)}).`;
    return [{ topic: "chain", status: "fails", text }];
  }
  // A later hash covers the entry only if the chain was followed all the way to it.
  let last = entry;
  while (hashes.has(last + 1)) last++;
  const witness = known.find(({ seq }) => entry <= seq && seq <= last);
  if (!witness) return [];
  const text = `It is unchanged since this browser saw entry ${witness.seq} (${when(witness.seen)}).`;
  return [{ topic: "chain", status: "holds", text }];
}

/** @param {Proof} proof */
function holdsSecrets({ entries }) {
  const shares = entries.map(unseal).flatMap(({ shares, revisions }) => [...shares, ...revisions]);
  return shares.some(({ audience, events }) => audience !== "table" && events.length > 0);
}
