"""Whether each open die is the one that its session's seed gives."""

from collections.abc import Iterable
from contextlib import suppress

from holotable.domain.events.game import SeedRevealed, SessionEnded, SessionStarted
from holotable.domain.events.story import Rolled
from holotable.domain.log.entry import Entry, gather
from holotable.domain.log.hash_chain import Damaged, unseal
from holotable.domain.log.history import AmendedEntry, Table
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import TABLE, Audience
from holotable.domain.state.dice import Throw, seed_hash, seeded_face
from holotable.domain.state.permanent import Promise
from holotable.projections.export import Export
from holotable.projections.verification.inquiry import Inquiry, require


class DiceCheck:
    def __init__(self, inquiry: Inquiry, export: Export) -> None:
        self._inquiry = inquiry
        self._seeds = _revealed_seeds(export)

    def check(self, entry: Entry, before: Table) -> None:
        own = AmendedEntry.of(entry)
        promise = before.record.promise
        self._check_faces(entry, own.dice, promise)
        self._check_rolls(own)
        revised: dict[int, list[tuple[Audience, Throw]]] = {}
        for audience, revision in entry.revisions():
            revised.setdefault(revision.entry, []).extend((audience, t) for t in revision.dice)
        if revised:
            for played in self._inquiry.log.history.span(min(revised) - 1, max(revised)):
                if played.entry.seq in revised:
                    self._check_faces(played.entry, revised[played.entry.seq], promise)
                    self._check_rolls(played)
        self._check_sessions(entry, before)

    def _check_sessions(self, entry: Entry, before: Table) -> None:
        record = before.record
        for event in entry.events:
            promise = record.promise
            if isinstance(event, SessionEnded | SeedRevealed) and event.seed is not None:
                kept = promise and seed_hash(bytes.fromhex(event.seed)) == promise.seed_hash
                require(kept, "the seed that it reveals is not the one that was promised")
            if isinstance(event, SeedRevealed) and promise:
                require(promise.used, "it skips a seed from which no die was drawn")
                if promise.chained:
                    require(event.seed_hash == event.seed, "the next seed is not from the chain")
                else:
                    self._inquiry.skip("unchained_seeds", entry.seq)
            elif isinstance(event, SessionStarted):
                in_turn = event.session == before.game.session + 1 and not promise
                require(in_turn, "it starts a session out of turn")
            record = event.evolve_record(record)

    def _check_faces(
        self, entry: Entry, drawn: Iterable[tuple[Audience, Throw]], promise: Promise | None
    ) -> None:
        """`promise` is the one in force when the dice were drawn, which a reroll does later."""
        seed = self._seeds.get(promise.seed_hash) if promise else None
        inquiry, stamp = self._inquiry, entry.stamp
        for audience, thrown in drawn:
            require(promise, "it rolls dice with no session open")
            for die in thrown.dice:
                require(1 <= die.face <= die.sides, f"a d{die.sides} shows {die.face}")
                if thrown.entered or audience != TABLE:
                    inquiry.skip("entered_dice" if thrown.entered else "hidden_dice", entry.seq)
                elif seed is None:
                    inquiry.skip("unrevealed_dice", entry.seq)
                else:
                    face = seeded_face(seed, stamp.seat, stamp.key, thrown.address(die))
                    require(face == die.face, f"a die shows {die.face}; the seed gives {face}")
                    inquiry.counts["dice"] += 1

    def _check_rolls(self, played: AmendedEntry) -> None:
        """Even where the rules cannot be decided again, a roll must show the dice on record.

        An open roll must show open dice, or else it could escape the seed.
        """
        drawn = [(to == TABLE, each, die) for to, each in played.dice for die in each.dice]
        record = {(is_open, t.address(die)): (die.face, t.entered) for is_open, t, die in drawn}
        require(len(record) == len(drawn), "a die was drawn twice")
        for addressed in gather(played.shares):
            if isinstance(roll := addressed.event, Rolled):
                places = (
                    (addressed.audience == TABLE, roll.throw.address(die)) for die in roll.dice
                )
                found = [record.get(place, (None, False)) for place in places]
                rerolls = played.standing.attempt(roll.character, roll.roll)
                require(
                    roll.faces == roll.throw.faces == tuple(face for face, _ in found)
                    and roll.entered == any(entered for _, entered in found)
                    and roll.attempt <= rerolls + self._inquiry.undisclosed(played),
                    f"the {roll.roll} roll does not show the dice on record",
                )


def _revealed_seeds(export: Export) -> dict[str, bytes]:
    """By their hashes. A seed comes after its dice, so the log is read for seeds first."""
    seeds = {}
    with suppress(Damaged, Refusal, ValueError):  # the second reading reports it, in its turn
        for sealed in export.sealed():
            if any('"seed"' in (part.body or "") for part in sealed.parts):
                for event in unseal(sealed).events:
                    if isinstance(event, SessionEnded | SeedRevealed) and event.seed:
                        seeds[seed_hash(bytes.fromhex(event.seed))] = bytes.fromhex(event.seed)
    return seeds
