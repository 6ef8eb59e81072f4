"""What is wrong with the content that packs add up to."""

from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import msgspec

from holotable.domain.validation.names import quoted, slug
from holotable.domain.validation.problems import MOST_PROBLEMS, FieldProblem, Path, dotted

T = TypeVar("T")

_DEEPEST = 8  # of the tables in which ids are compared
_MISSPELT = 0.75  # how alike two ids must be: force-psuh is force-push, and force-choke is not


class Problem(NamedTuple):
    path: str  # such as powers.shield.discipline
    message: str


def game_problems(
    data: dict[str, Any],
    malformed: Iterable[FieldProblem],
    content_type: type[T],
    problems: Callable[[T], Iterable[Problem]],
) -> list[Problem]:
    """What the game finds in the entries that are well formed.

    The others are left out whole: with a guess or a default in place of one faulty value, the game
    would report mistakes that the author did not make.
    """
    left_out = {each.path[:2] for each in malformed}
    if any(len(path) < 2 for path in left_out):
        return []
    sound = {
        name: {key: each for key, each in table.items() if (name, key) not in left_out}
        if isinstance(table, dict)
        else table
        for name, table in data.items()
    }
    try:
        content = msgspec.convert(sound, content_type)
    except msgspec.ValidationError:
        return []
    # An entry that names one of those left out has made no mistake.
    absent = [quoted(str(path[-1])) for path in left_out]
    found = (each for each in problems(content) if not any(name in each[1] for name in absent))
    return list(islice(found, MOST_PROBLEMS))


def look_alikes(table: dict[str, Any], path: Path = ()) -> Iterator[Problem]:
    """Commands take force_push for force-push, so the two cannot both be ids."""
    first: dict[str, str] = {}
    for key, value in table.items():
        twin = first.setdefault(key.replace("_", "-"), key)
        if twin != key:
            yield Problem(dotted((*path, key)), f"It repeats the id {quoted(twin)}. Spell it so.")
        if isinstance(value, dict) and len(path) <= _DEEPEST:
            yield from look_alikes(value, (*path, key))


def meant_to_change(earlier: dict[str, Any], missing: Path) -> str:
    """A change to a misspelt id reads as a new entry, with most of its fields missing."""
    table: object = earlier
    for key in map(str, missing[:-1]):
        if not isinstance(table, dict):
            break
        if key not in table:
            ids = [name for name, each in table.items() if isinstance(each, dict)]
            nearest = get_close_matches(slug(key), ids, n=1, cutoff=_MISSPELT)
            return f" Did you mean to change {quoted(nearest[0])}?" if nearest else ""
        table = table[key]
    return ""
