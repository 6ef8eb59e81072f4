"""What the table knows of the state of a character whose sheet it cannot read.

Her `marks` are those of her conditions that open play has shown, such as a wound.
"""

from typing import Any

from holotable.domain.events.characters import Marked
from holotable.domain.plugin.resolution import Play
from holotable.domain.state.audience import TABLE
from holotable.domain.state.character import Character
from holotable.domain.state.game import Game


def update(play: Play[Any], before: Game) -> None:
    """Follow an action that began with the game `before`. A secret one shows nothing."""
    if play.in_private or not play.rules.visible_conditions:
        return
    news = (each.event for each in play.heard if each.audience == TABLE)
    told_of = {each.about for each in news if not each.bookkeeping}
    for key in dict.fromkeys(each.event.about or "" for each in play.heard):
        was, now = before.characters.get(key), play.game.characters.get(key)
        if not (was and now) or now.sheet is None or now.sheet_is_public or now.hidden:
            continue
        if (marks := _marks(play, was, now, key in told_of)) != now.marks:
            play.emit(Marked(key, marks))


def _marks(play: Play[Any], was: Character, now: Character, told_of: bool) -> tuple[str, ...]:
    visible = tuple(each for each in now.conditions if each in play.rules.visible_conditions)
    if was.hidden or was.sheet_is_public:
        return visible
    gained, lost = {*visible} - {*was.conditions}, {*was.conditions} - {*now.conditions}
    marked = {*was.marks} - lost
    if gained & play.rules.out_conditions or marked != {*was.marks} or told_of:
        marked |= gained
    # A mark that secret play has outdated stays, or else losing it would tell of the secret.
    return tuple(each for each in dict.fromkeys((*was.marks, *visible)) if each in marked)
