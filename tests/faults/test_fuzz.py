"""Every parser of ours is fed damaged input. It may accept it or refuse it, and do nothing else."""

import json
import tomllib
from contextlib import AsyncExitStack, suppress
from functools import cache

import pytest

from holotable.domain.log.hash_chain import SealedPart, digest, entry_hash
from holotable.domain.notation.parser import parse
from holotable.domain.notation.reading import read
from holotable.domain.refusal import Refusal
from holotable.domain.rulesets.d6.model.die_codes import parse_bonus, parse_code
from holotable.domain.state.audience import ALL_SEEING
from holotable.projections.stat_blocks import preview
from holotable.projections.views.history import cards
from holotable.projections.views.ruleset import describe
from holotable.server.application import archives
from holotable.server.application.table_repository import TableRepository
from holotable.server.cli.foundry import new_table
from holotable.server.live.registry import TableRegistry
from holotable.server.plugins import load_plugin
from holotable.server.scripts.runner import ScriptRun
from holotable.server.storage.temporary import TemporaryStore
from holotable.server.transport.config import ListenConfig
from holotable.server.transport.listener import listening
from holotable.testing import Spec
from tests.actors import ACTORS, actor, converted
from tests.conftest import FIXTURES
from tests.faults.mutation import mutate_data, mutate_text, trials, trying
from tests.servers import Served

GAMES = ["d6", "age", "d100"]
CONTESTED = (FIXTURES / "d100-contest.session").read_text()
SCRIPTS = {"contested": CONTESTED} | {game: load_plugin(game).ruleset.demo for game in GAMES}


@cache
def played(name):
    return ScriptRun(SCRIPTS[name])


@pytest.fixture
def run(holotable, tmp_path):
    """Run a command on a file with this text. An exception fails the test, as would a traceback."""

    def run(command, text, *flags):
        file = tmp_path / "input"
        file.write_bytes(text.encode())
        ran = holotable(*command.split(), file, *flags)
        assert ran.code in (0, 1) or ran.err.startswith("holotable: ")
        return ran

    return run


def test_die_codes():
    for chance in trials("codes", 3_000):
        text = mutate_text(chance.choice(["4D+2", "12d6 - 1", "+1D", "-2", "0D"]), chance)
        with trying(text):
            if (code := parse_code(text)) is not None:
                assert parse_code(str(code)) == code
            assert abs(getattr(parse_bonus(text), "dice", 0)) <= 200


ROLLS = [
    *("3d6+2", "d% - 2d4", "4D+2-1D", "4d6r<2kh3", "6#3d6!>4cs=6", "4dF # Luck", "2d6ro1 Sneak"),
    *("[[/r (1d6+2)*2/(d4[cold]-5)]]", "!roll -d10x/3"),
]


def test_plain_dice():
    """What is read as a roll is also rolled, to a total within the bounds that were worked out."""
    spec = Spec(load_plugin("d6").ruleset)
    codes = spec.referee.view(spec.log.table.game, ALL_SEEING).rules.die_code
    for chance in trials("dice", 1_500):
        with trying(text := mutate_text(chance.choice(ROLLS), chance).strip()):
            if read(text, codes).rolls:
                low, high = parse(text, codes).expression.bounds()
                rolls = spec.when({"type": "roll_dice", "dice": text}).of("rolled")
                totals = [each["total"] for each in rolls]
                assert low <= min(totals) <= max(totals) <= high
            else:
                with pytest.raises(Refusal):
                    spec.when({"type": "roll_dice", "dice": text})


