"""Packs: TOML files of powers. A later pack adds to the earlier ones, or changes their fields."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from holotable.domain.packs.parse import overlay, parse
from holotable.domain.packs.problems import MISSING, MOST_PROBLEMS, Problem, joined, proofread
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Pack
from holotable.domain.validation import limits
from holotable.domain.validation.fields import Name, Note
from holotable.domain.validation.names import quoted, slug, suggestion

T = TypeVar("T")

TOO_LARGE = f"A pack may be {limits.PACK_BYTES // 1024} KiB at most."

_DEEPEST = 8  # of the tables in which ids are compared
_MISSPELT = 0.75  # how alike two ids must be: force-psuh is force-push, and force-choke is not


class Header(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[pack]` table."""

    name: Annotated[Name, Meta(description="It replaces a loaded pack of the same name.")]
    ruleset: Name
    summary: Note = ""
    remove: Annotated[
        tuple[Name, ...],
        Meta(max_length=200, description="Fields of earlier packs, such as powers.shield.tier."),
    ] = ()


class Finding(NamedTuple):
    """A problem, with the pack or file that it is in."""

    source: str
    path: str
    message: str

    def __str__(self) -> str:
        return ": ".join(filter(None, self))


class BadPack(Refusal):
    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = list(islice(findings, MOST_PROBLEMS))
        more = ["There may be more."] if len(self.findings) == MOST_PROBLEMS else []
        super().__init__("bad_pack", "\n".join([*map(str, self.findings), *more]))


def tidy(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def read_header(text: str, source: str) -> Header:
    """Refuse unless the text says which game it is for. `read_packs` judges all the rest."""
    if len(text.encode()) > limits.PACK_BYTES:
        raise BadPack([Finding(source, "", TOO_LARGE)])
    data, problems = parse(text)
    if data is not None and "pack" not in data:
        problems += (
            Problem("pack", "It is missing. Begin with [pack], its name and its ruleset."),
        )
    elif data is not None:
        proofs = proofread(data["pack"], Header, "pack")
        faulty = {path for path, _ in proofs.problems}
        if proofs.mended and "pack.ruleset" not in faulty:
            header: Header = proofs.mended
            return replace(header, name=source) if "pack.name" in faulty else header
        problems += tuple(proofs.problems)
    raise BadPack(Finding(source, *each) for each in problems)


def open_pack(text: str, ruleset_id: str, source: str = "The pack") -> Pack:
    """Accept a pack's text as meant for this game."""
    text = tidy(text)
    header = read_header(text, source)
    if header.ruleset != ruleset_id:
        wrong = f"This pack is for {quoted(header.ruleset)}, not {quoted(ruleset_id)}."
        raise BadPack([Finding(source, "pack.ruleset", wrong)])
    return Pack(header.name, text)


def read_packs(
    packs: Sequence[Pack], content_type: type[T], problems: Callable[[T], Iterable[Problem]]
) -> T:
    """What the packs add up to. One problem in any of them refuses them all."""
    merged: dict[str, Any] = {}
    findings: list[Finding] = []
    authors: dict[str, str] = {}  # the latest pack to have a hand in each table and entry
    earlier: dict[str, dict[str, Any]] = {}  # what each pack had to build on
    for pack in packs:
        earlier[pack.name] = merged
        data, own = parse(pack.text)
        header = proofread((data or {}).get("pack", {}), Header, "pack")
        own += tuple(header.problems)
        for path in header.mended.remove if header.mended else ():
            try:
                merged = _without(merged, path)
                authors[_entry_of(path)] = pack.name
            except Refusal as refusal:
                own += (Problem("pack.remove", refusal.message),)
        findings += (Finding(pack.name, *each) for each in own)
        body = {key: each for key, each in (data or {}).items() if key != "pack"}
        authors |= dict.fromkeys(_entries(body), pack.name)
        merged = overlay(merged, body)

    proofs = proofread(merged, content_type)
    found = [*proofs.problems, *_look_alikes(merged)]
    if proofs.mended is not None:
        # What follows from a guess or a gap of the proofreader's is not the author's mistake.
        guessed = [path for path, _ in proofs.problems if path not in proofs.respelt.values()]
        gone = [*map(quoted, proofs.dropped)]
        judged = islice(problems(proofs.mended), MOST_PROBLEMS)
        found += (
            Problem(path, message)
            for path, message in ((_as_written(at, proofs.respelt), said) for at, said in judged)
            if not any(_within(path, each) for each in guessed)
            and not any(each in message for each in gone)
        )
    latest = packs[-1].name if packs else ""
    for path, message in found:
        author = authors.get(_entry_of(path), latest)
        hint = _meant_to_change(earlier.get(author, {}), path) if message == MISSING else ""
        findings.append(Finding(author, path, message + hint))
    if findings:
        raise BadPack(findings)
    content: T = proofs.mended
    return content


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

    if path.count(".") < 2:
        cause = "is no field, and a whole entry cannot be removed, since sheets may name it."
        raise Refusal("bad_pack", f"{quoted(path)} {cause}")
    return cut(merged, path.split("."))


def _look_alikes(table: dict[str, Any], path: str = "") -> Iterator[Problem]:
    """Commands take force_push for force-push, so the two cannot both be ids."""
    first: dict[str, str] = {}
    for key, value in table.items():
        twin = first.setdefault(key.replace("_", "-"), key)
        if twin != key:
            yield Problem(joined(path, key), f"It repeats the id {quoted(twin)}. Spell it so.")
        if isinstance(value, dict) and path.count(".") < _DEEPEST:
            yield from _look_alikes(value, joined(path, key))


def _meant_to_change(earlier: dict[str, Any], path: str) -> str:
    """A change to a misspelt id reads as a new entry, with most of its fields missing."""
    table: object = earlier
    for key in path.split(".")[:-1]:
        if not isinstance(table, dict):
            break
        if key not in table:
            ids = [name for name, each in table.items() if isinstance(each, dict)]
            nearest = get_close_matches(slug(key), ids, n=1, cutoff=_MISSPELT)
            return f" Did you mean to change {quoted(nearest[0])}?" if nearest else ""
        table = table[key]
    return ""


def _as_written(path: str, respelt: dict[str, str]) -> str:
    for mended, written in respelt.items():
        if _within(path, mended):
            path = written + path.removeprefix(mended)
    return path


def _within(path: str, outer: str) -> bool:
    return path == outer or path.startswith((f"{outer}.", f"{outer}["))


def _entry_of(path: str) -> str:
    """powers.shield, for powers.shield.damage.dice."""
    return ".".join(re.split(r"[.\[]", path)[:2])


def _entries(body: dict[str, Any]) -> Iterator[str]:
    for name, table in body.items():
        yield name
        yield from (joined(name, key) for key in table) if isinstance(table, dict) else ()
