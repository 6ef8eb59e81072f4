"""What a proof shows, in plain words."""

from collections.abc import Iterator

from msgspec import Struct

from holotable.domain.log.hash_chain import digest, unseal
from holotable.projections.proof.dice import Finding, dice_findings
from holotable.projections.proof.evidence import Proof, link_of
from holotable.projections.proof.rolls import reading_of, story_of
from holotable.projections.proof.rules import Judgement

_UNCHECKED_RULES = {
    "older": "It was played under older rules, and today's give another result.",
    "hidden_commands": "Its command is hidden from this seat, so the rules were not checked.",
    "hidden_inputs": "It rests on something hidden from this seat, so the rules were not checked.",
    "other_rules": "The rules that decided it are not installed, so they were not checked.",
}


class Answer(Struct, frozen=True):
    entry: int
    story: list[str]  # what was rolled, and why
    findings: list[Finding]


def answer_from(proof: Proof) -> Answer:
    if broken := _broken_link(proof):
        text = f"Entry {broken} does not fit the chain: something in it has been changed."
        return Answer(proof.entry, [], [Finding("chain", "fails", text)])
    entries = {sealed.seq: unseal(sealed) for sealed in proof.entries}
    entry = entries[proof.entry]
    reading = reading_of(entry, entries.values())
    findings = [*dice_findings(entry, reading, entries), *_chain(proof), _rules(proof.rules)]
    return Answer(proof.entry, list(story_of(entry, reading, proof.names)), findings)


def _broken_link(proof: Proof) -> int | None:
    links: dict[int, tuple[list[str], str]] = {}
    for stretch in proof.chain:
        head = stretch.previous
        for seq, link in enumerate(stretch.links, stretch.after + 1):
            head = digest(head, str(seq), *link)
            links[seq] = link, head
        if head != stretch.head:
            return stretch.last
    unlinked = (each for each in proof.entries if links.get(each.seq) != (link_of(each), each.hash))
    return next((each.seq for each in unlinked), None)


def _chain(proof: Proof) -> Iterator[Finding]:
    stretch = next(each for each in proof.chain if each.after < proof.entry <= each.last)
    text = (
        f"It is in the chain: every hash holds from entry {stretch.after + 1} to entry "
        f"{stretch.last}, whose hash begins {stretch.head[:16]}."
    )
    yield Finding("chain", "holds", text)
    if len(proof.chain) > 1 or stretch.last < proof.latest:
        text = "The log is too long to follow further here. holotable verify follows all of it."
        yield Finding("chain", "unchecked", text)


def _rules(judgement: Judgement) -> Finding:
    cause = f" The difference: {judgement.cause}." if judgement.cause else ""
    if judgement.outcome == "same":
        return Finding("rules", "holds", "The rules give this result.")
    if judgement.outcome == "wrong":
        return Finding("rules", "fails", f"The rules do not give this result.{cause}")
    return Finding("rules", "unchecked", _UNCHECKED_RULES[judgement.outcome] + cause)
