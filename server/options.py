"""Options as people type them, in a script or after --option."""

from collections.abc import Mapping
from typing import Any

from holotable.domain.reading import plain
from holotable.domain.ruleset import Rules

_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


def typed_options(ruleset: type[Rules], given: Mapping[str, Any]) -> dict[str, Any]:
    """Read on and off as switches, but only for options that are switches."""
    defaults = plain(ruleset.options_type())
    return {
        key: _SWITCH.get(str(value).lower(), value) if type(defaults.get(key)) is bool else value
        for key, value in given.items()
    }
