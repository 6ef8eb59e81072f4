"""What is wrong with the content that packs add up to."""

from collections.abc import Callable, Collection, Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import Any, NamedTuple, Self, TypeVar

import msgspec

from holotable.domain.validation.names import quoted, slug, suggestion
from holotable.domain.validation.problems import MOST_PROBLEMS, FieldProblem, Path, dotted, steps_of

T = TypeVar("T")

_DEEPEST = 8  # of the tables in which ids are compared
_MISSPELT = 0.75  # how alike two ids must be: force-psuh is force-push, and force-choke is not


class _PathAndMessage(NamedTuple):
    path: str  # such as powers.shield.discipline
    message: str


class Problem(_PathAndMessage):
    """A fault in a pack. It is made as `Problem(path, message, about=())`, and unpacks as a pair.

    `about` has the ids of any other entries that it rests on, such as one that cannot be found.
    Without it, those are whatever the pack gives at `path`.
    """

    about: tuple[str, ...] = ()

    def __new__(cls, path: str, message: str, about: Iterable[str] = ()) -> Self:
        problem = super().__new__(cls, path, message)
        problem.about = tuple(about)
        return problem

    def within(self, path: str) -> "Problem":
        """The same problem, of a part that lies at `path`."""
        return Problem(f"{path}.{self.path}".rstrip("."), self.message, self.about)


def unknown_names(path: str, names: Iterable[str], known: Collection[str]) -> Iterator[Problem]:
    """A problem for each name that is not known, with the nearest one that is."""
    for name in names:
        if name not in known:
            yield Problem(path, f"{quoted(name)} is unknown. {suggestion(name, known)}", [name])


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
    absent = {key for _, key in left_out}
    found = (each for each in problems(content) if absent.isdisjoint(rests_on(each, data)))
    return list(islice(found, MOST_PROBLEMS))


def rests_on(problem: tuple[str, str], data: dict[str, Any]) -> Collection[str]:
    """The ids that a problem of this data may be about."""
    if isinstance(problem, Problem) and problem.about:
        return problem.about
    written: Any = data
    for step in steps_of(problem[0]):
        if isinstance(written, list):
            written = {str(n): each for n, each in enumerate(written)}
        written = written.get(step) if isinstance(written, dict) else None
    given = written if isinstance(written, list) else [written]
    return [each for each in given if isinstance(each, str)]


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
