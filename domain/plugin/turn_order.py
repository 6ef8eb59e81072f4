"""The flow of a combat: who is in it, and how turns and rounds follow one another."""

from collections.abc import Sequence
from typing import Any

from holotable.domain.events.game import (
    CombatEnded,
    CombatStarted,
    OrderSet,
    RoundBegan,
    TurnBegan,
    TurnEnded,
)
from holotable.domain.plugin.resolution import Play
from holotable.domain.state.audience import GM
from holotable.domain.state.character import AtCombatEnd, AtTurn, Until
from holotable.domain.state.game import Combat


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


def place(play: Play[Any], scene: str, character: str, before: str | None) -> None:
    """Put a character ahead of another, or last."""
    order = [each for each in _combat(play, scene).order if each != character]
    order.insert(order.index(before) if before else len(order), character)
    set_order(play, scene, order)


def next_turn(play: Play[Any], scene: str) -> None:
    following = _following(_combat(play, scene))
    _end_turn(play, scene)
    _carry_on(play, scene, following)


def next_round(play: Play[Any], scene: str) -> None:
    _end_turn(play, scene)
    _carry_on(play, scene, None)


def leave(play: Play[Any], character: str) -> None:
    """Take a character out of her combat, if she is in one. If it is her turn, it passes on."""
    scene = play.character(character).scene
    combat = play.game.combat_of(play.character(character))
    if combat is None:
        return
    if combat.order == (character,):
        end(play, scene)
        return
    if combat.turn == character:
        _end_turn(play, scene)
    _announce_order(play, scene, [each for each in combat.order if each != character])
    _stand_down(play, character)
    if combat.turn == character:
        _carry_on(play, scene, _following(combat))


def end(play: Play[Any], scene: str) -> None:
    order = _combat(play, scene).order
    _end_turn(play, scene)
    play.emit(CombatEnded(scene))
    for character in order:
        _stand_down(play, character)


def _combat(play: Play[Any], scene: str) -> Combat:
    combat = play.game.scenes[scene].combat
    assert combat, "every command checks that there is one"
    return combat


def _following(combat: Combat) -> str | None:
    later = combat.order[combat.order.index(combat.turn) + 1 :] if combat.turn else ()
    return later[0] if later else None


def _carry_on(play: Play[Any], scene: str, following: str | None) -> None:
    if following:
        _begin_turn(play, scene, following)
        return
    order = _combat(play, scene).order
    for character in order:
        play.close_offers(character)
    for character in order:
        play.rules.on_round_end(play, character)
    for character in order:
        play.pass_time(character, play.rules.round_seconds)
    _begin_round(play, scene)


def _begin_round(play: Play[Any], scene: str) -> None:
    play.emit(RoundBegan(scene, _combat(play, scene).round + 1))
    for character in _combat(play, scene).order:
        play.rules.on_round_start(play, character)
    _begin_turn(play, scene, _combat(play, scene).order[0])


def _begin_turn(play: Play[Any], scene: str, character: str) -> None:
    play.emit(TurnBegan(scene, character))
    _expire(play, AtTurn(character, "start"))
    play.rules.on_turn_start(play, character)


def _end_turn(play: Play[Any], scene: str) -> None:
    if character := _combat(play, scene).turn:
        play.rules.on_turn_end(play, character)
        _expire(play, AtTurn(character, "end"))
        play.emit(TurnEnded(scene, character))


def _stand_down(play: Play[Any], character: str) -> None:
    play.close_offers(character)
    _expire(play, AtTurn(character, "start"))
    _expire(play, AtTurn(character, "end"))
    _expire(play, AtCombatEnd(), character)
    play.rules.on_combat_leave(play, character)


def _expire(play: Play[Any], moment: Until, bearer: str | None = None) -> None:
    for character in [play.character(bearer)] if bearer else list(play.game.characters.values()):
        for effect in character.effects:
            if effect.until == moment:
                play.end_effect(character.id, effect, f"{effect.name} ran out")
