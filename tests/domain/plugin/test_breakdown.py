from holotable.domain.api import Breakdown, Term
from holotable.domain.rulesets.d6.model.die_codes import Code


def test_the_terms_add_up_to_the_value():
    luck = Breakdown.of("Luck", 3).plus("GM", -1).plus("Nothing", 0).showing("Touching", 0)
    assert luck.value == 2
    assert luck.terms == (Term("Luck", "3"), Term("GM", "-1"), Term("Touching", "+0"))


def test_one_includes_another():
    both = Breakdown.of("Luck", 3).including(Breakdown(0).plus("Aim", 2, "two"))
    assert both == Breakdown(5, (Term("Luck", "3"), Term("Aim", "two")))


def test_a_game_may_have_a_quantity_of_its_own():
    pool = Breakdown.of("Blaster", Code(4, 2)).plus("Aim", Code(1)).plus("Nothing", Code())
    assert pool == Breakdown(Code(5, 2), (Term("Blaster", "4D+2"), Term("Aim", "+1D")))
