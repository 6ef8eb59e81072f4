"""A D6 table with the pack `published`, where Kira knows every power."""

from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec
from tests.domain.rulesets.d6.tables import CONTENT, JEDI, Table

WHOLE = rules_for(D6, Spec(D6, packs=["published"]).log.table.game).content
PUBLISHED = [key for key in WHOLE.powers if key not in CONTENT.powers]
ADEPT = {**JEDI, "powers": list(WHOLE.powers)}


def table(kira=None, **others):
    return Table({"powers": ADEPT["powers"], **(kira or {})}, packs=["published"], **others)


def names(game, who="kira"):
    return [each["name"] for each in game[who]["effects"]]
