"""Ending an episode or an adventure."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, ClassVar

from msgspec import Meta

from holotable.domain.api import (
    Amount,
    Character,
    CharacterId,
    Characters,
    Move,
    Name,
    Plan,
    Play,
    Refusal,
    View,
    quoted,
    suggestion,
)
from holotable.domain.rulesets.d6.commands import dark_side
from holotable.domain.rulesets.d6.model.sheet import CHARACTER_POINTS, FORCE_POINTS
from holotable.domain.rulesets.d6.state import points
from holotable.domain.rulesets.d6.state.campaign import turn_over
from holotable.domain.rulesets.d6.state.points import Grade, Spent

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_RETURNED: dict[Grade, int] = {"evil": 0, "unheroic": 0, "heroic": 1, "dramatic": 2}


class EndEpisode(Move, frozen=True):
    """End the episode, and begin the next."""

    always_public: ClassVar[bool] = True

    def check(self, view: View[D6]) -> Plan:
        return lambda play: turn_over(play, "episode")


class EndAdventure(Move, frozen=True):
    """End the adventure: grade each Force Point that was spent, and award Character Points."""

    always_public: ClassVar[bool] = True

    character_points: Annotated[Amount, Meta(description="For each player's character.")] = 0
    awards: Annotated[
        dict[CharacterId, Amount],
        Meta(max_length=500, description="Another award, for those who earned more or less."),
    ] = {}
    grades: Annotated[
        dict[Name, Grade],
        Meta(
            max_length=1_000,
            description="By the entry in which the point was spent. Heroic returns it, dramatic "
            "adds another, and evil gives a Dark Side Point.",
        ),
    ] = {}
    other_grades: Annotated[
        Grade | None, Meta(description="The grade of each point that `grades` leaves out.")
    ] = None
    heroes: Annotated[
        Characters,
        Meta(description="Those with no Force Point left, who earn one for a dramatic deed."),
    ] = ()

    def meant(self, view: View[D6]) -> EndAdventure:
        """Refuse a mistyped entry number, whose point would otherwise go to `other_grades`.

        It is no part of `check`, since voiding one roll should not undo the end of the adventure.
        """
        spent = [str(s.entry) for each in view.cast() for s in points.ungraded(each).values()]
        for entry in self.grades:
            if entry not in spent:
                raise Refusal(
                    "unknown_entry",
                    f"In `grades`, {quoted(entry)} is no entry with a Force Point to grade. "
                    f"{suggestion('', set(spent))}",
                )
        return self

    def check(self, view: View[D6]) -> Plan:
        view.characters(tuple(self.awards))
        view.characters(self.heroes)
        waiting = [
            f"entry {spent.entry} ({each.name}: {spent.on})"
            for each in view.cast()
            for spent in points.ungraded(each).values()
            if self._grade(spent) is None
        ]
        if waiting:
            raise Refusal(
                "missing_input",
                f"Grade the Force Points spent in {', '.join(waiting)}. In `grades` or "
                f"`other_grades`, choose from: {', '.join(_RETURNED)}.",
            )

        def resolve(play: Play[D6]) -> None:
            for character in play.cast():
                self._settle(play, character)
            turn_over(play, "episode")
            turn_over(play, "adventure")

        return resolve

    def _grade(self, spent: Spent) -> Grade | None:
        return self.grades.get(str(spent.entry)) or spent.grade or self.other_grades

    def _settle(self, play: Play[D6], character: Character) -> None:
        who = character.id
        for key, spent in points.ungraded(character).items():
            grade = self._grade(spent) or "unheroic"
            why = f"The Force Point of entry {spent.entry} was {grade}"
            play.remember(who, key, None)
            play.tell(who, f"{character.name}: {why}.", {"entry": spent.entry, "grade": grade})
            points.gain_force_points(play, who, _RETURNED[grade], why)
            if grade == "evil":
                points.gain_dark_side_point(play, who, why)
        dark_side.after_adventure(play, who)
        if who in self.heroes and not character.pools[FORCE_POINTS].value:
            points.gain_force_points(play, who, 1, "A heroic deed at the dramatic moment")
        award = self.awards.get(who, 0 if character.npc else self.character_points)
        play.change(who, CHARACTER_POINTS, award, "The adventure's award")
