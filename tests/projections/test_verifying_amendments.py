"""However open and private amendments are piled on each other, a player's export verifies."""

from contextlib import suppress
from random import Random

import pytest

from holotable.domain.engine.decide import Request
from holotable.domain.refusal import Refusal
from holotable.projections.export import Export
from holotable.projections.verification import verify
from holotable.server.application import archives
from holotable.server.application.seats import first_gm
from holotable.server.scripts.runner import ScriptRun

TWO_ROLLS = """\
table Dock ruleset=d6
gm: add_character kira Kira
gm: invite ana characters=[kira]
ana: roll kira skill=dodge difficulty=10
ana: roll kira skill=dodge difficulty=10 visibility=gm
"""
OPEN_ROLL, PRIVATE_ROLL = 4, 5


@pytest.fixture
def table():
    return ScriptRun(TWO_ROLLS, seed="dock").repository


def amend(table, visibility, *edits):
    edits = [{"type": kind, "entry": entry} for kind, entry in edits]
    command = {"type": "amend", "head": table.table.head, "reason": "A test", "edits": edits}
    table.submit(first_gm(table), Request(f"amend-{table.table.seq}", command, visibility))
    return table.table.seq


def failure(table):
    lines = [line.decode() for line in archives.export(table, table.table.record.seats["ana"])]
    return verify(Export(lambda: lines), table.plugin).failure


@pytest.mark.parametrize("roll", [OPEN_ROLL, PRIVATE_ROLL])
@pytest.mark.parametrize("again", ["void", "reroll"])
def test_one_amendment_withdraws_a_private_void_and_edits_the_same_roll(table, roll, again):
    voided = amend(table, "gm", ("void", roll))
    amend(table, None, ("void", voided), (again, roll))
    assert failure(table) is None


@pytest.mark.parametrize("seed", range(10))
def test_amendments_of_amendments_at_random(table, seed):
    random = Random(seed)
    for _ in range(15):
        kinds = random.choices(["void", "restore", "reroll"], [2, 2, 1], k=random.randint(1, 2))
        edits = [(kind, random.randint(OPEN_ROLL, table.table.seq)) for kind in kinds]
        with suppress(Refusal):
            amend(table, random.choice([None, "gm"]), *edits)
    assert table.table.seq > PRIVATE_ROLL
    assert failure(table) is None
