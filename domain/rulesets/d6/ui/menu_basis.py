"""What a menu rests on. Most rolls outside a combat change none of it."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from holotable.domain.api import Character, Hidden
from holotable.domain.rulesets.d6.powers.eligibility import just_hurt
from holotable.domain.rulesets.d6.powers.use import request_behind
from holotable.domain.rulesets.d6.state.effects import Raising, held
from holotable.domain.rulesets.d6.state.wounds import stuns_of

_LONG_AFTER = 2**62  # a clock by which everything has run out


def menu_basis(character: Character) -> Character:
    """Her clock counts only while something is running, and her offers only if one is listed."""
    listed = any(not each.moot for each in character.offers)
    return replace(
        character,
        clock=character.clock if _may_be_timed(character) else _LONG_AFTER,
        offers=character.offers if listed else (),
    )


def raising_on(character: Character) -> Iterator[str]:
    """The targets of a power that is part raised. Its next roll may go by their wounds."""
    # This is asked of everyone for each entry, so it decodes fewer effects than `traits` would.
    unfinished = (each for each in character.effects if each.droppable and not each.power)
    for effect in unfinished:
        if any(isinstance(each, Raising) for each in held(effect).traits):
            with suppress(Hidden):
                request = request_behind(character, effect)
                yield from request.targets if request else ()


def _may_be_timed(character: Character) -> bool:
    if character.effects or character.veiled:  # the seat may be unable to read her injuries
        return True
    return bool(character.memory and (stuns_of(character) or just_hurt(character)))
