"""The other characters that a sheet names, in fields that are marked `keyed_by_character`."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec import inspect

from holotable.domain.plugin.resolution import Play
from holotable.domain.plugin.ruleset import Form
from holotable.domain.validation.names import quoted, slug


def remark_on_strangers(play: Play[Any], owner: str, sheet: Form, old: Form | None = None) -> None:
    """Tell the GM of each new row that names nobody. It is kept, since she may yet join."""
    for field in _keyed_by_character(type(sheet)):
        for name in _strangers(play, getattr(sheet, field), getattr(old, field, {})):
            warning = (
                f"Nobody at the table is called {quoted(name)}, so that row of "
                f"{play.character(owner).name}'s {field.replace('_', ' ')} does nothing yet."
            )
            play.tell(owner, warning, {"warning": True}, to="gm")


def _strangers(play: Play[Any], rows: dict[str, Any], old: dict[str, Any]) -> Iterator[str]:
    if added := [name for name in rows if name not in old]:
        cast = play.game.characters.values()
        known = {slug(name) or name for each in cast for name in (each.id, each.name)}
        yield from (name for name in added if (slug(name) or name) not in known)


@cache
def _keyed_by_character(sheet_type: type[Form]) -> tuple[str, ...]:
    described = inspect.type_info(sheet_type)
    assert isinstance(described, inspect.StructType)
    return tuple(
        field.name
        for field in described.fields
        if isinstance(field.type, inspect.Metadata)
        and (field.type.extra_json_schema or {}).get("keyed_by_character")
    )
