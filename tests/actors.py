"""The actor fixtures, and converting one under a game's starter packs."""

import json
from functools import cache
from pathlib import Path

from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d6 import D6
from holotable.projections.foundry.conversion import convert, ruleset_of
from holotable.testing import Spec

ACTORS = Path(__file__).parent.parent / "fixtures" / "actors"
GAMES = (D6, AGE)


@cache
def _rules(ruleset):
    return rules_for(ruleset, Spec(ruleset).log.table.game)


def actor(name):
    return json.loads((ACTORS / f"{name}.json").read_text("utf-8"))


def item(data, name, kind=None):
    return next(i for i in data["items"] if i["name"] == name and kind in (None, i["type"]))


def converted(data):
    ruleset, converter = ruleset_of(data, GAMES)
    return convert(_rules(ruleset), converter, data)


def warned(conversion, *words):
    return any(all(word in warning for word in words) for warning in conversion.warnings)
