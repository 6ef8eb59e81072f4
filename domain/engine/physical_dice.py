"""Physical dice: fitting entered faces to an action's rolls before any seeded die is drawn.

If faces could be refused after a draw, a refusal would discard that draw. So the action is
first rehearsed with made-up dice for everyone else, and the faces are bound to the addresses
that the rehearsal asks for.
"""

from collections import deque
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Literal

from msgspec.structs import replace

from holotable.domain.log.entry import Stamp
from holotable.domain.plugin.dice_source import DiceSource
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Audience
from holotable.domain.state.dice import Address, Dice, Throw

# A later roll may depend on how the earlier ones go, so each of these is tried in turn.
_Luck = Literal["others roll low", "others roll high", "all goes well"]


class _Misfit(Exception):
    pass


class _AllBound(Exception):
    pass


class _Rehearsal(DiceSource):
    def __init__(
        self, dice_source: DiceSource, faces: Sequence[int], rollers: Collection[str], luck: _Luck
    ) -> None:
        super().__init__(
            dice_source.stamp, self._next_face, dice_source.standing, dice_source.recorded
        )
        self.left = deque(faces)
        self._rollers = rollers
        self._luck = luck
        self._groups: Sequence[Dice] = ()

    def is_ours(self, character: str) -> bool:
        return not self._rollers or character in self._rollers

    def throw(self, character: str, roll: str, groups: Sequence[Dice], audience: Audience) -> Throw:
        if not self.left:
            raise _AllBound
        self._groups = groups
        return super().throw(character, roll, groups, audience)

    def overruling(self, thrown: Throw) -> bool | None:
        if self._luck == "all goes well":
            return self.is_ours(thrown.character)
        return super().overruling(thrown)

    def _next_face(self, stamp: Stamp, address: Address, audience: Audience) -> int:
        if not self.is_ours(address.character):
            return address.sides if self._luck == "others roll high" and not address.depth else 1
        needs = f"The {address.roll} roll needs {_in_words(self._groups)}"
        if not self.left:
            missing = "A die exploded, so enter its next throw" if address.depth else "Enter all"
            raise _Misfit(f"{needs}. {missing}: there are too few faces.")
        face = self.left.popleft()
        if face == 0 and address.sides in (10, 100):  # such dice show 0 or 00 for their highest
            return address.sides
        if not 1 <= face <= address.sides:
            raise _Misfit(f"{needs}, and a d{address.sides} cannot show {face}.")
        return face


def enter_faces(
    dice_source: DiceSource,
    faces: Sequence[int],
    rollers: Collection[str],
    act: Callable[[DiceSource], object],
) -> None:
    """Bind faces to the rolls that `rollers` (if empty, anyone) make when `act` is called."""
    lucks: tuple[_Luck, ...] = ("others roll low", "others roll high", "all goes well")
    for luck in lucks:
        rehearsal = _Rehearsal(dice_source, faces, rollers, luck)
        try:
            with suppress(_AllBound):
                act(rehearsal)
        except _Misfit as misfit:
            problem = str(misfit)
            continue
        ours = [(to, each) for to, each in rehearsal.drawn if rehearsal.is_ours(each.character)]
        if not rehearsal.left:
            dice_source.enter((to, replace(each, entered=True)) for to, each in ours)
            return
        needed = len(faces) - len(rehearsal.left)
        rolls = " and ".join(f"{len(each.dice)} for the {each.roll} roll" for _, each in ours)
        problem = (
            f"You entered {len(faces)} faces, and this needs {rolls}."
            if needed
            else "This makes no roll of yours, so it takes no faces."
        )
    raise Refusal("bad_faces", problem)


def _in_words(groups: Sequence[Dice]) -> str:
    return ", then ".join(
        f"{dice.number}d{dice.sides}" + ("" if dice.kind == "plain" else f" ({dice.kind})")
        for dice in groups
        if dice.number
    )
