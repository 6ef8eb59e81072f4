// What an entry rolled and why, read from the hashed parts of a proof and from nothing else.

/** @import { Json } from "../connection/wire.js" */
/** @import { Entry, Reading, Sealed, Share } from "./proof.js" */

/** @param {Sealed} sealed @returns {Entry} */
export function unseal({ seq, parts }) {
  const open = parts.flatMap(({ audience, body }) =>
    body === undefined ? [] : [{ ...JSON.parse(body), audience }],
  );
  /** @type {(entry: number, audience: string, held: Json) => Share} */
  const share = (entry, audience, { events = [], dice = [] }) => {
    return { entry, audience, dice, events: events.map((/** @type {Json[]} */ each) => each[1]) };
  };
  return {
    seq,
    stamp: open.find((part) => part.audience === "table").stamp,
    shares: open.map((part) => share(seq, part.audience, part)),
    revisions: open.flatMap(({ audience, revisions = [] }) =>
      revisions.map((/** @type {Json} */ each) => share(each.entry, audience, each)),
    ),
  };
}

/** @param {Share[]} shares */
export function eventsIn(shares) {
  return shares.flatMap((share) => share.events);
}

/**
 * An entry as amended or, if it no longer stands, as played.
 * @param {Entry} entry @param {Entry[]} entries @returns {Reading}
 */
export function readingOf(entry, entries) {
  const latest = new Map(entry.shares.map((share) => [share.audience, share]));
  let amendedIn = null;
  for (const { seq, revisions } of entries) {
    for (const revision of revisions.filter((each) => each.entry === entry.seq)) {
      latest.set(revision.audience, revision);
      amendedIn = seq;
    }
  }
  const shares = [...latest.values()].sort((a, b) => (a.audience < b.audience ? -1 : 1));
  const stands = !eventsIn(shares).some(({ type }) => type === "voided" || type === "lapsed");
  return { shares: stands ? shares : entry.shares, amendedIn, stands };
}

/** @param {Entry} entry @param {Reading} reading @param {Record<string, string>} names */
export function storyOf({ revisions }, { shares, amendedIn, stands }, names) {
  const nameOf = (/** @type {string} */ id) => (Object.hasOwn(names, id) ? `${names[id]}` : id);
  const story = told(shares, nameOf);
  const rerolled = new Set(revisions.filter(({ dice }) => dice.length).map(({ entry }) => entry));
  for (const seq of [...rerolled].sort((a, b) => a - b)) {
    const revised = revisions.filter(({ entry }) => entry === seq);
    story.push(...told(revised, nameOf).map((line) => `Entry ${seq}: ${line}`));
  }
  if (!amendedIn) return story;
  return stands
    ? [...story, `This is how it stands since entry ${amendedIn} changed it.`]
    : [...story, `This is how it was played. Since entry ${amendedIn} it no longer stands.`];
}

/** @param {Share[]} shares @param {(id: string) => string} nameOf */
function told(shares, nameOf) {
  const events = eventsIn(shares);
  return events.flatMap((event) => {
    if (event.type === "power_declared") return `${nameOf(event.character)} used ${event.name}.`;
    if (event.type !== "rolled") return [];
    const explained = events.findLast(
      ({ type, character, roll }) =>
        type === "roll_explained" && character === event.character && roll === event.roll,
    );
    return rollInWords({ ...event, ...explained }, nameOf(event.character));
  });
}

/** @param {Json} roll @param {string} name */
function rollInWords(roll, name) {
  const who = name ? `${name} rolled` : "Rolled";
  let said = `${who} ${roll.label}: ${roll.faces.join(", ")}, for a total of ${roll.total}`;
  if (roll.target !== null) said += ` against ${roll.target}`;
  if (roll.success !== null) {
    said += roll.overruled ? ". The GM ruled it" : ". That is";
    said += roll.success ? " a success" : " a failure";
  }
  const sum = roll.faces.reduce((/** @type {number} */ a, /** @type {number} */ b) => a + b, 0);
  const unexplained = roll.character && !roll.terms.length && sum !== roll.total;
  const source = unexplained
    ? " Its modifiers are not listed here."
    : termsInWords("roll", roll.terms);
  return `${said}.${source}${termsInWords("target", roll.target_terms)}`;
}

/** @param {string} what @param {{source: string, value: string}[]} terms */
function termsInWords(what, terms) {
  const listed = terms.map(({ source, value }) => `${source} ${value}`).join(", ");
  return terms.length ? ` The ${what} comes from ${listed}.` : "";
}
