"""Checking the events that a game makes. Constructors check nothing, and the log reads strictly."""

import msgspec

from holotable.domain.events import AnyEvent
from holotable.domain.validation.decode import explain
from holotable.domain.validation.problems import find_problems

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(AnyEvent).decode


class BadEvent(TypeError):
    """A mistake in a game's code. It is no fault of the command's, nor of the stored log's."""


def require_storable(event: AnyEvent, ruleset_id: str) -> None:
    """Raise while the line that made the event is still in the traceback."""
    try:
        stored = _encode(event)
    except (TypeError, ValueError, OverflowError) as error:
        cause = f"it holds a value that JSON cannot ({error})."
    else:
        try:
            _decode(stored)
            return
        except msgspec.ValidationError:
            cause = " ".join(map(explain, find_problems(msgspec.json.decode(stored), AnyEvent, 1)))
    raise BadEvent(f"The ruleset {ruleset_id} made a faulty {type(event).__name__} event: {cause}")
