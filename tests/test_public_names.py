from tests.public_names import current, recorded


def test_no_public_name_has_gone():
    assert sorted(recorded() - current()) == []


def test_every_public_name_is_on_record():
    assert sorted(current() - recorded()) == [], "Run: python -m tests.public_names"
