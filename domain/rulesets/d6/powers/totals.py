"""Whether a power does more on a higher roll, or only asks that the roll succeed."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import asdict

from holotable.domain.rulesets.d6.model.mechanics import Instant, Lasting
from holotable.domain.rulesets.d6.model.pack_schema import Power
from holotable.domain.rulesets.d6.powers.mechanics import handler_of

_NAME_OF_A_TOTAL = re.compile(r"\b(total|margin)\b")


def more_is_better(power: Power) -> bool:
    """In doubt it says yes: a word in a mechanic's text counts as much as one in a formula."""
    if power.margins or power.resisters == "each":
        return True
    rules = tuple(power.mechanics())
    written = _texts((power.lasts, *(row.lasts for row in power.rows), *rules))
    return any(map(_reads_total, rules)) or any(map(_NAME_OF_A_TOTAL.search, written))


def _reads_total(rule: Lasting | Instant) -> bool:
    handler = handler_of(rule)
    own = handler.reads_total(rule) or rule.when.times_difficulty is not None
    return own or any(map(_reads_total, handler.parts(rule).values()))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, Struct):
        value = asdict(value)
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
