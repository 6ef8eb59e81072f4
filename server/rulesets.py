"""Finding the installed games."""

from functools import cache
from importlib.metadata import entry_points

from holotable.domain.moves import Referee
from holotable.domain.refusal import Refusal, quoted, suggestion
from holotable.domain.ruleset import Ruleset
from holotable.domain.vocabulary import referee_for

GROUP = "holotable.rulesets"


def installed() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def load_referee(ruleset_id: str) -> Referee:
    points = entry_points(group=GROUP, name=ruleset_id)
    if not points:
        raise Refusal(
            "unknown_ruleset",
            f"The ruleset {quoted(ruleset_id)} is not installed. Install the package that provides "
            f"it in the entry-point group {GROUP}. {suggestion(ruleset_id, installed())}",
        )
    point = points[ruleset_id]
    try:
        ruleset = point.load()
        if not (issubclass(ruleset, Ruleset) and ruleset.id == ruleset_id):
            raise TypeError(f"it is not a Ruleset whose id is {ruleset_id}")
        return referee_for(ruleset)
    except Exception as error:
        raise Refusal(
            "broken_ruleset",
            f"The ruleset {quoted(ruleset_id)} ({point.value}) failed to load: {error!r}.",
        ) from error


def working_referee(ruleset_id: str) -> Referee | None:
    try:
        return load_referee(ruleset_id)
    except Refusal:
        return None


def working_referees() -> list[Referee]:
    """Every installed game that loads."""
    return list(filter(None, map(working_referee, installed())))
