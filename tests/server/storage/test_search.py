"""The `search` query, on both databases."""

from itertools import count

import msgspec
import pytest

from holotable.domain.engine.decide import Request
from holotable.server.application.queries.history import HistoryQuery
from holotable.server.application.queries.search import SearchQuery
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.open import open_store
from tests.servers import KIRA, set_table

HIT, MISS = [10], [99]  # faces of a D100, against Force Power 60


class Game:
    """Seats gm, alice (Kira), bob (Oren) and carol, who watches."""

    def __init__(self, store):
        self.repository = TableRepository.load(store, set_table(store)[0])
        self._ids = count()

    def seat(self, name):
        return self.repository.table.record.seats[name]

    def do(self, sender, kind, /, visibility="table", faces=(), **fields):
        request = Request(f"c{next(self._ids)}", {"type": kind, **fields}, visibility, faces)
        return self.repository.submit(self.seat(sender), request).transition.entry.seq

    def say(self, text, sender="gm", **fields):
        return self.do(sender, "narrate", text=text, **fields)

    def amend(self, kind, entry, **fields):
        edits = [{"type": kind, "entry": entry, **fields}]
        return self.do("gm", "amend", head=self.repository.table.head, reason="Oops", edits=edits)

    def page(self, reader, /, **fields):
        return SearchQuery(**fields).answer(self.repository, self.seat(reader))

    def find(self, reader="gm", /, **fields):
        """The hits' numbers. Each card must be the one that the seat's history has."""
        hits = self.page(reader, **fields).entries
        history = HistoryQuery(limit=200).answer(self.repository, self.seat(reader)).entries
        assert [card for card in hits if card not in history] == []
        return [card.seq for card in hits]


@pytest.fixture
def store(db):
    with open_store(str(db)) as opened:
        yield opened


@pytest.fixture
def game(store):
    return Game(store)


def test_words_match_whatever_their_case_accents_and_endings(game):
    padme = game.say("Padmé meets the Twi\u2019lek on the STRASSE with l'épée of Søren, 180 m off")
    jedi = game.say("Мастер ждёт. 絶地武士が来た 🎲 force_points half-brother")
    found_by = {
        padme: ["padme", "PADMÉ", "Padme\u0301", "pad", "twilek", "Twi'lek", "straße", "epee"],
        jedi: [
            "ЖДЁТ",
            "ждет",
            "武士",
            "🎲",
            "half brother",
            "half-bro",
            "\uff48\uff41\uff4c\uff46",
        ],
    }
    found_by[padme] += ["soren", "meets padme", "  off,  180!"]
    for seq, texts in found_by.items():
        assert {text: game.find(text=text) for text in texts} == {text: [seq] for text in texts}
    for text in ("adme", "padme мастер", "18 padme", "?!"):
        assert game.find(text=text) == []
    assert game.find(text=" ", limit=2) == [jedi, padme]


def test_what_is_typed_is_only_text(game):
    plain, logical = game.say("The hangar door"), game.say("Hangar or not, near and far")
    assert game.find(text="hangar OR door") == []
    assert game.find(text="hangar NOT") == game.find(text="NEAR(hangar, far)") == [logical]
    for text in ('"door', "door*", "-door", "!door", "door:", "(door", "'door' & |", "door\0\\%?"):
        assert game.find(text=text) == [plain]
    assert game.find(text="'; DROP TABLE holotable_events; --") == []
    assert game.find(text=" ".join(chr(0x4E00 + n) for n in range(100))) == []
    assert game.find(character="' | \"*", power="%s ?", scene="\\", seat="_") == []
    assert game.find(text="x" * 200) == []
    assert game.find(text="y" * 200, limit=1, before=game.say("y" * 4_000) + 1) != []


