"""Writing the golden files of a new stored format: `python -m tests.golden_files`.

Each table is a game's demo, seeded random play, and then commands whose events those may miss.
It never writes over a folder.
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


def in_every_game(send):
    """`send` takes a seat and a command, and returns the entry's number."""
    forum = {"players_run_scenes": True, "turn_wait_hours": 72, "rest_by_real_time": True}
    send("gm", "set_options", options=forum)
    for seat in ("wren", "yara"):
        send("gm", "invite", seat=seat)
        send(seat, "propose_character", character=seat, name=seat.title())
        send("gm", "decline_character", character=seat, reason="Tell me more.")
        send(seat, "propose_character", character=seat, name=seat.title(), pronouns="she")
        send("gm", "approve_character", character=seat)
    send("wren", "describe_character", character="wren", pronouns="they")
    send("wren", "write_notes", character="wren", text="Owes Yara a favour.")
    send("wren", "open_scene", scene="hold", characters=["wren"], private=True)
    send("wren", "invite_to_scene", scene="hold", guests=["yara"])
    send("yara", "move_characters", scene="hold", characters=["yara"])
    send("yara", "narrate", scene="hold", text="It is *dark* in here.")

    send("gm", "open_scene", scene="dock", characters=["wren", "yara"])
    send("gm", "add_character", character="lurker", name="Lurker", hidden=True, scene="dock")
    send("gm", "place_squad", character="wren", others=["yara", "lurker"], x=0, y=0)
    crates = send("gm", "draw_scenery", scene="dock", shape="box", x=6, y=2, width=3)
    send("gm", "change_scenery", scene="dock", piece=crates, label="Crates")
    send("gm", "erase_scenery", scene="dock", piece=crates)
    send("gm", "start_combat", scene="dock", order=["lurker", "wren", "yara"])
    send("gm", "next_turn", scene="dock", skip=True)
    send("gm", "reveal_character", character="lurker")
    send("wren", "delay_turn", character="wren")
    send("gm", "next_round", scene="dock")
    send("wren", "end_combat", scene="dock")
    send("yara", "fight_on", scene="dock")
    moved = send("wren", "place", character="wren", x=4.5, y=-3)
    send("gm", "show_preview", edits=[{"type": "void", "entry": moved}])
    send("gm", "withdraw_preview")

    send("gm", "whisper", to="wren", text="Behind you.")
    send("gm", "set_npc", character="yara", npc=True)
    send("gm", "save_npcs", npcs=[{"name": "Dockhand"}])
    send("gm", "remove_npc", name="Dockhand")
    send("gm", "add_link", seat="wren")
    send("gm", "rename_table", name="A golden table")
    for command in ("archive_table", "unarchive_table"):
        send("gm", command)


def play(game):
    run = ScriptRun(load_plugin(game).ruleset.demo, seed=f"format {FORMAT}")
    repository, words = run.repository, (f"word{n}" for n in count())
    ideas = RandomPlay(repository, Random(FORMAT), lambda: next(words))
    for step in range(STEPS):
        idea = ideas.idea()
        with suppress(Refusal):
            repository.submit(idea.seat, Request(f"random-{step}", idea.command, idea.visibility))

    def send(sender, kind, /, **fields):
        seat = first_gm(repository) if sender == "gm" else repository.table.record.seats[sender]
        request = Request(next(words), {"type": kind, **fields})
        return repository.submit(seat, request).transition.entry.seq

    send("gm", "start_session")
    in_every_game(send)
    send("gm", "start_session")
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
