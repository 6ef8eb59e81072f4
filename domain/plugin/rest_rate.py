"""What a game gives by the hour to someone who rests."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct


class RestRate(Struct, frozen=True):
    label: str
    fields: Mapping[str, Any]  # of the `pass_time` that rests in this way
    pool: str
    per_hour: int
    gain: int  # for the time that was asked about