def test_each_filter_and_all_of_them_together(game):
    cast = {"character": "kira", "power": "force-lightning"}
    won = game.do("alice", "use_power", faces=HIT, **cast)
    lost = game.do("alice", "use_power", faces=MISS, **cast)
    opened = game.do("gm", "open_scene", scene="cave", characters=["oren"])
    started = game.do("gm", "start_session")
    orens = game.do("bob", "roll", character="oren", faces=MISS)
    assert game.find(power="force-lightning") == game.find(power="Force Lightning") == [lost, won]
    assert game.find(success=True) == [won]
    assert game.find(success=False) == [orens, lost]
    assert game.find(success=False, character="oren") == [orens]
    assert game.find(character="kira") == [lost, won, 4, 2]  # and her seat, and her arrival
    assert game.find(seat="bob") == [orens]
    assert game.find(scene="cave") == [orens, opened]
    assert game.find(session=2) == [orens, started]
    everything = {"text": "light", "seat": "alice", "scene": "main", "session": 1, **cast}
    assert game.find(success=False, contested=False, amended=False, **everything) == [lost]


def test_pages_go_back_from_any_entry_and_keep_to_their_table(game, store):
    other = Game(store)
    other.say("Echo elsewhere")
    assert other.find(text="echo") == [7]
    said = [game.say(f"Echo {n}") for n in range(140)]  # past a snapshot
    first = game.page("carol", text="echo", limit=100)
    rest = game.page("carol", text="echo", limit=40, before=first.entries[-1].seq)
    assert (first.more, rest.more) == (True, False)
    assert [card.seq for card in first.entries + rest.entries] == said[::-1]
    assert game.find(text="elsewhere") == game.find(text="echo", before=1) == []


def test_it_follows_amendments_and_can_match_what_was_played(game):
    cast = {"character": "kira", "power": "force-lightning"}
    first = game.do("alice", "use_power", faces=HIT, **cast)
    later = game.do("alice", "use_power", faces=MISS, **cast)
    said = game.say("A wookiee")
    assert game.find(success=True) == [first]

    game.amend("replace", said, command={"type": "narrate", "text": "A droid"})
    upto = {"before": said + 1}
    assert game.find(text="droid", **upto) == game.find(text="wookiee", as_played=True) == [said]
    assert game.find(text="wookiee") == game.find(text="droid", as_played=True, **upto) == []

    game.amend("void", first)  # which also changes the points left on the later card
    assert game.find(power="force-lightning") == [later, first]
    assert (game.find(success=True), game.find(success=True, as_played=True)) == ([], [first])
    assert game.find(amended=True) == [said, first]
    assert game.find(power="force-lightning", amended=False) == [later]
    game.amend("restore", first)
    assert (game.find(success=True), game.find(amended=True)) == ([first], [said])


def test_a_contest_marks_its_entry_for_those_who_know_of_it(game):
    open_, quiet = (game.do("alice", "roll", character="kira", faces=HIT) for _ in range(2))
    assert game.find(contested=True) == []
    game.do("gm", "dismiss", contest=game.do("bob", "contest", entry=open_, reason="Cocked"))
    game.do("bob", "contest", entry=quiet, reason="Between us", visibility="gm")
    game.amend("overrule", open_, success=False)
    assert game.find(contested=True) == game.find("bob", contested=True) == [quiet, open_]
    assert game.find("alice", contested=True) == [open_]
    assert game.find("alice", contested=False, seat="alice") == [quiet]


def test_a_secret_is_found_by_those_who_may_see_it_until_it_is_revealed(game):
    whisper = game.say("The traitor is Oren", "alice", character="kira", visibility="gm")
    blind = game.do("alice", "roll", character="kira", faces=HIT, visibility="blind")
    readers = ("gm", "alice", "bob", "carol")
    assert [game.find(each, text="trait") for each in readers] == [[whisper], [whisper], [], []]
    assert [game.find(each, success=True) for each in readers] == [[blind], [], [], []]
    shown = [game.do("gm", "reveal", entry=seq) for seq in (whisper, blind)]
    assert game.find("bob", text="traitor") + game.find("bob", success=True) == shown
    assert not game.page("alice", text="traitor").entries[-1].private


