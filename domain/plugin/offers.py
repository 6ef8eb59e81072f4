"""The offers of one action. They are made when it is over, and it is known what each is worth."""

from collections.abc import Iterator
from typing import NamedTuple

from holotable.domain.events.sheet import Offered
from holotable.domain.state.audience import Audience
from holotable.domain.state.character import Character, Offer
from holotable.domain.state.game import Game


class _Pending(NamedTuple):
    character: str
    offer: Offer
    unseen: str | None  # its label if her player does not see the action; if empty, it is not made


class PendingOffers:
    def __init__(self, before: Game) -> None:
        self._before = before
        self._pending: list[_Pending] = []

    def find(self, command: dict[str, object]) -> Offer | None:
        return next((each.offer for each in self._pending if each.offer.command == command), None)

    def put(self, character: str, offer: Offer, unseen: str | None = None) -> None:
        """It takes the place of any earlier offer of the same command."""
        commands = [each.offer.command for each in self._pending]
        place = commands.index(offer.command) if offer.command in commands else len(commands)
        self._pending[place : place + 1] = [_Pending(character, offer, unseen)]

    def withdraw(self, character: str) -> None:
        self._pending = [each for each in self._pending if each.character != character]

    def events(self, after: Game) -> Iterator[tuple[Offered, Audience | None]]:
        """An unseen hit can be answered if it shows on her sheet. Nothing more is said of it."""
        told = set()
        for character, offer, unseen in self._pending:
            if unseen is None:
                yield Offered(character, offer), Audience(offer.audience or "") or None
            elif unseen and not offer.moot and (character, unseen) not in told:
                told.add((character, unseen))
                if _shows(self._before.characters[character], after.characters[character]):
                    yield Offered(character, Offer(offer.entry, offer.command, unseen)), None


def _shows(was: Character, now: Character) -> bool:
    return (was.conditions, was.pools) != (now.conditions, now.pools)
