import pytest
from msgspec import inspect
from msgspec.structs import replace

from holotable.domain.events import AnyEvent
from holotable.domain.events.sheet import OffersClosed, PoolChanged, SheetSet
from holotable.domain.events.story import StoryEvent, Told
from holotable.domain.log.entry import AddressedEvent, share_out
from holotable.domain.log.facts import first_difference
from holotable.domain.log.versions import Version
from holotable.domain.state.audience import GM, TABLE

RELEASED = Version(1, 1)
GAIN = PoolChanged("kira", "force_points", 2, why="A good rest")


class Invented(StoryEvent, frozen=True):
    """An event that no earlier version had."""


def shares(*events, to=TABLE):
    return share_out(AddressedEvent(to, each) for each in events)


@pytest.mark.parametrize("version", [None, RELEASED])
def test_words_are_not_facts_and_numbers_are(version):
    assert not first_difference(shares(GAIN), shares(replace(GAIN, why="Rested")), {}, version)
    found = first_difference(shares(GAIN), shares(replace(GAIN, change=3)), {}, version)
    assert found == ("pool_changed", ("change",), 2, 3)


@pytest.mark.parametrize("version", [None, RELEASED])
def test_what_a_user_typed_is_a_fact(version):
    forged = shares(replace(GAIN, why="A bribe"))
    assert first_difference(forged, shares(GAIN), {"reason": GAIN.why}, version).path == ("why",)


@pytest.mark.parametrize("version", [None, RELEASED])
def test_who_may_see_an_event_is_a_fact(version):
    assert first_difference(shares(GAIN, to=GM), shares(GAIN), {}, version)


@pytest.mark.parametrize(
    "today",
    [
        [OffersClosed("kira"), SheetSet("kira", {"grit": 2})],
        [Invented(), SheetSet("kira", {"grit": 2})],
        [Told("kira", "A new sentence.", {"new": True}), SheetSet("kira", {"grit": 2})],
        [SheetSet("kira", {"grit": 2, "species": ""})],
    ],
)
def test_an_older_entry_is_not_held_to_what_its_version_did_not_record(today):
    stored = shares(SheetSet("kira", {"grit": 2}))
    assert first_difference(stored, shares(*today), {})
    assert not first_difference(stored, shares(*today), {}, RELEASED)


def test_the_data_of_an_older_sentence_must_be_found_again():
    stored = shares(Told("kira", "It hits.", {"hit": True}))
    split = shares(Told("kira", "She swings."), Told("kira", "A hit!", {"hit": True, "by": 2}))
    assert not first_difference(stored, split, {}, RELEASED)
    missed = shares(Told("kira", "It hits.", {"hit": False}))
    assert first_difference(stored, missed, {}, RELEASED) == ("told", ("data", "hit"), True, False)


def test_every_class_and_field_that_the_release_stored_still_has_its_name():
    found, waiting = {}, [inspect.type_info(AnyEvent)]
    for kind in waiting:
        if isinstance(kind, inspect.StructType) and kind.cls.__name__ not in found:
            found[kind.cls.__name__] = {field.name for field in kind.fields}
            waiting += (field.type for field in kind.fields)
        waiting += getattr(kind, "types", ())
        waiting += (getattr(kind, name) for name in ("type", "item_type") if hasattr(kind, name))
    for name, fields in RELEASED.stored_fields.items():
        assert set(fields.split()) <= found[name]
