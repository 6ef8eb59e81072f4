"""The visibilities that a command can have, and the one that it has if none is given."""

from typing import Any

from holotable.domain.log.entry import Intent
from holotable.domain.log.history import History
from holotable.domain.plugin.command import Addition, Command, Move
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import (
    GM,
    TABLE,
    Audience,
    Seat,
    Visibility,
    chosen_audience,
    circle_of,
    may_see,
    members_of,
    only,
)


def visibilities(
    command: Command, view: View[Any], history: History | None
) -> tuple[Visibility, ...]:
    """Those worth offering to a seat, with the usual one first. Without a log, that is `table`."""
    seat = view.seat
    known: tuple[Visibility, ...] = ("table", "gm") if seat.is_gm else ("table", "gm", "blind")
    if isinstance(command, Addition):
        audience = _audience_of(history, command.entry) if history else TABLE
        if members_of(audience):
            return ("table",)
        return tuple(each for each in known if chosen_audience(each, seat) == audience)
    if not command.can_be_private(view):
        return ("table",)
    first = _usual(command, view, history) if history else "table"
    return first, *(each for each in known if each != first)


def settle(
    asked: Visibility | None, command: Command, view: View[Any], history: History
) -> Visibility:
    """The visibility that a command will have. One that could not be kept is refused."""
    if asked == "table":
        return asked
    if isinstance(command, Addition):
        if asked:
            _require_as_private(command.entry, chosen_audience(asked, view.seat), history)
        return asked or "table"
    if asked is None:
        return _usual(command, view, history)
    if not command.can_be_private(view):
        raise Refusal(
            "bad_visibility",
            "Everyone would see what that does, so it cannot be secret. "
            "Send it in the open, when the table may know.",
        )
    return asked


def circle_for(command: Command, view: View[Any], history: History) -> Audience | None:
    """Who stands in for the table, if an open move is made in a private scene or follows one."""
    if not isinstance(command, Move):
        return None
    scene = command.told_in(view)
    circle: Audience | None
    if scene in view.game.scenes and view.game.scenes[scene].private:
        circle = circle_of(view.cast(scene))
    else:
        earlier = _followed(command, view, history)
        circle = earlier.circle if earlier else None
    # A player always sees her own move, even if it is for a character who has left that circle.
    return circle if circle is None or may_see(view.seat, circle) else only(view.seat)


def _followed(command: Command, view: View[Any], history: History) -> Intent | None:
    """The intent of an entry that it follows from, if it can and should be as private."""
    seq = command.follows_from(view)
    if seq is None or seq > history.table.seq or seq in history.table.record.revealed:
        return None
    return history.entry(seq).intent if command.can_be_private(view) else None


def _usual(command: Command, view: View[Any], history: History) -> Visibility:
    """What follows from a secret action is as secret, until that action is revealed."""
    if command.usually_private(view):
        return "gm"
    seq, intent = command.follows_from(view), _followed(command, view, history)
    if seq is None or intent is None or intent.visibility == "table":
        return "table"
    return _like(_audience_of(history, seq), view.seat)


def _like(audience: Audience, seat: Seat) -> Visibility:
    return "gm" if may_see(seat, audience) else "blind"


def _audience_of(history: History, seq: int) -> Audience:
    slip = history.entry(history.existing(seq)).slip
    return slip.audience if slip else GM


def _require_as_private(seq: int, wanted: Audience, history: History) -> None:
    if _audience_of(history, seq) not in (wanted, GM):
        raise Refusal(
            "bad_visibility",
            f"This becomes part of entry {seq}, so it is seen by all who see that entry.",
        )
