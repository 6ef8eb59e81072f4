"""However open and private amendments are piled on each other, a player's export verifies."""

import json
from contextlib import suppress
from random import Random

import pytest

from holotable.domain.engine.decide import Request
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import ONLOOKER
from holotable.projections.export import Export
from holotable.projections.verification import verify
from holotable.server.application import archives
from holotable.server.application.seats import first_gm
from holotable.server.scripts.runner import ScriptRun
from tests.forgeries import change, forge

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


@pytest.fixture
def posted():
    """A post carries a change to a private sheet, which also closes her last roll's offer."""
    script = TWO_ROLLS.replace("ruleset=d6", "ruleset=d6 private_sheets=true")
    table = ScriptRun(script, seed="dock").repository
    stance = {"type": "set_stance", "character": "kira", "unwilling": True}
    table.submit(table.table.record.seats["ana"], Request("post", stance, post="I brace."))
    return table


def test_the_table_reads_such_a_post_and_not_its_command(posted):
    seen = posted.history.entry(posted.table.seq).seen_by(ONLOOKER)
    assert ([each.text for each in seen.events], seen.intent) == (["I brace."], None)


@pytest.mark.parametrize("visibility", [None, "gm"])
def test_its_void_is_told_to_more_than_may_read_its_command(posted, visibility):
    amend(posted, visibility, ("void", posted.table.seq))
    assert failure(posted) is None


def test_a_forged_notice_of_that_void_fails(posted):
    voided = amend(posted, None, ("void", posted.table.seq))
    lines = [json.loads(each) for each in archives.export(posted, posted.table.record.seats["ana"])]
    change(lines[voided], f'"voided","amendment":{voided}', '"voided","amendment":5')
    text = [json.dumps(each) for each in forge(lines)]
    assert verify(Export(lambda: text), posted.plugin).failure.entry == voided
