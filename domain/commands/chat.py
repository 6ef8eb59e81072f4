"""Narration and plain dice: things said and rolled outside the rules."""

import re
from typing import Any, ClassVar, Self

from holotable.domain.events.story import Narrated, Term
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.dice import Dice, limit_dice
from holotable.domain.validation.fields import CharacterId, Name, Reason
from holotable.domain.validation.names import quoted

_TERM = re.compile(r"([+-])(?:([0-9]{0,6})d([0-9]{1,4}|%)|([0-9]{1,6}))(?=[+-]|$)")
_SPLIT_NUMBER = re.compile(r"[0-9]\s+[0-9]")


class _Spoken(Move, frozen=True, kw_only=True):
    gm_only: ClassVar[bool] = False

    character: CharacterId | None = None

    @property
    def actors(self) -> tuple[str, ...]:
        return (self.character,) if self.character else ()


class Narrate(_Spoken, frozen=True):
    """Post a line of narration, as yourself or as a character."""

    quiet: ClassVar[bool] = True

    text: Reason

    def check(self, view: View[Any]) -> Plan:
        view.characters(self.actors)
        return lambda play: play.emit(Narrated(self.character, self.text))


class RollDice(_Spoken, frozen=True):
    """Roll plain dice, such as 3d6+2."""

    dice: Name
    label: Name | None = None

    def meant(self, view: View[Any]) -> Self:
        # Here and not in the check, so that such a roll in an old log still stands.
        if _SPLIT_NUMBER.search(self.dice):
            raise Refusal(
                "bad_dice",
                f"{quoted(self.dice)} has two numbers with only a space between them. "
                "Put + or - there, as in 1d20+5.",
            )
        return self

    def check(self, view: View[Any]) -> Plan:
        view.characters(self.actors)
        signed, bonus = _parse(self.dice)
        limit_dice(sum(dice.number for _, dice in signed))
        written = "".join(self.dice.lower().split())

        def resolve(play: Play[Any]) -> None:
            thrown = play.throw(self.character or "", "dice", *(dice for _, dice in signed))
            signs = (sign for sign, dice in signed for _ in range(dice.number))
            total = bonus + sum(sign * face for sign, face in zip(signs, thrown.faces, strict=True))
            play.rolled(thrown, self.label or written, total=total, terms=[Term("dice", written)])

        return resolve


def _parse(notation: str) -> tuple[list[tuple[int, Dice]], int]:
    """The dice of an expression, each group with its sign, and the sum of its plain numbers."""
    text = "".join(notation.lower().replace("\u2212", "-").split())
    text = text if text.startswith(("+", "-")) else f"+{text}"
    terms = list(_TERM.finditer(text))
    signed, bonus = [], 0
    for sign, number, sides, flat in (term.groups() for term in terms):
        if flat:
            bonus += int(sign + flat)
        else:
            signed.append((int(f"{sign}1"), Dice(int(number or 1), int(sides.replace("%", "100")))))
    whole = "".join(term[0] for term in terms) == text
    if not (whole and signed and all(dice.number and dice.sides > 1 for _, dice in signed)):
        raise Refusal("bad_dice", f"{quoted(notation)} is not a roll. Write it like 3d6+2 or d100.")
    return signed, bonus
