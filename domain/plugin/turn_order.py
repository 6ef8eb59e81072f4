"""The flow of a combat: who is in it, and how turns and rounds follow one another.

The turn always passes to the first in the order who has not had one in this round. So the order
can change at any moment, and nobody loses a turn or gains one.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from holotable.domain.events.game import (
    CombatEnded,
    CombatStarted,
    OrderSet,
    RoundBegan,
    TurnBegan,
    TurnDelayed,
    TurnEnded,
    TurnRestated,
)
from holotable.domain.events.sheet import Offered, time_is_up
from holotable.domain.plugin import movement
from holotable.domain.plugin.resolution import Play
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.state.audience import GM, Audience
from holotable.domain.state.character import AtCombatEnd, AtTurn, Character, Until
from holotable.domain.state.game import Combat


def can_take_turn(rules: Rules, character: Character) -> bool:
    return not is_out(rules, character) and rules.idle_conditions.isdisjoint(
        character.shown_conditions
    )


def is_out(rules: Rules, character: Character) -> bool:
    """Whether she is dead or defeated."""
    return not rules.out_conditions.isdisjoint(character.shown_conditions)


def rolled_order(
    play: Play[Any],
    characters: Sequence[str],
    roll: Callable[[Play[Any], Sequence[str]], Sequence[str]],
) -> list[str]:
    """Those who can take no turn make no roll, and go last."""
    able = [each for each in characters if can_take_turn(play.rules, play.character(each))]
    return [*roll(play, able), *(each for each in characters if each not in able)]


def start(play: Play[Any], scene: str, order: Sequence[str]) -> None:
    play.emit(CombatStarted(scene))
    set_order(play, scene, order)
    for character in order:
        play.rules.on_combat_join(play, character)
    _begin_round(play, scene)


def set_order(play: Play[Any], scene: str, order: Sequence[str]) -> None:
    """A character's action may leave out hidden combatants, whom her player's view does not hold.
    They keep their places."""
    order = list(order)
    for place, each in enumerate(_combat(play, scene).order if play.actors else ()):
        if play.game.characters[each].hidden and each not in order:
            order.insert(place, each)
    _announce_order(play, scene, order)


def _announce_order(play: Play[Any], scene: str, order: Sequence[str]) -> None:
    seen = tuple(each for each in order if not play.game.characters[each].hidden)
    before = _combat(play, scene).order
    # An order that the table has heard already would tell it that someone hidden has moved.
    if seen != tuple(each for each in before if not play.game.characters[each].hidden):
        play.emit(OrderSet(scene, seen))
    if _combat(play, scene).order != tuple(order):
        play.emit(OrderSet(scene, tuple(order)), GM)


def place(play: Play[Any], scene: str, characters: Sequence[str], before: str | None) -> None:
    """Put some characters ahead of another, or last."""
    rest = [each for each in _combat(play, scene).order if each not in characters]
    at = rest.index(before) if before else len(rest)
    set_order(play, scene, [*rest[:at], *characters, *rest[at:]])


def next_turn(play: Play[Any], scene: str, past: Collection[str] = ()) -> None:
    """Each of `past` who comes up next has her turn begun and ended, but only in this round."""
    began = _combat(play, scene).round
    while True:
        combat = _combat(play, scene)
        _end_turn(play, scene, combat.turn)
        _carry_on(play, scene, _after_turn(combat))
        if _combat(play, scene).turn not in past or _combat(play, scene).round != began:
            return


def next_round(play: Play[Any], scene: str) -> None:
    combat = _combat(play, scene)
    _end_turn(play, scene, combat.turn)
    for character in combat.order:
        if character not in combat.acted:
            _skip_turn(play, character)
    _end_round(play, scene)
    _begin_round(play, scene)


def delay(play: Play[Any], scene: str, character: str, after: str | None) -> None:
    """Stop her turn, and move her to behind another or to the end."""
    combat = _combat(play, scene)
    rest = [each for each in combat.order if each != character]
    behind = rest[rest.index(after) + 1 :] if after else []
    play.emit(TurnDelayed(scene, character))
    place(play, scene, [character], next(iter(behind), None))
    _carry_on(play, scene, _after_turn(combat))


def leave(play: Play[Any], *characters: str) -> None:
    """Take characters out of any combat. If the turn is one of theirs, it passes to another."""
    for scene in dict.fromkeys(play.character(each).scene for each in characters):
        combat = play.game.scenes[scene].combat
        if combat and (leaving := [each for each in combat.order if each in characters]):
            _leave(play, scene, leaving)


def _leave(play: Play[Any], scene: str, leaving: Sequence[str]) -> None:
    combat = _combat(play, scene)
    if len(leaving) == len(combat.order):
        end(play, scene)
        return
    for character in (combat.turn, *combat.delayed):
        if character in leaving:
            _end_turn(play, scene, character)
    _announce_order(play, scene, [each for each in combat.order if each not in leaving])
    for character in leaving:
        _stand_down(play, character)
    if combat.turn in leaving:
        _carry_on(play, scene, _after_turn(combat))


def end(play: Play[Any], scene: str) -> None:
    combat = _combat(play, scene)
    for each in (combat.turn, *combat.delayed):
        _end_turn(play, scene, each)
    play.emit(CombatEnded(scene))
    for character in combat.order:
        _stand_down(play, character)
    for other in list(play.game.characters.values()):
        if other.scene == scene and not (other.retired or other.id in combat.order):
            play.rules.on_combat_end(play, other.id)


def restate_turn(play: Play[Any], character: str) -> None:
    """Tell the table how the round stands for a character who was hidden until now."""
    for key, scene in play.game.scenes.items():
        if scene.combat and scene.combat.turn == character:
            play.emit(TurnBegan(key, character))
        elif scene.combat and character in scene.combat.acted:
            play.emit(TurnRestated(key, character, character in scene.combat.delayed))


def _combat(play: Play[Any], scene: str) -> Combat:
    combat = play.game.scenes[scene].combat
    assert combat, "every command checks that there is one"
    return combat


def _after_turn(combat: Combat) -> Sequence[str]:
    return combat.order[combat.order.index(combat.turn) + 1 :] if combat.turn else ()


def _carry_on(play: Play[Any], scene: str, unreached: Sequence[str]) -> None:
    if not _begin_next_turn(play, scene, unreached):
        _end_round(play, scene)
        _begin_round(play, scene)


def _begin_next_turn(play: Play[Any], scene: str, unreached: Sequence[str]) -> bool:
    """Return whether anyone was left to take one.

    Someone who cannot is passed over. If her place was still `unreached`, whatever lasts until
    her turn ends now.
    """
    for character in _combat(play, scene).waiting:
        if can_take_turn(play.rules, play.character(character)):
            _begin_turn(play, scene, character)
            return True
        if character in unreached:
            _expire(play, AtTurn(character, "start"))
            _expire(play, AtTurn(character, "end"))
    return False


def _end_round(play: Play[Any], scene: str) -> None:
    combat = _combat(play, scene)
    for character in combat.delayed:
        _end_turn(play, scene, character)
    for character in combat.order:
        kept = list(play.rules.outlasting_round(play, character))
        play.close_offers(character)
        for offer in kept:
            play.emit(Offered(character, offer), Audience(offer.audience or "") or None)
    for character in combat.order:
        movement.start_again(play, character)
        play.rules.on_round_end(play, character)
    for character in combat.order:
        play.pass_time(character, play.rules.round_seconds)


def _begin_round(play: Play[Any], scene: str) -> None:
    """If nobody can act, the round has no turn."""
    play.emit(RoundBegan(scene, _combat(play, scene).round + 1))
    for character in _combat(play, scene).order:
        play.rules.on_round_start(play, character)
    _begin_next_turn(play, scene, _combat(play, scene).order)


def _begin_turn(play: Play[Any], scene: str, character: str) -> None:
    resumed = character in _combat(play, scene).delayed
    play.emit(TurnBegan(scene, character))
    if not resumed:
        _expire(play, AtTurn(character, "start"))
        play.rules.on_turn_start(play, character)


def _skip_turn(play: Play[Any], character: str) -> None:
    """She does nothing with it, but whatever falls due on her turn still does."""
    able = can_take_turn(play.rules, play.game.characters[character])
    _expire(play, AtTurn(character, "start"))
    if able:
        play.rules.on_turn_start(play, character)
        play.rules.on_turn_end(play, character)
    _expire(play, AtTurn(character, "end"))


def _end_turn(play: Play[Any], scene: str, character: str | None) -> None:
    if character:
        play.rules.on_turn_end(play, character)
        _expire(play, AtTurn(character, "end"))
        play.emit(TurnEnded(scene, character))


def _stand_down(play: Play[Any], character: str) -> None:
    play.close_offers(character)
    _expire(play, AtTurn(character, "start"))
    _expire(play, AtTurn(character, "end"))
    _expire(play, AtCombatEnd(), character)
    movement.start_again(play, character)
    play.rules.on_combat_leave(play, character)


def _expire(play: Play[Any], moment: Until, bearer: str | None = None) -> None:
    for character in [play.character(bearer)] if bearer else list(play.game.characters.values()):
        for effect in character.effects:
            until = effect.until
            if isinstance(until, AtTurn):
                until = AtTurn(until.character, until.edge)  # its `name` is only for readers
            if until == moment:
                play.end_effect(character.id, effect, time_is_up(effect.name))
