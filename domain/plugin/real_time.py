"""Real time in the rules: how long a turn has waited, and how long a character may rest.

It comes only from entries' stamps, so an entry that is decided again gets the same answer.
"""

from datetime import datetime, timedelta
from typing import Any

from holotable.domain.events.game import RoundBegan, TurnBegan, TurnDelayed, TurnEnded, TurnTimed
from holotable.domain.events.sheet import ClockTimed
from holotable.domain.plugin.resolution import Play
from holotable.domain.refusal import Hidden
from holotable.domain.state.audience import TABLE
from holotable.domain.state.character import Character
from holotable.domain.state.game import Combat, Game

_TURN_WAIT = "turn_wait_hours"
_REST_LIMIT = "rest_by_real_time"


def seconds_between(earlier: str, later: str) -> int:
    return int((datetime.fromisoformat(later) - datetime.fromisoformat(earlier)).total_seconds())


def minutes_in_words(minutes: int) -> str:
    parts = {"day": minutes // 1_440, "hour": minutes // 60 % 24, "minute": minutes % 60}
    said = [f"{n:,} {unit}{'' if n == 1 else 's'}" for unit, n in parts.items() if n]
    return " ".join(said) or "less than a minute"


def skip_from(game: Game, combat: Combat) -> str | None:
    """When anyone in the fight may skip its turn, if ever."""
    hours = game.options.get(_TURN_WAIT)
    if not (hours and combat.since):
        return None
    due = datetime.fromisoformat(combat.since) + timedelta(hours=hours)
    return due.strftime("%Y-%m-%dT%H:%M:%SZ")


def minutes_to_rest(game: Game, character: Character, now: str) -> int | None:
    """The most that her player may claim. None if the table sets no limit."""
    if not game.options.get(_REST_LIMIT):
        return None
    if character.sheet is None:
        raise Hidden
    return max(0, seconds_between(character.clock_moved or now, now)) // 60


def keep_time(play: Play[Any], before: Game, now: str) -> None:
    """Follow an action that began with the game `before`. A limit counts from when it is set."""
    if play.game.options.get(_TURN_WAIT):
        _time_turns(play, now, afresh=not before.options.get(_TURN_WAIT))
    if play.game.options.get(_REST_LIMIT):
        _time_clocks(play, before, now, afresh=not before.options.get(_REST_LIMIT))


def _time_turns(play: Play[Any], now: str, *, afresh: bool) -> None:
    # Only what the table sees restarts the wait, or the wait would tell of hidden fighters.
    seen = (each.event for each in play.heard if each.audience == TABLE)
    moved = {
        e.scene for e in seen if isinstance(e, RoundBegan | TurnBegan | TurnEnded | TurnDelayed)
    }
    for key, scene in play.game.scenes.items():
        if scene.combat and (afresh or key in moved):
            play.emit(TurnTimed(key, now))


def _time_clocks(play: Play[Any], before: Game, now: str, *, afresh: bool) -> None:
    touched = play.game.characters if afresh else (each.event.about or "" for each in play.heard)
    for key in dict.fromkeys(touched):
        was, character = before.characters.get(key), play.game.characters.get(key)
        if character is None or character.sheet is None or character.npc or character.retired:
            continue
        # A change in who sees her sheet makes its readers forget the time, so it is told again.
        kept = was.clock_moved if was and was.clock == character.clock and not afresh else None
        if not (kept and character.clock_moved):
            play.emit(ClockTimed(key, kept or now))
