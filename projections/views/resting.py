"""How long a character may rest now, and what each way of resting would give her."""

from typing import Any

from msgspec import Struct

from holotable.domain.plugin import real_time
from holotable.domain.plugin.rest_rate import RestRate
from holotable.domain.plugin.view import View, refusing_secrets
from holotable.domain.refusal import Refusal


class Resting(Struct, frozen=True):
    minutes: int | None  # the most that her player may claim. None if there is no limit
    rates: list[RestRate]  # each with its gain for those minutes


def resting(view: View[Any], character_id: str) -> Resting:
    character = view.character(character_id)
    if character.sheet is None:
        raise Refusal("not_allowed", f"You cannot see {character.name}'s sheet.")
    assert view.now, "the view is of the present"
    minutes = None if character.npc else real_time.minutes_to_rest(view.game, character, view.now)
    with refusing_secrets():
        return Resting(minutes, list(view.rules.rest_rates(character, minutes or 0)))
