"""Two games that differ only in how a secret roll went must look the same to a seat.

The differences allowed are a change to a sheet that the seat may see, a move on the map, and what
the action makes a character perceive. Once a seat has been shown one, or later play has openly gone
two ways, it is no longer compared.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, count, takewhile
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace

from holotable.domain.commands.previews import ShowPreview
from holotable.domain.engine.decide import Request
from holotable.domain.events import AnyEvent
from holotable.domain.events.base import SheetEvent
from holotable.domain.events.characters import Placed
from holotable.domain.events.story import Rolled
from holotable.domain.log.entry import Entry
from holotable.domain.log.transitions import Transition
from holotable.domain.plugin.command import Action
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import ONLOOKER, Seat, Visibility
from holotable.projections.views.history import news
from holotable.projections.views.updates import update_for
from holotable.server.application.queries.actions import Actions, ActionsQuery, OddsQuery
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.queries.history import HistoryQuery, PostQuery
from holotable.server.application.queries.ledger import LedgerPage, LedgerQuery
from holotable.server.application.queries.search import SearchQuery
from holotable.server.application.queries.state import StateQuery
from holotable.server.application.queries.undo import ShownPreviewQuery
from holotable.server.application.seats import first_gm
from holotable.server.application.table_repository import TableRepository
from holotable.server.scripts.runner import ScriptRun
from holotable.testing.forum_play import insiders
from holotable.testing.improviser import Improviser, Json
from holotable.testing.leaks import Watch, perceived
from holotable.testing.properties import Broken
from holotable.testing.random_play import Idea, RandomPlay

_ACTIONS_TRIED = 4
_OUTCOMES_TRIED = 12
# Hashes cover parts that a seat cannot read, and the two scripts were played at different times.
_HASH_OR_TIME = re.compile(r"[0-9a-f]{12,}|\d{4}-\d\d-\d\dT[\d:]{8}Z")


def check_secrecy(
    ruleset: type[Rules], seed: int, *, steps: int = 20, script: str | None = None
) -> int:
    """Play on at random from a script, by default the demo, and let secret rolls go two ways.

    Raises `Broken` if a seat can tell the two apart. Returns how many pairs were compared.
    """
    script = script or ruleset.demo
    if not script:
        raise ValueError("Give a script that sets up a table, since this ruleset has no demo.")
    random, twins = Random(seed), Twins(script, seed)
    first, compared = twins.games[0], 0
    ideas = RandomPlay(first, random, Watch().new_mark)
    improviser = Improviser(first.plugin, random, lambda: "words")
    for _ in range(steps):
        seats = first.table.record.seats.values()
        seat = random.choice([each for each in seats if each.characters or each.is_gm])
        made_up = [improviser.action(first.table, seat) for _ in range(_ACTIONS_TRIED)]
        actions = [
            each
            for each in made_up
            if each and issubclass(first.plugin.commands[each["type"]], Action)
        ]
        visibility = random.choice(list[Visibility](["gm", "blind"]))
        # One that is aimed at someone has the most ways to go.
        for command in sorted(actions, key=lambda each: not _targets(each)):
            if twins.compare(seat.name, command, visibility, then=actions[-1]):
                compared += 1
                break
        idea = ideas.idea()
        if idea.command["type"] != "amend":  # it could restore an entry that went two ways
            twins.play(idea)
    return compared


class _SameEveryTime:
    def now(self) -> str:
        return "2000-01-01T00:00:00Z"

    def random(self, size: int, /) -> bytes:
        return bytes(size)


class Twins:
    """Two tables that have played the same script."""

    def __init__(self, script: str, seed: int = 0) -> None:
        self.games = [_opened(script, seed), _opened(script, seed)]
        self._seed = seed
        self._ids = count()
        self._gm = first_gm(self.games[0])
        self._unaware: list[Seat] = []  # those who have been shown no difference

    def play(self, idea: Idea, unaware: Sequence[Seat] = ()) -> list[Transition]:
        """Send a command to both tables. If either would refuse it, neither takes it.

        A sender who is `unaware` must get the same answer from both.
        """
        request = Request(f"twin-{next(self._ids)}", idea.command, idea.visibility)
        trials = [_tried(game, idea.seat, request) for game in self.games]
        refusals = [each.message if isinstance(each, Refusal) else "" for each in trials]
        if idea.seat in (*self._unaware, *unaware):
            self.require_same(idea.seat, f"the answer to {idea.command}", *refusals)
        if any(refusals):
            return []
        return [game.submit(idea.seat, request).transition for game in self.games]

    def compare(
        self, by: str, command: Json, visibility: Visibility, then: Json | None = None
    ) -> bool:
        """Let a secret command go two ways, play on a little, and then void all of that.

        With the visibility `table`, it is a secret from those outside its private scene.
        `then` is an open command that the same seat sends next. Returns False if the command is
        refused, or has only one outcome.
        """
        table = self.games[0].table
        seats = table.record.seats
        transitions = self._split(
            seats[by], Request(f"twin-{next(self._ids)}", command, visibility)
        )
        if not transitions:
            return False
        knows = frozenset([by] if visibility == "gm" else [])
        if visibility == "table":
            knows = insiders(table.game, [*seats.values()], command) or frozenset(seats)
        self._unaware = [
            each for each in seats.values() if not each.is_gm and each.name not in knows
        ]
        if any(any(perceived(each.entry)) for each in transitions):
            self._unaware = []
        for seat in self._unaware:
            told = (_told(each.entry, seat) for each in transitions)
            stories = ([e for e in each if not isinstance(e, SheetEvent | Placed)] for each in told)
            self.require_same(seat, f"the story of {command}", *stories)
        self._compare_frames(transitions)
        self._compare_answers(table.seq, command)

        later = [Idea(seats[by], then)] if then else []
        for idea in (*later, Idea(self._gm, {"type": "next_round"})):
            self._compare_frames(self.play(idea))
        self._compare_shown_preview(table.seq + 1)
        self._compare_frames(self._void_since(table.seq))
        self._unaware = []
        return True

    def _split(self, seat: Seat, request: Request) -> list[Transition]:
        """Find hidden seeds that give two outcomes: if possible, a success and a failure that
        leave the same marks in public."""
        first, seeds = self.games[0], self.games[0].table_secrets.seeds
        if seeds is None:
            return []
        outcomes: dict[bytes, Entry] = {}
        for number in range(_OUTCOMES_TRIED):
            _reseed(first, hidden := f"{self._seed} {number}".encode())
            trial = _tried(first, seat, request)
            if isinstance(trial, Refusal) or not any(trial.throws()):
                break
            outcomes[hidden] = trial

        def telling(pair: tuple[bytes, ...]) -> tuple[bool, bool]:
            one, other = (outcomes[each] for each in pair)
            alike = _told(one, ONLOOKER) == _told(other, ONLOOKER)
            return alike, _verdicts(one) != _verdicts(other)

        transitions = []
        if len(outcomes) > 1:
            chosen = max(combinations(outcomes, 2), key=telling)
            for game, hidden in zip(self.games, chosen, strict=True):
                _reseed(game, hidden)
                transitions.append(game.submit(seat, request).transition)
        for game in self.games:
            _reseed(game, seeds.hidden)
        return transitions

    def _compare_shown_preview(self, secret: int) -> None:
        """Show the table what it would mean to void the open play that followed the secret."""
        made = self.games[0].log.entries(secret, self.games[0].table.seq)
        if edits := [{"type": "void", "entry": each.seq} for each in made]:
            show = Idea(self._gm, {"type": "show_preview", "edits": edits})
            self._compare_frames(self.play(show))
        for seat in self._unaware:
            shares = (_answer(game, seat, ShownPreviewQuery()) for game in self.games)
            self.require_same(seat, "the preview on show", *shares)

    def _void_since(self, seq: int) -> list[Transition]:
        made = self.games[0].log.entries(seq, self.games[0].table.seq)
        shown = ShowPreview.tag()
        actions = (each for each in made if each.intent and each.intent.command["type"] != shown)
        edits = [{"type": "void", "entry": each.seq} for each in actions]
        amend, request_id = {"type": "amend", "reason": "?", "edits": edits}, str(next(self._ids))
        return [
            game.submit(self._gm, Request(request_id, amend | {"head": game.table.head})).transition
            for game in self.games
        ]

    def _compare_frames(self, transitions: list[Transition]) -> None:
        """The update that is pushed for an entry, and its line in an export."""
        for seat in list(self._unaware) if transitions else ():
            one, other = (_told(each.entry, seat) for each in transitions)
            if one != other:
                self._unaware.remove(seat)
                continue
            seq = transitions[0].entry.seq
            updates = (update_for(each, seat) for each in transitions)
            self.require_same(seat, f"the update for entry {seq}", *updates)
            sealed = (game.store.sealed(game.id, seq - 1, seq) for game in self.games)
            exports = ([each.seen_by(seat) for each in lines] for lines in sealed)
            self.require_same(seat, f"entry {seq} of her export", *exports)

    def _compare_answers(self, after: int, command: Json) -> None:
        for seat in self._unaware:
            for query in self._questions(seat, after, command):
                self.require_same_answer(seat, query)

    def require_same_answer(self, seat: Seat, query: TableQuery) -> None:
        self.require_same(seat, query, *(_answer(game, seat, query) for game in self.games))

    def _questions(self, seat: Seat, after: int, command: Json) -> Iterator[TableQuery]:
        """Of the characters, it asks about those whom the secret command names."""
        yield from (StateQuery(), HistoryQuery(after), PostQuery(after + 1, "markdown", True))
        actor = command.get("character")
        for success in (True, False):
            yield SearchQuery(success=success, character=actor, limit=1)
        targets = _targets(command)
        aims: Json = {"target": targets[0], "targets": targets[:1]} if targets else {}
        for character in filter(None, (actor, *targets)):
            yield from (LedgerQuery(character), ActionsQuery(character))
            if character in seat.characters:
                menu = _answer(self.games[0], seat, ActionsQuery(character))
                for action in menu.actions if isinstance(menu, Actions) else ():
                    aimed = {ask.field: aims[ask.field] for ask in action.asks if ask.field in aims}
                    yield OddsQuery(action.command | aimed)

    def require_same(self, seat: Seat, what: object, *sent: object) -> None:
        one, other = (_HASH_OR_TIME.sub("", msgspec.json.encode(each).decode()) for each in sent)
        if one != other:
            alike = takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
            start = max(0, len(list(alike)) - 80)
            raise Broken(
                f"secrecy: {seat.name} can tell two outcomes apart by {what}: "
                f"{one[start : start + 240]} against {other[start : start + 240]} "
                f"(seed {self._seed}, entry {self.games[0].table.seq})"
            )


def _opened(script: str, seed: int) -> TableRepository:
    played = ScriptRun(script, seed=str(seed)).repository
    game = TableRepository(played.store, played.id, _SameEveryTime())
    game.table, game.table_secrets = played.table, played.table_secrets
    return game


def _reseed(game: TableRepository, hidden: bytes) -> None:
    seeds = game.table_secrets.seeds
    game.table_secrets = replace(game.table_secrets, seeds=seeds and replace(seeds, hidden=hidden))


def _tried(game: TableRepository, seat: Seat, request: Request) -> Entry | Refusal:
    try:
        return game.propose(seat, request, game.plugin.parse(request.command)).transition.entry
    except Refusal as refusal:
        return refusal


def _targets(command: Json) -> list[str]:
    return [each for each in (command.get("target"), *command.get("targets", ())) if each]


def _told(entry: Entry, seat: Seat) -> list[AnyEvent]:
    return news(entry.seen_by(seat).events)


def _verdicts(entry: Entry) -> list[bool | None]:
    return [event.success for event in entry.events if isinstance(event, Rolled)]


def _answer(game: TableRepository, seat: Seat, query: TableQuery) -> Any:
    try:
        answer = query.answer(game, seat)
    except Refusal as refusal:
        return refusal.message
    # What was undone includes earlier pairs of outcomes, which the seat may have been shown.
    return answer.lines if isinstance(answer, LedgerPage) else answer