def test_a_seat_sees_its_new_characters_secrets_and_the_sum_of_its_audiences(game):
    sheet = KIRA | {"disciplines": ["telepathy"]}
    game.do("gm", "add_character", character="tal", name="Tal", sheet=sheet)
    game.do("gm", "assign", seat="alice", characters=["kira", "tal"])
    reading = {"character": "tal", "power": "mind-reading", "targets": ["oren"]}
    seq = game.do("alice", "use_power", visibility="gm", **reading)
    assert game.find("alice", power="mind-reading") == [seq]
    assert game.find("bob", power="mind-reading") == []


def test_two_games_that_differ_in_secrets_give_a_player_the_same_answers(store):
    def played(name, scene, faces, amends):
        game = Game(store)
        game.do("gm", "open_scene", scene="cave")
        hidden = {"character": name, "name": name, "sheet": KIRA, "hidden": True, "scene": scene}
        game.do("gm", "add_character", **hidden)
        rolled = game.do("gm", "roll", character=name, faces=faces)
        said = game.say(f"The ambush of {name}", visibility="gm")
        game.say("An ambush is feared")
        game.amend("void", rolled if amends else said)
        return game

    queries = [
        *({"text": each} for each in ("ambush", "vex", "v", "zed", "oops")),
        *({"character": each} for each in ("vex", "zed")),
        *({"scene": each} for each in ("cave", "main")),
        *({key: each} for key in ("success", "amended", "contested") for each in (True, False)),
    ]

    def answers(game, reader):
        pages = (game.page(reader, limit=n, **each) for each in queries for n in (1, 50))
        return [([card.seq for card in page.entries], page.more) for page in pages]

    one, other = played("vex", "cave", HIT, True), played("zed", "main", MISS, False)
    assert answers(one, "alice") == answers(other, "alice")
    assert answers(one, "gm") != answers(other, "gm")


async def test_a_search_just_after_a_command_finds_it(table):
    alice = await table.sit("alice")
    for word in ("first", "second"):
        said = await alice.do("narrate", text=f"My {word} word")
        found = await alice.query("search", text=word)
        [card] = (await alice.query("history", limit=1))["entries"]
        assert (found, card["seq"]) == ({"entries": [card], "more": False}, said["seq"])
    refusal = await alice.query("search", text="x" * 201)
    assert (refusal["code"], "200" in msgspec.json.encode(refusal).decode()) == ("bad_field", True)


def test_a_player_finds_what_her_secret_and_her_private_sheet_tell_only_together(game):
    game.do("gm", "set_options", options={"private_sheets": True})
    bolt = {"character": "kira", "power": "force-lightning"}
    failed = game.do("alice", "use_power", **bolt, faces=MISS, visibility="gm")
    drained = game.do("gm", "adjust", character="kira", pool="force_points", value=20, reason="Up")
    lapsed = game.do("alice", "use_power", **bolt, faces=MISS, visibility="gm")
    command = {"type": "adjust", "character": "kira", "pool": "force_points", "value": 0}
    game.amend("replace", drained, command={**command, "reason": "Down"})
    assert game.page("alice", text="lapsed").entries[0].seq == lapsed
    assert game.find("alice", text="spends") == [lapsed, failed]
    assert game.find("bob", text="spends") == []

    game.do("gm", "assign", seat="alice", characters=["oren"])
    game.do("gm", "assign", seat="bob", characters=["kira"])
    assert game.find("alice", text="spends") == []
    assert game.find("bob", text="lapsed") == []
    assert game.find("bob", text="spends") == [failed]


def test_a_player_of_two_characters_in_two_scenes_gets_her_historys_card(game):
    game.do("gm", "set_options", options={"private_sheets": True})
    game.do("gm", "assign", seat="alice", characters=["kira", "oren"])
    game.do("gm", "open_scene", scene="vault", characters=["oren"])
    check = {"type": "roll", "modifier": 10}
    asked = game.do(
        "gm", "request_roll", characters=["kira", "oren"], command=check, hide_difficulty=True
    )
    closed = game.do("gm", "close_request", request=asked)
    assert game.find("alice", seat="gm")[:2] == [closed, asked]
