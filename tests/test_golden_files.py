"""What users stored with any release opens, replays, verifies and plays on."""

import json
import re
import shutil
from itertools import count
from typing import get_args

import pytest

from holotable.clients.python import Client
from holotable.domain.engine.decide import Request
from holotable.domain.events import AnyEvent
from holotable.domain.events.story import Rolled
from holotable.domain.log.character_streams import rebuild
from holotable.domain.log.hash_chain import FORMAT
from holotable.projections.export import Export
from holotable.projections.verification import verify
from holotable.server.application import archives
from holotable.server.application.seats import first_gm
from holotable.server.application.table_repository import TableRepository
from holotable.server.live.registry import TableRegistry
from holotable.server.plugins import load_plugin
from holotable.server.storage.open import open_store
from holotable.server.transport.listener import ListenConfig, listening
from tests.conftest import FIXTURES
from tests.golden_files import GAMES, numbers

FOLDERS = sorted(FIXTURES.glob("format-*"))

# The entries that were played under a rule that has been corrected since, each with the correction.
CORRECTED = {
    ("format-1", "d6"): {49: "The dead oppose no roll."},
    ("format-1", "age"): {},
    ("format-1", "d100"): {},
}


@pytest.fixture(
    params=[(f, game) for f in FOLDERS for game in GAMES], ids=lambda p: f"{p[0].name}-{p[1]}"
)
def golden(request):
    folder, game = request.param
    return folder, game, json.loads((folder / "expected.json").read_text("utf-8"))[game]


def test_the_exports_replay_verify_and_audit(holotable, golden):
    folder, game, expected = golden
    whole = folder / f"{game}.jsonl"
    assert numbers(holotable("replay", whole, "--json").json) == expected["characters"]
    for export in (whole, folder / f"{game}-player.jsonl"):
        verdict = holotable("verify", export, "--head", expected["head"], "--json").json
        assert (verdict["ok"], verdict["head_entry"]) == (True, expected["entries"])
        assert verdict["dice_checked"] > 0
        assert holotable("audit", export).code == 0


def test_todays_rules_check_every_entry(holotable, golden):
    folder, game, expected = golden
    corrected = sorted(CORRECTED.get((folder.name, game), ()))
    verdict = holotable("verify", folder / f"{game}.jsonl", "--json").json
    assert verdict["differing"] == corrected, verdict["differences"]
    assert verdict["rules_checked"] == expected["entries"] - 1 - len(corrected)
    players = holotable("verify", folder / f"{game}-player.jsonl", "--json").json
    assert set(players["differing"]) <= set(corrected)


def test_old_entries_can_be_voided_and_restored_without_a_trace(golden, db):
    folder, game, expected = golden
    shutil.copy(folder / "tables.db", db)
    with open_store(str(db)) as store:
        repository = TableRepository.load(store, expected["table"])
        ids = map(str, count())

        def send(**command):
            repository.submit(first_gm(repository), Request(f"golden-{next(ids)}", command))

        def whole_log():
            entries = repository.history.span(0, expected["entries"])
            return repository.table.game, [each.shares for each in entries]

        send(type="start_session")
        before = whole_log()
        rolls = [
            each.entry.seq
            for each in repository.history.span(0, expected["entries"])
            if any(isinstance(event, Rolled) for event in each.events)
        ]
        for entry in (rolls[0], rolls[len(rolls) // 2], rolls[-1]):
            for kind in ("void", "restore"):
                edits = [{"type": kind, "entry": entry}]
                send(type="amend", head=repository.table.head, reason="A test", edits=edits)
            assert whole_log() == before
        lines = [line.decode() for line in archives.export(repository, None)]
    verdict = verify(Export(lambda: lines), load_plugin(game))
    assert verdict.ok, verdict.failure


@pytest.mark.parametrize("source", ["database", "backup", "export"])
async def test_the_table_opens_and_plays_on(holotable, golden, db, tmp_path, source):
    folder, game, expected = golden
    table_id, token = expected["table"], expected["gm_token"]
    if source == "database":
        shutil.copy(folder / "tables.db", db)
    elif source == "backup":
        assert holotable("restore", folder / "backup.jsonl", "--db", db).code == 0
    else:
        token = holotable("restore", folder / f"{game}.jsonl", "--db", db, "--json").json[
            "gm_token"
        ]

    with open_store(str(db)) as store:
        characters = TableRepository.load(store, table_id).table.game.characters
        assert {
            key: rebuild(store.stream_records(table_id, key)) for key in characters
        } == characters
        async with (
            TableRegistry(store) as registry,
            listening(registry, ListenConfig(port=0)) as url,
            Client(url, table_id, token) as gm,
        ):
            await gm.command("add_character", character="newcomer", name="Newcomer")
            actions = (await gm.actions("newcomer")).actions
            roll = next(a.command for a in actions if a.command["type"] == "roll" and not a.refusal)
            rolled = await gm.command(roll.pop("type"), **roll)
            edits = [{"type": "void", "entry": rolled.seq}]
            await gm.command("amend", head=gm.head, reason="A test", edits=edits)

    export = tmp_path / "since.jsonl"
    holotable("export", table_id, "-o", export, "--db", db)
    assert holotable("verify", export, "--head", expected["head"]).code == 0
    assert (
        expected["characters"].items() < numbers(holotable("replay", export, "--json").json).items()
    )


def test_todays_format_has_golden_files():
    assert FIXTURES / f"format-{FORMAT}" in FOLDERS


def test_the_golden_files_hold_every_kind_of_event_and_no_other():
    stored = {
        tag
        for folder in FOLDERS
        for tag in re.findall(
            r'\[\d+,\{\\"type\\":\\"(\w+)', (folder / "backup.jsonl").read_text("utf-8")
        )
    }
    assert stored == {event.tag() for event in get_args(AnyEvent)}
