"""Packs: TOML files of powers. A later pack adds to the earlier ones, or changes their fields."""

import tomllib
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from holotable.domain import limits
from holotable.domain.fields import Name, Note
from holotable.domain.game import Pack
from holotable.domain.reading import read
from holotable.domain.refusal import Refusal, quoted

T = TypeVar("T")


class Problem(NamedTuple):
    path: str  # such as powers.shield.discipline
    message: str


class Header(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[pack]` table."""

    name: Name
    ruleset: Name
    summary: Note = ""


def open_pack(text: str, ruleset_id: str) -> Pack:
    """Accept a pack's text as meant for this game. `read_packs` judges what it says."""
    if len(text.encode()) > limits.PACK_BYTES:
        raise Refusal("bad_pack", f"A pack may be {limits.PACK_BYTES // 1024} KiB at most.")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    header = read(_parse(text).get("pack", {}), Header, "the pack's [pack] table", code="bad_pack")
    if header.ruleset != ruleset_id:
        raise Refusal(
            "bad_pack", f"This pack is for {quoted(header.ruleset)}, not {quoted(ruleset_id)}."
        )
    return Pack(header.name, text)


def read_packs(
    packs: Iterable[Pack], content_type: type[T], problems: Callable[[T], Iterable[Problem]]
) -> T:
    merged: dict[str, Any] = {}
    for pack in packs:
        merged = _overlay(merged, _parse(pack.text))
    merged.pop("pack", None)
    content = read(merged, content_type, "the pack", code="bad_pack")
    if found := [f"{path}: {message}" for path, message in problems(content)]:
        raise Refusal("bad_pack", "\n".join(found))
    return content


@lru_cache(maxsize=64)
def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal("bad_pack", f"The pack is not valid TOML: {error}.") from None


def _overlay(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _overlay(base[key], value) if both_tables else value
    return merged
