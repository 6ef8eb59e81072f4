"""What waits for one seat, across all its scenes."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from holotable.domain.commands.truce import yet_to_agree
from holotable.domain.log.history import History
from holotable.domain.plugin import real_time
from holotable.domain.plugin.view import View
from holotable.domain.state.character import Character
from holotable.domain.state.game import Combat
from holotable.domain.state.permanent import PermanentState

Kind = Literal[
    "turn", "skip", "truce", "request", "reaction", "invitation", "answer", "contest", "proposal"
]


class Waiting(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    key: str  # it stays the same for as long as this same thing waits
    text: str
    scene: str | None = None
    character: str | None = None
    entry: int | None = None


def waiting_for(view: View[Any], history: History) -> list[Waiting]:
    """The most pressing come first."""
    own = [each for each in view.cast() if each.id in view.seat.characters]
    fights = [(key, each.combat) for key, each in view.game.scenes.items() if each.combat]
    return [
        *(each for character in own for each in _asked_of(view, history, character)),
        *(each for scene, combat in fights for each in _in_fight(view, scene, combat)),
        *(each for character in own for each in _invitations(view, character)),
        *_answers(view, history.table.record),
        *(_for_the_gm(view, history.table.record) if view.seat.is_gm else ()),
    ]


def seconds_to_next_late_turn(view: View[Any]) -> int | None:
    """When more may be waiting, even though no entry has been made."""
    fights = (each.combat for each in view.game.scenes.values() if each.combat)
    own = (each for each in fights if set(each.order) & set(view.seat.characters))
    dues = (real_time.skip_from(view.game, each) for each in own)
    waits = (real_time.seconds_between(view.now, due) for due in dues if due and view.now)
    return min((each for each in waits if each > 0), default=None)


def _asked_of(view: View[Any], history: History, character: Character) -> Iterator[Waiting]:
    def asked(kind: Kind, entry: int, text: str) -> Waiting:
        key = f"{kind} {entry} {character.id}"
        return Waiting(kind, key, text, character.scene, character.id, entry)

    for entry in dict.fromkeys(offer.entry for offer in character.offers):
        # What she may add to her own action is no news to her.
        if history.entry(entry).stamp.seat != view.seat.name:
            labels = ", ".join(each.label for each in character.offers if each.entry == entry)
            yield asked("reaction", entry, f"{character.name} can react: {labels}")
    for request in view.game.requests:
        if character.id in request.waiting:
            yield asked("request", request.entry, f"{character.name} is to roll {request.label}")


def _in_fight(view: View[Any], scene: str, combat: Combat) -> Iterator[Waiting]:
    seat, place = view.seat, view.scene(scene).name
    acting = view.character(combat.turn) if combat.turn else None
    turn = f"{scene} {combat.round} {combat.turn}"
    due = real_time.skip_from(view.game, combat)
    overdue = due and view.now and real_time.seconds_between(due, view.now) >= 0
    if acting and (acting.id in seat.characters or (seat.is_gm and acting.npc)):
        yield Waiting("turn", f"turn {turn}", f"{acting.name}'s turn in {place}", scene, acting.id)
    elif overdue and set(combat.order) & set(seat.characters):
        whose = f"{acting.name}'s" if acting else "The"
        yield Waiting("skip", f"skip {turn}", f"{whose} turn in {place} can be skipped", scene)
    if combat.agreed and any(each.id in seat.characters for each in yet_to_agree(view, combat)):
        names = ", ".join(view.character(each).name for each in combat.agreed)
        yield Waiting("truce", f"truce {scene}", f"{names} would end the fight in {place}", scene)


def _invitations(view: View[Any], character: Character) -> Iterator[Waiting]:
    for key, scene in view.game.scenes.items():
        if character.id in scene.guests:
            text = f"{character.name} is invited to {scene.name}"
            yield Waiting("invitation", f"invitation {key} {character.id}", text, key, character.id)


def _answers(view: View[Any], record: PermanentState) -> Iterator[Waiting]:
    for each in record.answered:
        if each.seat == view.seat.name:
            text = (
                f"Your contest of entry {each.entry} was {'upheld' if each.upheld else 'dismissed'}"
            )
            reason = each.reason and f": {each.reason}"
            yield Waiting("answer", f"answer {each.id}", text + reason, entry=each.entry)


def _for_the_gm(view: View[Any], record: PermanentState) -> Iterator[Waiting]:
    for contest in record.contests:
        text = f"{contest.seat} contests entry {contest.entry}"
        yield Waiting("contest", f"contest {contest.id}", text, entry=contest.entry)
    for proposal in view.game.proposals:
        if proposal.sent_back is None:
            known = (
                view.game.characters.get(proposal.character) if proposal.was is not None else None
            )
            what = f"a change to {known.name}" if known else proposal.name
            text, key = f"{proposal.seat} proposes {what}", f"proposal {proposal.entry}"
            yield Waiting("proposal", key, text, None, proposal.character, proposal.entry)
