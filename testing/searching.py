"""A seat's search finds what its history shows, and nothing else."""

import re
import unicodedata
from collections.abc import Iterator
from random import Random

import msgspec

from holotable.domain.state.audience import ALL_SEEING, ONLOOKER, Seat
from holotable.projections.views.history import Card, cards
from holotable.server.application.queries.search import SearchQuery
from holotable.server.application.table_repository import TableRepository

_WORD = re.compile(r"(?<!\w)[a-z][a-z0-9]{3,30}")
_WORDS_TRIED = 12


def search_faults(repository: TableRepository, seat: Seat, random: Random) -> Iterator[str]:
    """Try words that only the GM has read, words that the seat has, and every character."""
    history = repository.history
    whole, own, public = (
        list(cards(history, 0, history.table.seq, each)) for each in (ALL_SEEING, seat, ONLOOKER)
    )
    found = SearchQuery().every_card(repository, seat)
    if found != own[::-1]:
        stale = [card.seq for card in own if card not in found]
        yield f"a search has other cards than the history, for entries {stale}"

    known = {word for card in own for word in _WORD.findall(_text(card))}
    unknown = {word for card in whole for word in _WORD.findall(_text(card))} - known
    # Where a seat reads the full story in place of the table's short one, it may find either.
    readable = {a.seq: _letters(_text(a) + _text(b)) for a, b in zip(own, public, strict=True)}
    for words in (sorted(known), sorted(unknown)):
        for word in random.sample(words, min(_WORDS_TRIED, len(words))):
            hits = {card.seq for card in SearchQuery(word).every_card(repository, seat)}
            if extra := [seq for seq in hits if word not in readable[seq]]:
                yield f"the word {word} finds entries {extra}, which do not show it"
            if missed := {card.seq for card in own if word in _WORD.findall(_text(card))} - hits:
                yield f"the word {word} misses entries {missed}"

    for key in history.table.record.used_ids:
        for card in SearchQuery(character=key).every_card(repository, seat):
            if msgspec.json.encode(key) not in msgspec.json.encode(card):
                yield f"the character {key} finds entry {card.seq}, which does not show her"


def _text(card: Card) -> str:
    undone = card.as_played.lines if card.as_played and card.status != "stands" else []
    return "\n".join([*card.lines, *undone]).lower()


def _letters(text: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", text))
