"""Checking pack files, as a table would load them."""

from collections.abc import Sequence
from pathlib import Path

from holotable.domain.packs.merge import (
    TOO_LARGE,
    BadPack,
    Finding,
    open_pack,
    read_header,
    read_packs,
    tidy,
)
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Pack
from holotable.domain.validation import limits
from holotable.domain.validation.names import quoted
from holotable.server.cli.files import TooLarge, read_text
from holotable.server.plugins import load_plugin


def read_pack(path: Path) -> str:
    most = 4 * limits.PACK_BYTES  # the limit is on UTF-8, and UTF-32 takes four bytes for one
    try:
        return read_text(path, most)
    except Refusal as refusal:
        # Its own figure would mislead, since it allows for the widest encoding.
        cause = TOO_LARGE if isinstance(refusal, TooLarge) else refusal.message
        raise BadPack([Finding(str(path), "", cause)]) from None


def game_of(paths: Sequence[Path]) -> type[Rules]:
    """The game that the first file is for. Optional built-in packs may be named before it."""
    path = next(filter(Path.exists, paths), paths[0])
    header = read_header(tidy(read_pack(path)), str(path))
    try:
        return load_plugin(header.ruleset).ruleset
    except Refusal as refusal:
        raise BadPack([Finding(str(path), "pack.ruleset", refusal.message)]) from None


def checked_packs(ruleset: type[Rules], paths: Sequence[Path]) -> list[str]:
    """The files' texts, if a new table could load them in this order. Problems name their file."""
    starters = (open_pack(text, ruleset.id) for text in ruleset.starter_packs)
    loaded = {pack.name: pack for pack in starters}
    files: dict[str, Pack] = {}
    findings: list[Finding] = []
    for path in paths:
        try:
            pack = open_pack(_built_in(ruleset, path) or read_pack(path), ruleset.id, str(path))
        except BadPack as bad:
            findings += bad.findings
            continue
        if pack.name in files:
            taken = f"{files[pack.name].name} is also called {quoted(pack.name)}."
            findings.append(Finding(str(path), "pack.name", taken))
        else:
            files[pack.name] = loaded[pack.name] = Pack(str(path), pack.text)
    try:
        read_packs(list(loaded.values()), ruleset.content_type, ruleset.problems)
    except BadPack as bad:
        raise BadPack([*findings, *bad.findings], unfinished=bad.unfinished) from None
    if findings:
        raise BadPack(findings)
    return [pack.text for pack in files.values()]


def _built_in(ruleset: type[Rules], path: Path) -> str | None:
    """The optional pack that has this id, unless a file has it for a name."""
    return None if path.is_file() else ruleset.optional_packs.get(str(path).lower())
