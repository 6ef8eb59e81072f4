"""Packs: TOML files of powers. A later pack adds to the earlier ones, or changes their fields."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from holotable.domain.packs.parse import overlay, parse
from holotable.domain.packs.problems import Problem, game_problems, look_alikes, meant_to_change
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Pack
from holotable.domain.validation import limits
from holotable.domain.validation.fields import Name, Note
from holotable.domain.validation.names import quoted, slug, suggestion
from holotable.domain.validation.problems import MOST_PROBLEMS, dotted, find_problems, steps_of

T = TypeVar("T")

TOO_LARGE = f"A pack may be {limits.PACK_BYTES // 1024} KiB at most."
_UNFINISHED = "An entry with a faulty field is checked further once that is mended."


class Header(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[pack]` table."""

    name: Annotated[Name, Meta(description="It replaces a loaded pack of the same name.")]
    ruleset: Name
    summary: Note = ""
    remove: Annotated[
        tuple[Name, ...],
        Meta(max_length=1_000, description="Parts of earlier packs, such as powers.shield.tier."),
    ] = ()


class Finding(NamedTuple):
    """A problem, with the pack or file that it is in."""

    source: str
    path: str
    message: str

    def __str__(self) -> str:
        return ": ".join(filter(None, self))


class BadPack(Refusal):
    def __init__(self, findings: Iterable[Finding], *, unfinished: bool = False) -> None:
        """It is `unfinished` if some entry was too malformed for its game to look at."""
        self.findings = list(islice(findings, MOST_PROBLEMS))
        self.unfinished = unfinished
        more = [_UNFINISHED] if unfinished else []
        if len(self.findings) == MOST_PROBLEMS:
            more = ["There may be more."]
        super().__init__("bad_pack", "\n".join([*map(str, self.findings), *more]))


def tidy(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def read_header(text: str, source: str) -> Header:
    """Refuse unless the text is TOML with a sound header. `read_packs` judges all the rest."""
    if len(text.encode()) > limits.PACK_BYTES:
        raise BadPack([Finding(source, "", TOO_LARGE)])
    try:
        data = parse(text)
    except Refusal as refusal:
        raise BadPack([Finding(source, "", refusal.message)]) from None
    if "pack" not in data:
        missing = "It is missing. Begin with [pack], its name and its ruleset."
        raise BadPack([Finding(source, "pack", missing)])
    if found := find_problems(data["pack"], Header):
        raise BadPack(Finding(source, dotted(("pack", *each.path)), each.message) for each in found)
    return msgspec.convert(data["pack"], Header)


def open_pack(text: str, ruleset_id: str, source: str = "The pack") -> Pack:
    """Accept a pack's text as meant for this game."""
    text = tidy(text)
    header = read_header(text, source)
    if header.ruleset != ruleset_id:
        wrong = f"This pack is for {quoted(header.ruleset)}, not {quoted(ruleset_id)}."
        if slug(header.ruleset) == ruleset_id:
            wrong = f"Write the game's id as {quoted(ruleset_id)}."
        raise BadPack([Finding(source, "pack.ruleset", wrong)])
    return Pack(header.name, text)


class Sum(NamedTuple):
    data: dict[str, Any]  # parts of it are shared, so it must never be changed
    findings: list[Finding]  # removals that could not be made
    authors: dict[str, str]  # the latest pack to have a hand in each table and entry
    earlier: dict[str, dict[str, Any]]  # what each pack had to build on


def add_up(packs: Sequence[Pack]) -> Sum:
    """Lay each pack over those before it. The result is not judged."""
    merged: dict[str, Any] = {}
    findings, authors, earlier = list[Finding](), dict[str, str](), dict[str, dict[str, Any]]()
    for pack in packs:
        earlier[pack.name] = merged
        for path in read_header(pack.text, pack.name).remove:
            try:
                merged = _without(merged, path)
                authors[_entry_of(path)] = pack.name
            except Refusal as refusal:
                if not (path == _entry_of(path) and "." in path and path in authors):  # twice over
                    findings.append(Finding(pack.name, "pack.remove", refusal.message))
        body = {key: each for key, each in parse(pack.text).items() if key != "pack"}
        authors |= dict.fromkeys(_entries(body), pack.name)
        merged = overlay(merged, body)
    return Sum(merged, findings, authors, earlier)


def read_packs(
    packs: Sequence[Pack], content_type: type[T], problems: Callable[[T], Iterable[Problem]]
) -> T:
    """What the packs add up to. One problem in any of them refuses them all."""
    merged, findings, authors, earlier = add_up(packs)

    def author_of(path: str) -> str:
        return authors.get(_entry_of(path), packs[-1].name if packs else "")

    malformed = find_problems(merged, content_type)
    for each in malformed:
        path, hint = dotted(each.path), ""
        if each.kind == "missing":
            hint = meant_to_change(earlier.get(author_of(path), {}), each.path)
        findings.append(Finding(author_of(path), path, each.message + hint))
    others = [*look_alikes(merged), *game_problems(merged, malformed, content_type, problems)]
    findings += (Finding(author_of(path), path, message) for path, message in others)
    if findings:
        raise BadPack(findings, unfinished=bool(malformed))
    return msgspec.convert(merged, content_type)


def pack_schema(ruleset_id: str, content_type: type) -> dict[str, Any]:
    """A JSON Schema for editors. Only the header is required: a pack may change a single field."""
    (header, content), definitions = msgspec.json.schema_components([Header, content_type])
    whole = definitions.pop(content["$ref"].rpartition("/")[2])
    own = definitions.pop(header["$ref"].rpartition("/")[2])
    own["properties"]["ruleset"] = {"const": ruleset_id}
    for definition in definitions.values():
        definition.pop("required", None)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **whole,
        "title": f"A Holotable pack for {ruleset_id}",
        "properties": {"pack": own, **whole["properties"]},
        "required": ["pack"],
        "$defs": definitions,
    }


def _without(merged: dict[str, Any], path: str) -> dict[str, Any]:
    def cut(table: object, keys: list[str]) -> dict[str, Any]:
        known = table if isinstance(table, dict) else {}
        key, *deeper = keys
        if key not in known:
            cause = f"In {quoted(path)}, no earlier pack has {quoted(key)}."
            raise Refusal("bad_pack", f"{cause} {suggestion(key, known)}")
        if deeper:
            return {**known, key: cut(known[key], deeper)}
        return {name: each for name, each in known.items() if name != key}

    if "." not in path:
        cause = "is a whole table. Name each of its entries, as in powers.shield."
        raise Refusal("bad_pack", f"{quoted(path)} {cause}")
    return cut(merged, path.split("."))


def _entry_of(path: str) -> str:
    """powers.shield, for powers.shield.damage.dice."""
    return ".".join(steps_of(path)[:2])


def _entries(body: dict[str, Any]) -> Iterator[str]:
    for name, table in body.items():
        yield name
        yield from (dotted((name, key)) for key in table) if isinstance(table, dict) else ()
