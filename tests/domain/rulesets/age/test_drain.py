import pytest

from holotable.domain.rulesets.age import AGE
from holotable.testing import Spec

PACK = """
[pack]
name = "Leech"
ruleset = "age"

[powers.leech]
name = "Leech"
group = "dark-side"
target_number = 9
drain = "1d6 + willpower"
"""


@pytest.mark.parametrize(("has", "taken"), [(30, 4 + 2), (5, 5)])
def test_a_drain_ignores_armour_and_heals_the_user_by_what_it_takes(has, taken):
    spec = Spec(AGE, packs=[PACK]).given("oren", armour=4, health=has)
    spec.given("kira", talent="journeyman", trained=["dark-side"], abilities={"willpower": 2})
    spec.when("adjust", character="kira", pool="health", value=10, reason="A fall")
    spec.when("use_power", character="kira", power="leech", targets=["oren"], faces=[6, 5, 4, 4])
    assert [spec.pool(who, "health") for who in ("kira", "oren")] == [10 + taken, has - taken]
