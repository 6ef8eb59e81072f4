"""Bounded field types. Whatever arrives from outside is declared with one of these."""

from typing import Annotated

from msgspec import Meta

from holotable.domain.validation import limits

# `$` would let a final newline through, and JSON Schema has no `\Z`.
_END = r"(?![\s\S])"
NOT_BLANK = r"\S"
ONE_LINE = r"^(?=.*\S)[^\x00-\x1f\x7f-\x9f]+" + _END
SLUG = r"^[a-z0-9]+([-_][a-z0-9]+)*" + _END

Name = Annotated[str, Meta(max_length=limits.NAME, pattern=NOT_BLANK)]
Note = Annotated[str, Meta(max_length=limits.NOTE)]
Reason = Annotated[str, Meta(max_length=limits.NOTE, pattern=NOT_BLANK)]
Prose = Annotated[str, Meta(max_length=limits.POST, pattern=NOT_BLANK)]
Id = Annotated[str, Meta(max_length=limits.NAME, pattern=ONE_LINE)]
Slug = Annotated[str, Meta(max_length=limits.NAME, pattern=SLUG)]

# The format tells a client to offer a picker in place of a text box.
CharacterId = Annotated[Id, Meta(extra_json_schema={"format": "character"})]
SceneId = Annotated[Id, Meta(extra_json_schema={"format": "scene"})]
Characters = Annotated[tuple[CharacterId, ...], Meta(max_length=limits.CHARACTERS)]

Coordinate = Annotated[float, Meta(ge=-limits.METRES, le=limits.METRES, description="In metres.")]
Amount = Annotated[int, Meta(ge=0, le=limits.AMOUNT)]
Change = Annotated[int, Meta(ge=-limits.AMOUNT, le=limits.AMOUNT)]
Minutes = Annotated[int, Meta(ge=1, le=limits.MINUTES, extra_json_schema={"format": "minutes"})]
Seq = Annotated[int, Meta(ge=1, le=2**53 - 1)]
