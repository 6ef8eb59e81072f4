"""What an entry can be found by.

Every term is read off a card as one audience sees it. So a seat that is matched only against its
own audiences' terms can find nothing that its history would not show it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

from holotable.domain.events import AnyEvent, Revealed, sheet, story
from holotable.domain.log.history import History
from holotable.domain.state.audience import (
    GM,
    TABLE,
    Audience,
    Seat,
    is_controllers,
    may_see,
    members_of,
    only,
    reader_of,
)
from holotable.domain.validation.names import slug
from holotable.projections.views.history import Card, card_of, with_games

_LONGEST_WORD = 40
# Scripts that are written without spaces: Thai, kana and Chinese characters.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_SYMBOLS = "\u2600-\u27bf\U0001f000-\U0001faff"
_ALONE = f"{_UNSPACED}{_SYMBOLS}"
_WORD = re.compile(f"[{_ALONE}]|[^\\W_{_ALONE}]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_APOSTROPHE = re.compile("['\u2019\u02bc]")
# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_CHARACTER_FIELDS = ("character", "characters", "target", "targets")


class Term(NamedTuple):
    """A word, or the value of a filter."""

    kind: str
    value: str = ""


WORD = "word"
ANY_ENTRY = Term("entry")
AMENDED = Term("amended")
CONTESTED = Term("contested")


class Findable(NamedTuple):
    """One audience's card of an entry, with its terms as it stands and as it was played."""

    card: Card
    as_amended: set[Term]
    as_played: set[Term]


def words(text: str) -> list[Term]:
    """What is typed, without case, accents or punctuation. "Twi'lek" is one word."""
    return _split(_APOSTROPHE.sub("", _plain(text)))


def power_term(power: str) -> Term:
    """A power goes by its id or its name."""
    return Term("power", slug(power) or power)


def success_term(success: bool, character: str | None = None) -> Term:
    return Term("success" if success else "failure", character or "")


def audiences_of(seat: Seat) -> list[Audience]:
    """Those whose terms a seat is matched against. The GM's cards hold all the others'."""
    if may_see(seat, GM):
        return [TABLE, GM]
    characters = [Audience(f"character:{key}") for key in seat.characters]
    return [TABLE, only(seat), *characters, *(_both(only(seat), each) for each in characters)]


def findables(
    history: History, after: int, upto: int
) -> Iterator[tuple[int, dict[Audience, Findable]]]:
    """For each entry, what the table sees, and then each audience that sees something more."""
    for played, before, game in with_games(history, after, upto):
        views: dict[Audience, Findable] = {}
        for audience, reader, narrower in _readers([TABLE, *played.entry.parts, *played.shares]):
            card = card_of(history, played, reader, before, game.session)
            if all(card != views[each].card for each in narrower if each in views):
                views[audience] = _findable(card)
        yield played.entry.seq, views


def _readers(audiences: Iterable[Audience]) -> Iterator[tuple[Audience, Seat, list[Audience]]]:
    """Each audience with a reader, and the audiences whose cards she may merely be repeating.

    A sender's share and a sheet's can together tell what neither does alone, such as that
    points were spent on an action that has lapsed. So each such pair is an audience too.
    So can two sheets' shares, whose cards are kept to show that their one player sees a sum.
    """
    readers = {each: reader_of(each) for each in _by_member(audiences)}
    sheets = [each for each in readers if is_controllers(each)]
    for audience, reader in readers.items():
        yield audience, reader, [] if audience in sheets and len(sheets) > 1 else [TABLE]
    senders = [audience for audience, reader in readers.items() if reader.name]
    for sender, sheet_readers in product(senders, sheets):
        reader = Seat(readers[sender].name, "player", readers[sheet_readers].characters)
        yield _both(sender, sheet_readers), reader, [TABLE, sender, sheet_readers]


def _both(one: Audience, other: Audience) -> Audience:
    return Audience(f"both:{one}\n{other}")


def _by_member(audiences: Iterable[Audience]) -> Iterator[Audience]:
    """A seat cannot list the circles that it is in, so each member is indexed by herself."""
    for audience in audiences:
        yield from [Audience(f"character:{key}") for key in members_of(audience)] or [audience]


def _findable(card: Card) -> Findable:
    always = {ANY_ENTRY, Term("seat", card.seat), Term("session", str(card.session))}
    if card.scene:
        always.add(Term("scene", card.scene))
    if card.as_played or card.corrected:
        always.add(AMENDED)
    now = always | _told(card.corrected or card.command, card.events, card.lines)
    if card.as_played is None:
        return Findable(card, now, now)
    then = always | _told(card.command, card.as_played.events, card.as_played.lines)
    if card.status != "stands":  # it is still found by what it was, but has no outcome
        now |= {each for each in then if each.kind not in ("success", "failure")}
    return Findable(card, now, then)


def _told(command: dict[str, Any] | None, events: list[AnyEvent], lines: list[str]) -> set[Term]:
    text = "\n".join(lines)
    terms = {*words(text), *_event_terms(events)}
    if _APOSTROPHE.search(text):  # so that "l'épée" is also found by "epee"
        terms.update(_split(_plain(text)))
    for field in _CHARACTER_FIELDS:
        value = (command or {}).get(field)
        named = value if isinstance(value, list) else [value]
        terms.update(Term("character", each) for each in named if isinstance(each, str))
    return terms


def _event_terms(events: Iterable[AnyEvent]) -> Iterator[Term]:
    for event in events:
        if event.about:
            yield Term("character", event.about)
        if power := getattr(event, "power", None):
            yield power_term(power)
        if isinstance(event, Revealed):
            yield from _event_terms(event.events)
        elif isinstance(event, story.PowerDeclared):
            yield power_term(event.name)
            yield from (Term("character", each) for each in event.targets)
        elif isinstance(event, sheet.EffectBegan | sheet.EffectChanged) and event.effect.power:
            yield power_term(event.effect.power)
        elif isinstance(event, story.Rolled) and event.success is not None:
            yield success_term(event.success)
            yield success_term(event.success, event.character)


def _plain(text: str) -> str:
    apart = unicodedata.normalize("NFKD", text).casefold()
    return _NOT_ASCII.sub(_plain_letter, apart)


def _plain_letter(found: re.Match[str]) -> str:
    return "" if unicodedata.combining(found[0]) else found[0].translate(_PLAIN_LETTERS)


def _split(plain: str) -> list[Term]:
    return [Term(WORD, word[:_LONGEST_WORD]) for word in _WORD.findall(plain)]
