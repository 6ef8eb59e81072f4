// Whether an entry's dice are those that the promised seed gives.

/** @import { Die, Entry, Finding, Reading, Throw } from "./proof.js" */
import { seededFace, seedHash } from "./hashes.js";
import { eventsIn } from "./rolls.js";

/**
 * A die. `by` is the entry that drew it, and `action` the entry that it is for.
 * @typedef {{by: number, action: Entry, kind: string, isOpen: boolean,
 *   address: (string | number)[], face: number}} Drawn
 */

const SECRET_SEED = "rolled in private, from a seed that is never revealed.";

/** @param {Entry} entry @param {Reading} reading @param {Entry[]} entries */
export async function diceFindings(entry, reading, entries) {
  const drawn = drawnFor(entry, entries);
  const own = drawn.filter(({ action }) => action === entry);
  const findings = offTheRecord(reading, own).map(({ label }) =>
    ofDice("fails", `${label} does not show the dice on record.`),
  );
  const ofKind = (/** @type {string} */ wanted) => drawn.filter(({ kind }) => kind === wanted);
  const [open, entered, secret] = [ofKind("open"), ofKind("entered"), ofKind("private")];
  for (const by of new Set(open.map((each) => each.by))) {
    const together = open.filter((each) => each.by === by);
    findings.push(...(await againstSeed(by, together, entries)));
  }
  const shown = eventsIn(entry.shares).flatMap((e) => (e.type === "revealed" ? e.events : []));
  const gaps = [
    entered.length && `${diceWere(entered)} rolled by hand and typed in. No seed vouches for that.`,
    secret.length && `${diceWere(secret)} ${SECRET_SEED}`,
    shown.some(({ type }) => type === "rolled") && `It shows dice that were ${SECRET_SEED}`,
  ];
  return [...findings, ...gaps.flatMap((text) => (text ? ofDice("unchecked", text) : []))];
}

/** The rolls that show other faces than were drawn. @param {Reading} reading @param {Drawn[]} own */
function offTheRecord({ shares }, own) {
  const record = new Map(own.map((d) => [JSON.stringify([d.isOpen, d.address]), d.face]));
  return shares.flatMap(({ audience, events }) =>
    events.filter((roll) => {
      if (roll.type !== "rolled") return false;
      const { dice } = /** @type {Throw} */ (roll);
      const places = dice.map((die) =>
        JSON.stringify([audience === "table", addressOf(roll, die)]),
      );
      const versions = [dice.map((die) => die.face), places.map((place) => record.get(place))];
      return versions.some((faces) => JSON.stringify(faces) !== JSON.stringify(roll.faces));
    }),
  );
}

/**
 * The dice that were drawn for the entry, and those that it drew for earlier ones.
 * @param {Entry} entry @param {Entry[]} entries @returns {Drawn[]}
 */
function drawnFor(entry, entries) {
  return entries.flatMap(({ seq: by, shares, revisions }) =>
    [...shares, ...revisions]
      .filter((share) => entry.seq === by || entry.seq === share.entry)
      .flatMap((share) => {
        const action = /** @type {Entry} */ (entries.find(({ seq }) => seq === share.entry));
        const isOpen = share.audience === "table";
        return share.dice.flatMap((thrown) => {
          const kind = thrown.entered ? "entered" : isOpen ? "open" : "private";
          return thrown.dice.map((die) => {
            return { by, action, kind, isOpen, address: addressOf(thrown, die), face: die.face };
          });
        });
      }),
  );
}

/** Check the open dice that one entry drew. @param {number} by @param {Drawn[]} drawn @param {Entry[]} entries */
async function againstSeed(by, drawn, entries) {
  const events = entries.flatMap(({ seq, shares }) => eventsIn(shares).map((e) => ({ ...e, seq })));
  const promise = events.findLast(
    ({ seq, type }) => seq < by && ["session_started", "seed_revealed"].includes(type),
  );
  const reveal = events.find(
    ({ seq, type }) => seq > by && ["session_ended", "seed_revealed"].includes(type),
  );
  let rolled = `${diceWere(drawn)} rolled in entry ${by}`;
  if (!promise) return [ofDice("fails", `${rolled}, with no seed promised beforehand.`)];
  rolled += ` from the seed that was promised in entry ${promise.seq}`;
  if (!reveal) return [ofDice("waiting", `${rolled}. That seed is still secret.`)];
  if (reveal.seed === null) return [ofDice("unchecked", `${rolled}. That seed was lost.`)];
  if ((await seedHash(reveal.seed)) !== promise.seed_hash) {
    return [ofDice("fails", `${rolled}, but entry ${reveal.seq} reveals another.`)];
  }
  for (const { action, address, face } of drawn) {
    const due = await seededFace(reveal.seed, action.stamp, address);
    if (due !== face) return [ofDice("fails", `A die shows ${face}, but the seed gives ${due}.`)];
  }
  const holds = `${rolled}. Entry ${reveal.seq} reveals that seed, and it gives the same.`;
  const doubt =
    "That seed is newer than the roll that it was used for, so a host could have picked it.";
  const fromChain = promise.seed_hash === promise.seed;
  return !fromChain && drawn.some(({ action }) => action.seq < promise.seq)
    ? [ofDice("holds", holds), ofDice("unchecked", doubt)]
    : [ofDice("holds", holds)];
}

/** @param {Throw} thrown @param {Die} die */
function addressOf({ character, roll, attempt }, { kind, index, depth, sides }) {
  return [character, roll, attempt, kind, index, depth, sides];
}

/** @param {Drawn[]} drawn */
function diceWere({ length }) {
  return length === 1 ? "1 die was" : `${length.toLocaleString("en")} dice were`;
}

/** @param {Finding["status"]} status @param {string} text @returns {Finding} */
function ofDice(status, text) {
  return { topic: "dice", status, text };
}
