"""Writing the golden files of a new stored format: `python -m tests.golden_files`.

Each table is a game's demo, and then seeded random play. It never writes over a folder.
"""

import json
from contextlib import suppress
from itertools import count
from random import Random

from holotable.domain.engine.decide import Request
from holotable.domain.log.hash_chain import FORMAT
from holotable.domain.refusal import Refusal
from holotable.domain.validation.decode import to_json_data
from holotable.projections.views.state import state_of
from holotable.server.application import archives
from holotable.server.application.seats import first_gm
from holotable.server.plugins import load_plugin
from holotable.server.scripts.runner import ScriptRun
from holotable.server.storage.open import open_store
from holotable.testing.random_play import RandomPlay
from tests.conftest import FIXTURES

GAMES = ("d6", "age", "d100")
STEPS = 100


def numbers(state):
    return {
        key: {
            **{field: each[field] for field in ("name", "clock", "pools", "conditions")},
            "effects": [effect["id"] for effect in each["effects"]],
            "cooldowns": [spent["power"] for spent in each["cooldowns"]],
        }
        for key, each in state["characters"].items()
    }


def play(game):
    run = ScriptRun(load_plugin(game).ruleset.demo, seed=f"format {FORMAT}")
    repository, words = run.repository, (f"word{n}" for n in count())
    ideas = RandomPlay(repository, Random(FORMAT), lambda: next(words))
    for step in range(STEPS):
        idea = ideas.idea()
        with suppress(Refusal):
            repository.submit(idea.seat, Request(f"random-{step}", idea.command, idea.visibility))
    for command in ("end_session", "start_session"):
        repository.submit(first_gm(repository), Request(command, {"type": command}))
    return run


def write(folder):
    folder.mkdir()
    expected = {}
    with open_store(str(folder / "tables.db")) as store:
        for game in GAMES:
            run = play(game)
            run.store.copy_to(store)
            repository, table = run.repository, run.repository.table
            player = next(each for each in table.record.seats.values() if each.role == "player")
            for name, seat in ((game, None), (f"{game}-player", player)):
                (folder / f"{name}.jsonl").write_bytes(b"".join(archives.export(repository, seat)))
            expected[game] = {
                "table": repository.id,
                "entries": table.seq,
                "head": table.head,
                "gm_token": run.tokens["gm"],
                "player": player.name,
                "characters": numbers(to_json_data(state_of(table, first_gm(repository)))),
            }
        backup = archives.backup(store, archives.survey(store))
        (folder / "backup.jsonl").write_bytes(b"".join(backup))
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    write(FIXTURES / f"format-{FORMAT}")
