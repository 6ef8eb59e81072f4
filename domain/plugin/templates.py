"""Ready-made sheets from which a player starts a character."""

from typing import Any

from msgspec import Struct, toml


class Template(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    summary: str
    sheet: dict[str, Any]


def read_templates(text: str) -> tuple[Template, ...]:
    """From TOML with a `[[templates]]` table for each."""
    return toml.decode(text, type=dict[str, tuple[Template, ...]])["templates"]
