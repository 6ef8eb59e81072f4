"""The cup from which one action's dice come: the record first, and only then a fresh draw."""

from collections.abc import Callable, Iterable, Sequence

from holotable.domain.edits import Standing
from holotable.domain.log.entry import Stamp
from holotable.domain.state.audience import TABLE, Audience
from holotable.domain.state.dice import Address, Dice, Seeds, Throw, seeded_face, throw

Draw = Callable[[Stamp, Address, Audience], int]
OnRecord = Iterable[tuple[Audience, Throw]]


class NoSeed(Exception):
    """A die is needed, and no session is open."""


def drawing_from(seeds: Seeds | None) -> Draw:
    def draw(stamp: Stamp, address: Address, audience: Audience) -> int:
        if seeds is None:
            raise NoSeed
        seed = seeds.open if audience == TABLE else seeds.hidden
        return seeded_face(seed, stamp.seat, stamp.key, address)

    return draw


def stand_in(stamp: Stamp, address: Address, audience: Audience) -> int:
    """A middling face, for looking ahead without a seed."""
    return (address.sides + 1) // 2


class DiceSource:
    def __init__(
        self, stamp: Stamp, draw: Draw, standing: Standing | None = None, recorded: OnRecord = ()
    ) -> None:
        self.stamp = stamp
        self.standing = standing or Standing()
        self.recorded = list(recorded)
        self.drawn: list[tuple[Audience, Throw]] = []  # what this cup adds to the record
        self._draw = draw
        # Open and private dice are kept apart, so that an open roll can always be checked.
        self._faces: dict[tuple[bool, Address], int] = {}
        self._entered: set[tuple[bool, Address]] = set()
        self._learn(self.recorded)

    def enter(self, physical: OnRecord) -> None:
        """Put physical dice on record. They stay there even if no roll turns out to need them."""
        self.drawn += physical
        self._learn(self.drawn)

    def throw(self, character: str, roll: str, groups: Sequence[Dice], audience: Audience) -> Throw:
        places: list[tuple[bool, Address]] = []

        def face_at(address: Address) -> int:
            places.append((audience == TABLE, address))
            return self._faces.get(places[-1]) or self._draw(self.stamp, address, audience)

        attempt = self.standing.attempt(character, roll)
        dice = throw(character, roll, attempt, groups, face_at)
        if fresh := [d for d, place in zip(dice, places, strict=True) if place not in self._faces]:
            self.drawn.append((audience, Throw(character, roll, attempt, tuple(fresh))))
        return Throw(character, roll, attempt, dice, not self._entered.isdisjoint(places))

    def overruling(self, thrown: Throw) -> bool | None:
        return self.standing.overruling(thrown.character, thrown.roll)

    def _learn(self, record: OnRecord) -> None:
        for audience, thrown in record:
            for die in thrown.dice:
                place = audience == TABLE, thrown.address(die)
                self._faces[place] = die.face
                if thrown.entered:
                    self._entered.add(place)
