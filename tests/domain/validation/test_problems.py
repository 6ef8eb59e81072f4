from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Meta

from holotable.domain.api import Form, Name, Slug
from holotable.domain.validation.decode import BadFields, decode
from holotable.domain.validation.problems import dotted, find_problems


class Blade(Form, frozen=True, tag="blade"):
    reach: Annotated[float, Meta(gt=0)] = 1


class Gun(Form, frozen=True, tag="gun"):
    ranges: tuple[int, int]


class Hero(Form, frozen=True):
    name: Name
    level: Annotated[int, Meta(ge=1, le=9)] | Literal["epic"] | None = None
    skills: dict[Slug, int] = {}
    gear: Annotated[tuple[Blade | Gun, ...], Meta(max_length=3)] = ()
    droid: bool = False


def test_every_problem_is_listed_with_its_path():
    hero = {
        "level": "3",
        "skills": {"Mr. X": 1, "dodge": 1.5},
        "gear": [{"type": "blade", "reach": 0}, {"type": "gun", "ranges": [1]}, {"type": "gnu"}],
        "driod": True,
    }
    assert [each[:2] for each in find_problems(hero, Hero)] == [
        (
            ("level",),
            "Expected a whole number or 'epic', got text. Write it without quotes.",
        ),
        (
            ("skills", "Mr. X"),
            "It must be lower-case letters and digits, joined by hyphens. Write 'mr-x'.",
        ),
        (("skills", "dodge"), "Expected a whole number, got a fraction."),
        (("gear", 0, "reach"), "Expected a number > 0."),
        (("gear", 1, "ranges"), "Expected a list of 2, got one of 1."),
        (("gear", 2, "type"), "'gnu' is not valid. Did you mean 'gun'?"),
        (("driod",), "There is no field 'driod'. Did you mean 'droid'?"),
        (("name",), "It is missing."),
    ]


def test_a_refusal_names_the_first_problem_and_carries_the_rest():
    with pytest.raises(BadFields) as refused:
        decode({"name": " ", "gear": [{}] * 4}, Hero, "the sheet")
    assert refused.value.message == "In the sheet, field `name`: it must not be blank."
    assert refused.value.problems[1][:2] == (("gear",), "It has 4 items, and may have 3 at most.")


def test_a_key_cannot_add_a_line_to_a_message():
    assert dotted(("skills", "a\nb", 0)) == r"skills.'a\nb'[0]"


def test_a_types_own_check_is_told_in_its_own_words():
    class Even(Form, frozen=True):
        n: int

        def __post_init__(self):
            if self.n % 2:
                raise ValueError("It must be even.")

    assert [each.message for each in find_problems({"n": 1}, Even)] == ["It must be even."]


SCALARS = st.sampled_from([None, True, 0, 1, 10, 0.5, "", "epic", "gun", "blade", "A b"])
KEYS = st.sampled_from(["type", "reach", "ranges", "x", "X"])
VALUES = st.recursive(SCALARS, lambda v: st.lists(v, max_size=4) | st.dictionaries(KEYS, v))


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.dictionaries(st.sampled_from(Hero.__struct_fields__), VALUES))
def test_the_fields_at_fault_are_those_that_msgspec_refuses_alone(fields):
    def is_refused(field):
        return bool(find_problems({"name": "Kira", field: fields[field]}, Hero))

    found = find_problems({"name": "Kira", **fields}, Hero)
    assert {each.path[0] for each in found} == set(filter(is_refused, fields))


def test_a_quoted_yes_or_no_is_told_to_lose_its_quotes():
    [problem] = find_problems("true", bool)
    assert problem.message == "Expected true or false, got text. Write it without quotes."
