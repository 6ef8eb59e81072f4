import pytest

from holotable.domain.plugin.ruleset import rules_for
from holotable.projections.views.ruleset import describe
from holotable.server.plugins import load_plugin
from holotable.testing import Spec


@pytest.mark.parametrize(
    ("game", "field", "name", "holding"),
    [
        ("d100", "disciplines", "Shielding", list),
        ("d100", "defences", "Dodge", lambda keys: dict.fromkeys(keys, 40)),
        ("d6", "attributes", "Strength", lambda keys: dict.fromkeys(keys, "3D")),
        ("d6", "skills", "Control", lambda keys: dict.fromkeys(keys, "3D")),
        ("d6", "powers", "Lightsaber Combat", list),
        ("age", "trained", "Alter", list),
    ],
)
def test_a_sheet_takes_every_choice_that_is_offered_for_it(game, field, name, holding):
    plugin = load_plugin(game)
    spec = Spec(plugin.ruleset)
    offered = describe(plugin, rules_for(plugin.ruleset, spec.log.table.game)).sheet_choices[field]
    assert name in offered.values()
    spec.given("kira", **{field: holding(offered)})
    assert list(spec.log.table.game.characters["kira"].sheet[field]) == list(offered)
