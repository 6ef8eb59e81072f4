"""Reading TOML. The parser stops at a repeated id, so each is noted and stepped over."""

import re
import tomllib
from functools import lru_cache
from typing import Any, NamedTuple

from holotable.domain.packs.problems import Problem, joined

_MOST_REPEATS = 10
_REPEAT = re.compile(r"Cannot (?:declare .* twice|overwrite a value) \(at (?:line (\d+),|end)")
_PLACE = re.compile(r"\(at line (\d+), column (\d+)\)")
# Each is tried on the line, from where the parser stopped.
_ADVICE = {
    "[\u2018\u2019\u201c\u201d]": 'Use straight quotes (") in place of curly ones.',
    "[\u00a0\u202f]": "That is a non-breaking space. Type a plain one.",
    "```": "Take out the lines of backticks.",
    r"(True|False|yes|no|on|off)\b": "Write true or false, in lower case.",
}
_BARE_TEXT = re.compile(r"=\s*\[?\s*(?!true\b|false\b)(\d+[dD+]|\d+ [+-]|[^\W\d])")


class Parsed(NamedTuple):
    data: dict[str, Any] | None  # None if it is not TOML at all; shared, so never to be changed
    problems: tuple[Problem, ...]


@lru_cache(maxsize=64)
def parse(text: str) -> Parsed:
    lines, data = text.split("\n"), dict[str, Any]()
    problems: list[Problem] = []
    try:
        while True:
            try:
                return Parsed(overlay(data, tomllib.loads("\n".join(lines))), tuple(problems))
            except tomllib.TOMLDecodeError as error:
                repeat = _REPEAT.match(str(error))
                if not repeat or len(problems) == _MOST_REPEATS:
                    raise
                at = int(repeat[1] or len(lines)) - 1
                if not (path := _path_at(lines, at)):
                    raise
                problems.append(Problem(path, f"It is given a second time, on line {at + 1}."))
                if _is_header(lines[at]):
                    data = overlay(data, tomllib.loads("\n".join(lines[:at])))
                    lines[:at] = [""] * at
                else:
                    lines[at] = ""
    except RecursionError:
        cause = "the values are nested too deeply"
    except ValueError as error:
        cause = str(error)[:300]
    said = f"It is not valid TOML: {cause}.{_advice(lines, cause)}"
    return Parsed(None, (*problems, Problem("", said)))


def overlay(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged. Anything else, a list too, is replaced."""
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = overlay(base[key], value) if both_tables else value
    return merged


def _advice(lines: list[str], cause: str) -> str:
    """The parser says where it stopped, but not what a word processor or a slip has done."""
    place = _PLACE.search(cause)
    if place is None:
        return ""
    line, column = lines[int(place[1]) - 1], int(place[2]) - 1
    for pattern, advice in _ADVICE.items():
        if re.match(pattern, line[column:]):
            return f" {advice}"
    bare = _BARE_TEXT.match(line, max(0, line.rfind("=", 0, column)))
    return ' Put text in quotes, as in "2d6" or "major".' if bare else ""


def _is_header(line: str) -> bool:
    return line.lstrip().startswith("[")


def _path_at(lines: list[str], at: int) -> str | None:
    """What a line sets, if that can be told from the line and the header above it."""
    statement = [lines[at]]
    if not _is_header(lines[at]):
        headers = (line for line in reversed(lines[:at]) if _is_header(line))
        statement = [next(headers, ""), lines[at].partition("=")[0] + "= 0"]
    try:
        tomllib.loads(lines[at])
        node: Any = tomllib.loads("\n".join(statement))
    except ValueError:
        return None
    path = ""
    while isinstance(node, dict) and node:
        [(key, node)] = node.items()
        path, node = joined(path, key), node[0] if isinstance(node, list) else node
    return path