@pytest.mark.parametrize("name", SCRIPTS)
def test_scripts(run, name):
    for chance in trials(name, 20):
        with trying(script := mutate_text(SCRIPTS[name], chance)):
            run("play", script)


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_toml(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return "1979-05-27" if value is None else json.dumps(value, ensure_ascii=False)


@pytest.mark.parametrize("game", GAMES)
def test_packs(game):
    plugin = load_plugin(game)
    packs = [tomllib.loads(text) for text in plugin.ruleset.starter_packs]
    items = [
        {kind: {key: item}}
        for pack in packs
        for kind, entries in pack.items()
        if kind != "pack" and isinstance(entries, dict)
        for key, item in entries.items()
    ]
    for chance in trials(game, 30):
        data = {"pack": {"name": "Mine", "ruleset": game}}
        changed = mutate_data(chance.choice(items), chance)
        data |= changed if isinstance(changed, dict) else {"powers": changed}
        text = "\n".join(f"{as_toml(key)} = {as_toml(value)}" for key, value in data.items())
        text = mutate_text(text, chance) if chance.random() < 0.3 else text
        with trying(text), suppress(Refusal), TemporaryStore() as store:
            repository, _ = TableRepository.create(store, plugin, "Fuzz", {}, [text])
            describe(plugin, plugin.view(repository.table.game, ALL_SEEING).rules)


def forge(lines, chance):
    """Change what an entry says and seal the chain afresh, so that no hash gives it away."""
    header, *entries = map(json.loads, lines)
    part = chance.choice([part for part in chance.choice(entries)["parts"] if "body" in part])
    part["body"] = json.dumps(mutate_data(json.loads(part["body"]), chance))
    return sealed_afresh(header, entries), part["body"]


def sealed_afresh(header, entries):
    head = ""
    for entry in entries:
        for part in (each for each in entry["parts"] if "body" in each):
            part["commitment"] = digest(part["salt"], part["body"])
        parts = [SealedPart(**each) for each in entry["parts"]]
        head = entry["hash"] = entry_hash(head, entry["seq"], parts)
    return [json.dumps(each) for each in (header | {"head": head}, *entries)]


def damage(lines, chance):
    at = chance.choice([0, 1, 2, chance.randrange(len(lines))])
    if chance.random() < 0.5:
        line = mutate_text(lines[at], chance)
    else:
        line = json.dumps(mutate_data(json.loads(lines[at]), chance))
    return [*lines[:at], line, *lines[at + 1 :]], line


@pytest.mark.parametrize("harm", [damage, forge])
@pytest.mark.parametrize("name", SCRIPTS)
def test_exports(run, name, harm, tmp_path):
    repository = played(name).repository
    player = next(seat for seat in repository.table.record.seats.values() if seat.role == "player")
    for n, chance in enumerate(trials(name, 5)):
        export = archives.export(repository, chance.choice([None, None, player]))
        lines, changed = harm([line.decode().strip() for line in export], chance)
        with trying(changed):
            text = "\n".join(lines)
            run("verify", text)
            run("replay", text)
            run("audit", text, "--format", chance.choice(["text", "html", "csv"]))
            db = tmp_path / f"{n}.db"
            assert (run("restore", text, "--db", db).code == 0) == db.exists()


@pytest.mark.parametrize(
    ("command", "old", "new", "cause"),
    [
        ("verify", '"sides":100', f'"sides":{2**65}', "sides"),  # no draw would ever be unbiased
        ("audit", '"sides":100', '"sides":0', "sides"),
        ("audit", '"face":64', f'"face":{10**400}', "does not fit"),
        ("audit", '"type":"next_turn"', '"type":[]', "a command needs a type"),
        ("restore", '"role":"gm"', '"role":"player"', "no GM"),
        ("restore", '"slip":', '"slap":', "incomplete"),
    ],
    ids=lambda value: value[:20],
)
def test_what_forged_exports_have_found(run, command, old, new, cause, tmp_path):
    header, *entries = map(json.loads, archives.export(played("contested").repository, None))
    for part in (part for entry in entries for part in entry["parts"]):
        part["body"] = part["body"].replace(old, new)
    flags = ["--db", tmp_path / "new.db"] if command == "restore" else []
    ran = run(command, "\n".join(sealed_afresh(header, entries)), *flags)
    assert ran.code
    assert cause in ran.out + ran.err


@pytest.mark.parametrize("table", ["format", "tables", "other/secrets", "a\0b", ""])
def test_an_export_cannot_name_a_stream_that_is_not_a_tables(run, table, tmp_path):
    header, *entries = map(json.loads, archives.export(played("contested").repository, None))
    text = "\n".join(sealed_afresh(header | {"table": table}, entries))
    assert run("restore", text, "--db", tmp_path / "new.db").refuses("table id")


@pytest.mark.parametrize("name", sorted(each.stem for each in ACTORS.glob("*.json")))
def test_actors(run, name):
    sound = actor(name)
    for chance in trials(name, 60):
        with trying(data := mutate_data(sound, chance)), suppress(Refusal):
            converted(data)
    for chance in trials(name, 5):
        with trying(text := mutate_text(json.dumps(sound), chance)):
            run("convert-actor", text)


@pytest.mark.parametrize("file", sorted(FIXTURES.glob("stat-blocks/*")), ids=lambda file: file.name)
def test_stat_blocks(run, file):
    table, sound = new_table(load_plugin("d6").ruleset, None), file.read_text("utf-8")
    for chance in trials(file.name, 60):
        with trying(text := mutate_text(mutate_text(sound, chance), chance)), suppress(Refusal):
            preview(*table, text)
    for chance in trials(file.name, 3):
        with trying(text := mutate_text(sound, chance)):
            run("convert-statblock", text)


def test_backups(run, tmp_path):
    store = played("contested").store
    backup = [line.decode().strip() for line in archives.backup(store, archives.survey(store))]
    for n, chance in enumerate(trials("backup", 30)):
        lines, changed = damage(backup, chance)
        with trying(changed):
            db = tmp_path / f"{n}.db"
            assert (run("restore", "\n".join(lines), "--db", db).code == 0) == db.exists()


def sample_messages(repository):
    commands = [
        card.command
        for card in cards(repository.history, 0, repository.table.seq, ALL_SEEING)
        if card.command
    ]
    character, last = next(iter(repository.table.game.characters)), repository.table.seq
    edits = [{"type": "reroll", "entry": last - 2}, {"type": "void", "entry": last - 4}]
    queries = [
        {"type": "state", "at": 3, "as_played": True},
        {"type": "history", "after": 2, "before": 9, "limit": 5},
        {"type": "ledger", "character": character, "pool": None, "before": 9, "limit": 5},
        {"type": "actions", "character": character},
        {"type": "preview", "edits": edits},
        *({"type": "odds", "command": each} for each in commands if "character" in each),
    ]
    commands += [{"type": "contest", "entry": 9, "reason": "No"}, {"type": "reveal", "entry": 9}]
    return [
        *({"type": "command", "command": each} for each in commands),
        *({"type": "command", "command": each, "faces": [3, 6, 1]} for each in commands[::3]),
        *({"type": "query", "query": each} for each in queries),
    ]


@pytest.mark.parametrize("game", GAMES)
async def test_messages(game):
    performance = ScriptRun(SCRIPTS[game])
    samples = sample_messages(performance.repository)
    async with AsyncExitStack() as stack:
        registry = await stack.enter_async_context(TableRegistry(performance.store, rate_limit=0))
        url = await stack.enter_async_context(listening(registry, ListenConfig(port=0)))
        served = Served(url, performance.repository.id, performance.tokens, stack)
        # Each is read only when it sends, so it must go on taking updates in between.
        wires = [await served.connect(max_queue=None) for _ in range(2)]
        for wire, seat in zip(wires, served.tokens, strict=False):
            await wire.ask(served.hello(seat))
        for n, chance in enumerate(trials(game, 400)):
            frame = json.dumps(mutate_data(chance.choice(samples) | {"id": f"m{n}"}, chance))
            frame = mutate_text(frame, chance) if chance.random() < 0.1 else frame
            with trying(frame):
                reply = await wires[chance.random() < 0.3].ask(frame)
                assert reply.get("code") not in ("server_error", "damaged", "storage_failed")
        for chance in trials("hello", 30):
            with trying(hello := mutate_data(served.hello("gm", since=3), chance)):
                reply = await (await served.connect(max_queue=None)).ask(json.dumps(hello)[:4_000])
                assert reply.get("code") not in ("server_error", "damaged", "storage_failed")
