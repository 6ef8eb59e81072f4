"""Character Points on a roll that has been seen: the offer, what is at stake, and the odds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    Addition,
    Ask,
    Character,
    Name,
    Odds,
    Play,
    Refusal,
    Rolled,
    RollOdds,
    Term,
    View,
    choose,
)
from holotable.domain.rulesets.d6.model.die_codes import MOST_DICE
from holotable.domain.rulesets.d6.model.sheet import CHARACTER_POINTS
from holotable.domain.rulesets.d6.rolls.probability import with_points
from holotable.domain.rulesets.d6.state.points import require_character_points

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_MOST_POINTS_LISTED = 10
_ROOMS_KEPT = 12


class Stake(NamedTuple):
    """What a higher total would do for a roll."""

    needs: int | None = None  # the least that would make a difference, if that is known
    goal: str = ""  # such as "to hit Vex"
    moot: bool = False  # no total would
    victim: str | None = None  # nor would any, once she is dead
    answers_hit: bool = False


class AddPoints(Addition, frozen=True):
    """Spend Character Points on a roll that has been made. Each adds a die."""

    points: Annotated[int, Meta(ge=1, le=MOST_DICE)]
    roll: Annotated[
        Name | None, Meta(description="Which roll in the entry. By default, the first.")
    ] = None

    def title(self, view: View[D6]) -> str:
        return f"{self.points} Character Point{'s' if self.points > 1 else ''}"

    def meant(self, view: View[D6]) -> AddPoints:
        offered = list(self._figures(view.character(self.character)))
        if not offered:
            return self
        return replace(self, roll=choose("roll", self.roll, offered) if self.roll else offered[0])

    def check(self, view: View[D6]) -> None:
        character = view.character(self.character)
        require_character_points(character, self.points)
        room = self._room(character, MOST_DICE)
        if self.points > room:
            raise Refusal("too_many_points", f"That roll has room for {room} more at most.")

    def asks(self, view: View[D6]) -> tuple[Ask, ...]:
        character = view.character(self.character)
        room = self._room(character, _MOST_POINTS_LISTED)
        most = min(room, character.pools[CHARACTER_POINTS].value)
        return (Ask("points", choices={str(n): f"+{n}D" for n in range(1, most + 1)}),)

    def odds(self, view: View[D6]) -> Odds:
        figures = self._figures(view.character(self.character)).get(self.roll or "", {})
        total, needs = figures.get("total"), figures.get("needs")
        totals = with_points(total or 0, view.rules.options.wild_die, self.points)
        chance = None if needs is None else totals.at_least(needs)
        dice = f"+{self.points}D" if total is None else f"{total} + {self.points}D"
        shown = totals.shown() if chance is None else ()
        roll = RollOdds("With Character Points", dice, needs, chance, spread=shown)
        note = "The odds rest on a roll that you have not seen." if total is None else ""
        return Odds(chance, (roll,), note=note, cost=(Term("Character Points", str(self.points)),))

    def _room(self, character: Character, unlimited: int) -> int:
        private = any(each.audience for each in character.offers if each.entry == self.entry)
        return _rooms(character, _rooms_key(private)).get(f"{self.entry}:{self.roll}", unlimited)

    def _figures(self, character: Character) -> dict[str, dict[str, int]]:
        """Those of each roll on offer."""
        offers = (each for each in character.offers if each.entry == self.entry)
        return {e.command["roll"]: e.data for e in offers if e.command["type"] == self.tag()}


def offer(play: Play[D6], rolled: Rolled, room: int, stake: Stake) -> None:
    """Let up to `room` points go on a roll."""
    who = rolled.character
    roller = play.character(who)
    if not (most := min(room, roller.pools[CHARACTER_POINTS].value)):
        return
    _offer(play, rolled, most, stake)
    if play.rules.options.cp_limits == "book" and play.seen_by(who):
        key = _rooms_key(play.in_private and not roller.npc)
        rooms = {**_rooms(roller, key), f"{play.seq}:{rolled.roll}": room}
        play.remember(who, key, dict(list(rooms.items())[-_ROOMS_KEPT:]))


def restate(play: Play[D6], rolled: Rolled, stake: Stake) -> None:
    """Say what is at stake, now that the other side has rolled."""
    if earlier := play.offered(_addition(play, rolled)):
        _offer(play, rolled, earlier.data["most"], stake)


def added_to(play: Play[D6], who: str, name: str) -> int:
    """The points that she has added since to her next roll of this name."""
    additions = play.additions(AddPoints, who)
    if not additions:
        return 0
    events = (heard.event for heard in play.heard)
    earlier = [each.roll for each in events if isinstance(each, Rolled) and each.character == who]
    repeats = sum(each.partition("#")[0] == name for each in earlier)
    name = f"{name}#{repeats + 1}" if repeats else name
    return sum(each.points for each in additions if each.roll == name)


def _offer(play: Play[D6], rolled: Rolled, most: int, stake: Stake) -> None:
    capped = play.rules.options.wild_die == "off"
    beyond = capped and stake.needs is not None and stake.needs > rolled.total + 6 * most
    moot = stake.moot or beyond or rolled.overruled
    name, figures = f"Add Character Points to {rolled.label}", {"total": rolled.total, "most": most}
    label = f"{name}: {rolled.total} so far"
    if stake.needs is not None and not moot:
        label = f"{label}, needs {stake.needs} {stake.goal}".rstrip()
        figures["needs"] = stake.needs
    play.offer(
        _addition(play, rolled),
        label,
        data=figures,
        moot=moot,
        victim=stake.victim,
        unseen=f"{name} against the unseen attack" if stake.answers_hit else None,
    )


def _addition(play: Play[D6], rolled: Rolled) -> AddPoints:
    return AddPoints(rolled.character, play.seq, 1, rolled.roll)


def _rooms_key(private: bool) -> str:
    """Private rolls are kept apart, so that the next open one does not publish them."""
    return "private_rooms" if private else "rooms"


def _rooms(character: Character, key: str) -> dict[str, int]:
    return character.recall(key, dict[str, int]) or {}
