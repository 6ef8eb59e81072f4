"""The vectors that the browser is held to as well. One face needs a second try of the counter."""

import json

from holotable.domain.log.hash_chain import digest
from holotable.domain.state.dice import Address, seed_hash, seeded_face
from tests.conftest import FIXTURES

VECTORS = json.loads((FIXTURES / "dice-vectors.json").read_text("utf-8"))


def test_digests_seed_hashes_and_faces():
    for each in VECTORS["digests"]:
        assert digest(*each["fields"]) == each["digest"]
    for each in VECTORS["seeds"]:
        assert seed_hash(bytes.fromhex(each["seed"])) == each["hash"]
    for each in VECTORS["faces"]:
        seed, address = bytes.fromhex(each["seed"]), Address(*each["address"])
        assert seeded_face(seed, each["seat"], each["key"], address) == each["face"]
