"""Taking up and putting down, for a game whose sheet is an `ArmedSheet`."""

from collections.abc import Iterator
from typing import Any, ClassVar

from msgspec.structs import replace

from holotable.domain.commands.own_sheet import OwnSheetMove
from holotable.domain.plugin.armed_sheet import ArmedSheet
from holotable.domain.plugin.resolution import Plan
from holotable.domain.plugin.ui import Ask, Choice
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.validation.fields import Name
from holotable.domain.validation.names import choose

_VERBS = {  # by whether it is armour, and whether it is taken up
    (False, True): ("takes up", "taken up"),
    (False, False): ("puts down", "put down"),
    (True, True): ("puts on", "put on"),
    (True, False): ("takes off", "taken off"),
}


class _Handling(OwnSheetMove, frozen=True):
    takes_up: ClassVar[bool]

    weapon: Name | None = None
    armour: bool = False

    def check(self, view: View[Any]) -> Plan:
        character = view.character(self.character)
        if self.armour == bool(self.weapon):
            raise Refusal("missing_input", "Give either a `weapon` or `armour`.")
        sheet = old = self.before(view, view.rules.sheet(character))
        if self.weapon:
            thing = choose("weapon", self.weapon, sheet.owned)
            down = [name for name in sheet.put_down if name != thing]
            sheet = replace(sheet, put_down=tuple(down if self.takes_up else [*down, thing]))
            sheet = self.after(view, sheet, thing)
        elif sheet.armour_name:
            thing, sheet = sheet.armour_name, replace(sheet, armour_worn=self.takes_up)
        else:
            raise Refusal("no_armour", f"{character.name} has no armour.")
        does, done = _VERBS[self.armour, self.takes_up]
        if sheet == old:
            raise Refusal("no_change", f"{character.name} has {done} {thing} already.")
        return lambda play: play.set_sheet(character.id, sheet, f"{does} {thing}")

    def before(self, view: View[Any], sheet: Any) -> ArmedSheet:
        """The sheet, with every weapon that she has listed on it."""
        listed: ArmedSheet = sheet
        return listed

    def after(self, view: View[Any], sheet: Any, weapon: str) -> ArmedSheet:
        """The sheet, with whatever else follows in this game."""
        settled: ArmedSheet = sheet
        return settled


class TakeUp(_Handling, frozen=True):
    """Take up a weapon, or put armour on. It takes no action."""

    takes_up: ClassVar[bool] = True


class PutDown(_Handling, frozen=True):
    """Put a weapon down, or take armour off. It stays on the sheet, and takes no action."""

    takes_up: ClassVar[bool] = False


def equipment_choices(
    who: str, sheet: ArmedSheet, take_up: type[TakeUp] = TakeUp, put_down: type[PutDown] = PutDown
) -> Iterator[Choice]:
    """For `Ruleset.choices`."""
    for name in sheet.put_down:
        yield Choice(f"Take up {name}", "Gear", take_up(who, name))
    if sheet.carried:
        ask = Ask("weapon", required=True, choices={name: name for name in sheet.carried})
        yield Choice("Put a weapon down", "Gear", put_down(who, sheet.carried[0]), (ask,))
    if sheet.armour_name and sheet.armour_worn:
        yield Choice(f"Take off {sheet.armour_name}", "Gear", put_down(who, armour=True))
    elif sheet.armour_name:
        yield Choice(f"Put on {sheet.armour_name}", "Gear", take_up(who, armour=True))
