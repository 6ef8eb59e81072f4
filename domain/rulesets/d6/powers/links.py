"""A power that is kept up needs a user who is awake, a target who is there, and perhaps consent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from holotable.domain.api import Character, Effect, Play
from holotable.domain.rulesets.d6.hooks import Hooks
from holotable.domain.rulesets.d6.powers.difficulty import unwilling
from holotable.domain.rulesets.d6.powers.use import Use, behind, use_behind
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import Raising, traits

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class Links(Hooks):
    def on_change(self, play: Play[D6], who: str) -> None:
        character = play.character(who)
        if wounds.is_senseless(play.rules, character):
            _let_go(play, character)
        if wounds.level_of(character) == "killed":
            lose_target(play, who)
        for user, effect, use in involving(play, who):
            if _is_broken(play, user, effect, use):
                play.end_effect(user.id, effect, "The link is broken")


def involving(play: Play[D6], who: str) -> Iterator[tuple[Character, Effect, Use]]:
    """The powers kept up by her or at her, each with its user."""
    # A player can verify an entry without NPCs' sheets, unless something of theirs may be on her.
    sustained = any(each.parent for each in play.character(who).effects)
    for user in play.cast() if sustained else list(play.game.characters.values()):
        for effect in effects.kept_up(user):
            use = use_behind(play.rules, user, effect)
            if use and who in (user.id, *use.request.targets):
                yield user, effect, use


def lose_target(play: Play[D6], who: str) -> None:
    """She has died or is retiring. What had no other target ends."""
    for user, effect, use in involving(play, who):
        left = (each for each in use.targets(play) if each.id != who)
        if user.id != who and all(wounds.level_of(each) == "killed" for each in left):
            play.end_effect(user.id, effect, "It has no target left")


def _let_go(play: Play[D6], sleeper: Character) -> None:
    """She keeps up nothing but what holds her there."""
    own = [*effects.kept_up(sleeper), *(effect for effect, _ in traits(sleeper, Raising))]
    lost = (effect for effect in own if not any(e.entrances(effect) for e in play.rules.hooks))
    effects.end_all(play, sleeper.id, lost, f"{sleeper.name} can no longer keep it up")


def _is_broken(play: Play[D6], user: Character, effect: Effect, use: Use) -> bool:
    """Consent is withdrawn or, for a link that holds at one distance, the two meet or part."""
    if not (use.kept_up == "if_willing" or use.power.needs_consent):
        return False
    kept, targets = behind(user, effect), use.targets(play)
    beside = tuple(each.id for each in targets if each.scene == user.scene)
    moved = use.kept_up == "if_willing" and kept is not None and beside != kept.beside
    return moved or any(unwilling(play.rules, use, each) for each in targets)
