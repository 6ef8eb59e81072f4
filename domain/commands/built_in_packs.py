"""The packs that come with a game: those that every table starts with, and optional ones."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from holotable.domain.packs.merge import open_pack, read_header
from holotable.domain.packs.parse import parse
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Pack
from holotable.domain.validation.names import quoted, suggestion


class OptionalPack(Struct, frozen=True):
    id: str  # it stands for the pack's text, wherever a pack is given
    name: str
    summary: str


def built_in_packs(ruleset: type[Rules]) -> list[Pack]:
    texts = (*ruleset.starter_packs, *ruleset.optional_packs.values())
    return [open_pack(text, ruleset.id) for text in texts]


def optional_packs(ruleset: type[Rules]) -> Iterator[OptionalPack]:
    for key, text in ruleset.optional_packs.items():
        header = read_header(text, key)
        yield OptionalPack(key, header.name, header.summary)


def pack_text(ruleset: type[Rules], given: str) -> str:
    """The TOML of a pack that was given either as TOML or by an optional pack's id."""
    word = given.strip().lower()
    if word in ruleset.optional_packs:
        return ruleset.optional_packs[word]
    if ruleset.optional_packs and word.replace("-", "_").isidentifier():
        advice = suggestion(word, ruleset.optional_packs)
        raise Refusal("bad_pack", f"{ruleset.title} has no built-in pack {quoted(word)}. {advice}")
    return given


def require_addable(ruleset: type[Rules], loaded: Sequence[Pack], pack: Pack) -> None:
    """A later pack is laid over earlier ones, so an optional one would spoil a GM's own power."""
    if any(each.name == pack.name for each in loaded):
        raise Refusal("no_change", f"The table already has the pack {pack.name}.")
    built_in = {each.name for each in built_in_packs(ruleset)}
    for own in (each for each in loaded if each.name not in built_in):
        if shared := sorted(_entries(own) & _entries(pack)):
            raise Refusal(
                "bad_pack",
                f"{pack.name} would overwrite what your pack {own.name} defines: "
                f"{', '.join(shared)}. Give yours other ids, or take them out, first.",
            )


def _entries(pack: Pack) -> set[str]:
    body: dict[str, Any] = {key: each for key, each in parse(pack.text).items() if key != "pack"}
    return {f"{name}.{key}" for name, t in body.items() if isinstance(t, dict) for key in t}
