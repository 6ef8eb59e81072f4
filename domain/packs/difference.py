"""Writing the pack that turns what some packs add up to into something else."""

from typing import Any

import tomli_w

from holotable.domain.packs.parse import overlay

Data = dict[str, Any]


def pack_between(base: Data, wanted: Data, header: Data) -> str:
    """It says only what differs, so corrections to the rest still come through from `base`."""
    removed: list[str] = []
    changes = _changes(base, wanted, (), removed)
    return tomli_w.dumps({"pack": header | ({"remove": removed} if removed else {}), **changes})


def _changes(old: Data, new: Data, path: tuple[str, ...], removed: list[str]) -> Data:
    removed += (".".join((*path, key)) for key in old if key not in new)
    changes = {}
    for key, value in new.items():
        was = old.get(key)
        if not (isinstance(was, dict) and isinstance(value, dict)):
            if was != value or type(was) is not type(value):
                changes[key] = value
        elif len(path) >= 2 and not _can_be_patched(was, value):
            removed.append(".".join((*path, key)))
            changes[key] = value
        elif deeper := _changes(was, value, (*path, key), removed):
            changes[key] = deeper
    return changes


def _can_be_patched(old: Data, new: Data) -> bool:
    """Laying one table over another cannot reorder its rows, and a path cannot hold a dot."""
    rows = all(isinstance(each, dict) for each in new.values())
    in_order = [key for key in overlay(old, new) if key in new] == list(new)
    return (in_order or not rows) and not any("." in key for key in old)
