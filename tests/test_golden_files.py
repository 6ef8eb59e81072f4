"""What users stored with any release opens, replays, verifies and plays on."""

import json
import re
import shutil
from typing import get_args

import pytest

from holotable.clients.python import Client
from holotable.domain.events import AnyEvent
from holotable.domain.log.character_streams import rebuild
from holotable.domain.log.hash_chain import FORMAT
from holotable.server.application.table_repository import TableRepository
from holotable.server.live.registry import TableRegistry
from holotable.server.storage.open import open_store
from holotable.server.transport.listener import ListenConfig, listening
from tests.conftest import FIXTURES

FOLDERS = [FIXTURES / f"format-{number}" for number in range(1, FORMAT + 1)]


@pytest.fixture(params=[(f, game) for f in FOLDERS for game in ("d6", "age", "d100")], ids=str)
def golden(request):
    folder, game = request.param
    return folder, game, json.loads((folder / "expected.json").read_text("utf-8"))[game]


def numbers(state):
    return {
        key: {
            **{field: each[field] for field in ("name", "clock", "pools", "conditions")},
            "effects": [effect["id"] for effect in each["effects"]],
            "cooldowns": [spent["power"] for spent in each["cooldowns"]],
        }
        for key, each in state["characters"].items()
    }


def test_the_exports_replay_verify_and_audit(holotable, golden):
    folder, game, expected = golden
    whole = folder / f"{game}.jsonl"
    assert numbers(holotable("replay", whole, "--json").json) == expected["characters"]
    for export in (whole, folder / f"{game}-player.jsonl"):
        verdict = holotable("verify", export, "--head", expected["head"], "--json").json
        assert (verdict["ok"], verdict["head_entry"]) == (True, expected["entries"])
        assert verdict["dice_checked"] > 0
        assert holotable("audit", export).code == 0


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


def test_every_event_that_has_been_stored_can_still_be_read():
    stored = {
        tag
        for folder in FOLDERS
        for tag in re.findall(
            r'\[\d+,\{\\"type\\":\\"(\w+)', (folder / "backup.jsonl").read_text("utf-8")
        )
    }
    assert len(stored) >= 56
    assert stored <= {event.tag() for event in get_args(AnyEvent)}
