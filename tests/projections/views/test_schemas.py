from typing import Annotated, Literal

from msgspec import Meta, Struct

from holotable.projections.views.schemas import schemas_of


class Blade(Struct):
    edges: dict[Literal["tip", "edge", "back"], int]


class Kit(Struct):
    size: Annotated[Literal["small", "medium", "large"] | None, Meta(description="How big.")]
    blades: list[Blade]


def test_choices_keep_the_order_in_which_they_were_declared():
    _, definitions = schemas_of([Kit])
    size = definitions["Kit"]["properties"]["size"]["anyOf"][0]
    edges = definitions["Blade"]["properties"]["edges"]["propertyNames"]
    assert (size["enum"], edges["enum"]) == (["small", "medium", "large"], ["tip", "edge", "back"])
