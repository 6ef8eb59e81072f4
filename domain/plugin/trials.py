"""Made-up uses of a power, from which a GM sees its odds before she saves it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

if TYPE_CHECKING:
    from holotable.domain.plugin.command import Move


class Trial(NamedTuple):
    label: str  # who tries it, such as "4D"
    command: "Move"  # its `odds` are shown
    sheets: Mapping[str, Struct]  # of the characters that it names, by id
