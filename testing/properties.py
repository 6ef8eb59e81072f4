"""What must hold of every game, checked over seeded random play."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from itertools import count, islice
from random import Random
from typing import Any, NamedTuple

import msgspec

from holotable.domain.commands.registry import plugin_for
from holotable.domain.edits import Void
from holotable.domain.engine.decide import Request
from holotable.domain.engine.undo.amend import admit, rehearse, rulings_for
from holotable.domain.events.characters import CharacterAdded
from holotable.domain.events.story import PowerDeclared
from holotable.domain.log.character_streams import rebuild
from holotable.domain.log.transitions import Transition, stored_transitions
from holotable.domain.plugin.command import Action
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import ALL_SEEING, Seat
from holotable.domain.validation.decode import decode
from holotable.projections.export import Export
from holotable.projections.replay import replay
from holotable.projections.transcript.lines import UNTOLD
from holotable.projections.verification import verify
from holotable.projections.views.history import status_of
from holotable.projections.views.ledger import ledger
from holotable.projections.views.state import character_state, state_of
from holotable.projections.views.undo_preview import Preview, preview
from holotable.projections.views.updates import Updates, update_for, updated
from holotable.server.application import archives
from holotable.server.application.queries.actions import Actions, ActionsQuery, OddsQuery
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.queries.forum import RestQuery, ScenesQuery, WaitingQuery
from holotable.server.application.queries.history import HistoryQuery
from holotable.server.application.queries.ledger import LedgerQuery
from holotable.server.application.queries.proof import CheckedEntry, ProofQuery
from holotable.server.application.queries.replay import ReplayQuery
from holotable.server.application.queries.search import SearchQuery
from holotable.server.application.queries.state import StateQuery
from holotable.server.application.queries.undo import PreviewQuery, ShownPreviewQuery
from holotable.server.application.seats import first_gm
from holotable.server.application.table_repository import TableRepository
from holotable.server.scripts.runner import ScriptRun
from holotable.testing.clock import StillEnvironment
from holotable.testing.disputes import replay_faults
from holotable.testing.editions import corrected, reworded
from holotable.testing.forum_play import insiders, overreach
from holotable.testing.from_scratch import play_from_scratch
from holotable.testing.leaks import Watch
from holotable.testing.menus import menu_faults
from holotable.testing.random_play import Idea, RandomPlay
from holotable.testing.searching import search_faults
from holotable.testing.turns import turn_faults

_PROVE_EVERY = 19  # entries


class Broken(AssertionError):
    """A property does not hold. The same seed breaks it in the same way."""


class Report(NamedTuple):
    """What the random play reached."""

    commands: Counter[str]  # accepted, by type
    edits: Counter[str]
    powers: set[str]
    lapses: int
    accepted: list[dict[str, Any]]  # each command as it was sent, for a game to count its own


def check_properties(
    ruleset: type[Rules],
    seed: int,
    *,
    steps: int = 150,
    script: str | None = None,
    editions: Sequence[type[Rules]] | None = None,
) -> Report:
    """Play on at random from the end of a script, by default an installed ruleset's demo.

    Raises `Broken`, naming the property, if any of these fails:

    - from scratch: the amended state is that of the surviving commands, with the same dice
    - void then restore: it changes nothing
    - preview: one that needs no new dice equals its commit
    - replay: as played, a position's cards add up to its numbers
    - append only: earlier entries keep their bytes
    - bounds: no pool passes them, and each ledger sums to its pool
    - turns: everyone who can act has exactly one turn a round
    - own characters: a player moves, rests and ends turns for no one else, unless a turn is late
    - agreement: live state, clients, a restart, each export and each character's stream agree
    - menus: none reads another character's `own_menu_fields`, or more than its `menu_basis`
    - secrecy: nothing hidden from a seat is sent or exported to it, such as a private scene or a
      hidden character's position
    - search: a seat finds what its history shows, and no secret gives it a hit
    - transcript: every event can be put into words
    - verification: every seat's export verifies
    - upgrade: an amendment changes no entry that its edit does not touch

    Play then goes on under each of `editions` in turn, as it would after an upgrade. By default
    they are two that are made from `ruleset`: one reworded, and one with a rule changed.
    """
    script = script or ruleset.demo
    if not script:
        raise ValueError("Give a script that sets up a table, since this ruleset has no demo.")
    clock = StillEnvironment(str(seed))
    trial = _Trial(ScriptRun(script, environment=clock).repository, seed, clock)
    report = trial.run(steps)
    for edition in (reworded(ruleset), corrected(ruleset)) if editions is None else editions:
        trial.go_on_under(edition, steps // 6)
    return report


class _Trial:
    def __init__(self, repository: TableRepository, seed: int, clock: StillEnvironment) -> None:
        self._repository = repository
        self._clock = clock
        self._seed = seed
        self._random = Random(seed)
        self._ids = count()
        self._watch = Watch()
        self._watch.npcs = {
            each.id for each in repository.table.game.characters.values() if each.npc
        }
        for entry in repository.log.entries(0, repository.table.seq):
            self._watch.follow(entry)
        self._play = RandomPlay(repository, self._random, self._watch.new_mark)
        self._gm = first_gm(repository)
        self._clients = {seat.name: state_of(repository.table, seat) for seat in self._seats}
        self._start = repository.table
        self._written = list(self._stored(0))
        self._pushed: list[dict[str, bytes]] = []
        self._accepted: list[dict[str, Any]] = []
        self._edits: Counter[str] = Counter()
        self._lapses = 0

    @property
    def _seats(self) -> list[Seat]:
        return list(self._repository.table.record.seats.values())

    def run(self, steps: int) -> Report:
        self._try(Idea(self._gm, {"type": "narrate", "text": "A long time ago"}))
        for done in range(1, steps + 1):
            self._try(self._play.idea())
            if done % 10 == 0:
                self._check_menus()
            if done % 25 == 0:
                self._void_then_restore()
                self._check_from_scratch()
                SearchQuery(limit=1).answer(self._repository, self._gm)  # later play must update it
        for command in ("unarchive_table", "end_session"):
            self._try(Idea(self._gm, {"type": command}))
        self._check_from_scratch()
        self._require(list(self._stored(0)) == self._written, "append only", "an entry changed")
        self._check_streams()
        self._check_catch_up()
        self._check_replay()
        for seat in (None, *self._seats):
            self._check_export(seat)
        for seat in self._seats:
            self._check_answers(seat)
            for fault in search_faults(self._repository, seat, Random(self._seed)):
                self._require(False, "search", f"for {seat.name}, {fault}")
        events = (
            e for each in self._repository.log.entries(0, len(self._written)) for e in each.events
        )
        powers = {event.power for event in events if isinstance(event, PowerDeclared)}
        commands = Counter(each["type"] for each in self._accepted)
        return Report(commands, self._edits.copy(), powers, self._lapses, self._accepted.copy())

    def go_on_under(self, edition: type[Rules], steps: int) -> None:
        repository = self._repository
        only_reworded = edition.version == repository.plugin.ruleset.version
        voids = [self._play.recent_entry() for _ in range(3)] if only_reworded else []
        before = [*map(self._changed_by_voiding, voids)]
        repository.plugin = plugin_for(edition)
        after = [*map(self._changed_by_voiding, voids)]
        self._require(before == after, "upgrade", f"voids change {after}, and changed {before}")
        for command in ("unarchive_table", "start_session", "update_packs"):
            self._try(Idea(self._gm, {"type": command}))
        for done in range(1, steps + 1):
            self._try(self._play.idea())
            if done % 8 == 0:
                self._void_then_restore()
        self._check_idle_void()
        self._check_streams()
        for seat in (None, self._random.choice(self._seats)):
            self._check_export(seat)

    def _require(self, holds: object, name: str, detail: object) -> None:
        if not holds:
            raise Broken(
                f"{name}: {detail} (seed {self._seed}, entry {self._repository.table.seq})"
            )

    def _stored(self, after: int) -> Iterator[bytes]:
        repository = self._repository
        return map(
            msgspec.json.encode, repository.store.sealed(repository.id, after, repository.table.seq)
        )

    # Playing

    def _try(self, idea: Idea) -> Transition | None:
        foreseen = self._preview(idea) if idea.command["type"] == "amend" else None
        self._clock.time += timedelta(minutes=self._random.choice([0, 1, 30, 240]))
        faces = [self._random.randint(1, 4) for _ in range(12)]
        # Only the rules know how many faces a command needs, so try each number of them.
        for number in [*range(1, 13), 0] if idea.physical else [0]:
            request = Request(
                str(next(self._ids)), idea.command, idea.visibility, faces[:number], idea.post
            )
            try:
                transition = self._repository.submit(idea.seat, request).transition
            except Refusal as refusal:
                self._show(idea.seat, refusal.message)
                continue
            self._after(idea, transition)
            if foreseen and foreseen.certain:
                self._check_preview(foreseen, transition)
            return transition
        return None

    def _after(self, idea: Idea, transition: Transition) -> None:
        self._written += self._stored(transition.before.seq)
        self._accepted.append(idea.command)
        self._edits.update(each["type"] for each in idea.command.get("edits", ()))
        self._lapses += sum(status_of(new.events) == "lapsed" for _, new in transition.revised)
        self._note_secrets(idea, transition)
        self._note_private_scene(idea, transition)
        for fault in (
            () if idea.seat.is_gm else overreach(transition, idea.seat, idea.command["type"])
        ):
            self._require(False, "own characters", f"{idea.seat.name} {fault}")
        for character in transition.after.game.characters.values():
            for key, pool in character.pools.items():
                within = pool.max is None or pool.value + pool.held <= pool.max
                holds = sum(effect.holds.get(key, 0) for effect in character.effects)
                self._require(pool.value >= 0 and within and pool.held == holds, "bounds", pool)
        self._pushed.append({})
        updates = Updates(transition)
        for seat in self._seats:
            update = updates[seat].update
            self._show(seat, update)
            self._pushed[-1][seat.name] = updates[seat].json
            client = self._clients[seat.name] = updated(self._clients[seat.name], update)
            self._require(
                client == state_of(transition.after, seat), "agreement", f"{seat.name}'s client"
            )
            if idea.command["type"] == "show_preview":
                self._show(seat, ShownPreviewQuery().answer(self._repository, seat))

    def _note_npcs(self, command: dict[str, Any], transition: Transition) -> None:
        watch = self._watch
        for added in (each for each in transition.entry.events if isinstance(each, CharacterAdded)):
            if command.get("npc") or command.get("hidden"):
                watch.npcs.add(added.character)
            watch.keep(added.character, frozenset(), added.character)
        if command["type"] == "set_npc":
            watch.switch(command["character"], transition.entry.seq)
        for saved in command.get("npcs", ()):
            watch.keep(f"{saved['name']} {saved['summary']}", frozenset())

    def _note_secrets(self, idea: Idea, transition: Transition) -> None:
        watch, command, seq = self._watch, idea.command, transition.entry.seq
        watch.follow(transition.entry)
        watch.follow_map(transition.after.game)
        nobody: frozenset[str] = frozenset()
        self._note_npcs(command, transition)
        if command["type"] in ("reveal", "reveal_character"):
            for each in (command.get("entry") or command["character"], *command.get("others", ())):
                watch.reveal(each)
        elif command["type"] in ("amend", "contest"):
            for edited in (each["entry"] for each in command.get("edits", [command])):
                if (knowers := watch.knowers(edited)) is not None:
                    watch.keep(command["reason"], knowers | {idea.seat.name})
        elif command["type"] == "write_notes":
            watch.keep(command["text"], frozenset([idea.seat.name]))
        elif command["type"] == "whisper":
            listeners = (each.name for each in self._seats if command["to"] in each.characters)
            watch.keep(command["text"], frozenset([idea.seat.name, *listeners]))
        elif command["type"] == "request_roll" and command["hide_difficulty"]:
            form = self._repository.plugin.view(
                transition.after.game, self._gm
            ).rules.request_form()
            assert form, "the request was accepted"
            watch.hide_difficulty(seq, form.difficulty)
        elif idea.visibility != "table" and not transition.revised:
            knowers = frozenset([idea.seat.name]) if idea.visibility == "gm" else nobody
            watch.keep_entry(seq, knowers)
            for field in ("text", "label", "manner", "reason"):
                watch.keep(command.get(field, ""), knowers, seq)
            watch.keep(idea.post, knowers, seq)

    def _note_private_scene(self, idea: Idea, transition: Transition) -> None:
        command, seq = idea.command, transition.entry.seq
        kind = self._repository.plugin.commands[command["type"]]
        told = command["type"] in ("narrate", "roll_dice") or issubclass(kind, Action)
        inside = insiders(transition.before.game, self._seats, command)
        stored = transition.entry.intent
        # A roll that answers the GM's request is as public as the request.
        answers = stored and stored.command["type"] == "answer_request"
        if (
            told
            and inside is not None
            and idea.visibility == "table"
            and not (answers or kind.always_public)
        ):
            self._watch.keep_entry(seq, inside)
            said = (command.get(field, "") for field in ("text", "label", "manner"))
            self._watch.keep(" ".join([idea.post, *said]), inside, seq)

    def _show(self, seat: Seat, sent: object) -> None:
        told = UNTOLD.encode() not in msgspec.json.encode(sent)
        self._require(told, "transcript", "an event could not be put into words; see the log")
        if not seat.is_gm:
            for leak in self._watch.leaks(seat.name, sent):
                self._require(False, "secrecy", f"{seat.name} was sent {leak}")

    # Undo

    def _preview(self, idea: Idea) -> Preview | None:
        try:
            edits = decode({"edits": idea.command["edits"]}, PreviewQuery, "edits").edits
            for seat in self._seats:
                if not seat.is_gm:
                    with suppress(Refusal):
                        self._show(seat, PreviewQuery(edits).answer(self._repository, seat))
            return preview(self._repository.builder(idea.seat, Request("preview", {})), edits)
        except Refusal:
            return None

    def _check_preview(self, foreseen: Preview, transition: Transition) -> None:
        before, after = transition.before.game.characters, transition.after.game.characters
        for key in {*before, *after}:
            change = foreseen.characters.get(key)
            expected = change.after if change else character_state(before.get(key), ALL_SEEING)
            self._require(expected == character_state(after.get(key), ALL_SEEING), "preview", key)
        statuses = {new.entry.seq: status_of(new.events) for _, new in transition.revised}
        for each in foreseen.entries:
            self._require(statuses.get(each.entry) == each.status, "preview", each)

    def _void_then_restore(self) -> None:
        def amend(kind: str) -> Transition | None:
            edits = [{"type": kind, "entry": entry}]
            head = self._repository.table.head
            return self._try(
                Idea(self._gm, {"type": "amend", "head": head, "reason": "?", "edits": edits})
            )

        def now() -> object:
            return self._repository.table.game, self._repository.history.played(entry).events

        entry = self._play.recent_entry()
        before = now()
        if not self._repository.history.played(entry).standing.voided and amend("void"):
            same = amend("restore") and now() == before
            self._require(same, "void then restore", f"entry {entry} left a trace")

    def _changed_by_voiding(self, entry: int) -> list[int] | None:
        builder = self._repository.builder(self._gm, Request("preview", {}))
        try:
            rulings = rulings_for(builder, admit(builder, [Void(entry)]), "")
            return [each.seq for each in rehearse(builder, rulings).changes]
        except Refusal:
            return None

    def _check_idle_void(self) -> None:
        """Nothing rests on a line of narration, so voiding one must leave all else as it is."""
        history = self._repository.history
        intents = [
            (each.entry.seq, each.entry.intent.command)
            for each in history.span(self._start.seq, history.table.seq)
            if each.entry.intent and each.stands
        ]
        grounds = {each.get("because") for each in self._accepted}
        idle = (seq for seq, sent in intents if sent["type"] == "narrate" and seq not in grounds)
        for seq in islice(idle, 1):
            changed = self._changed_by_voiding(seq)
            self._require(changed == [seq], "upgrade", f"voiding entry {seq} changes {changed}")

    def _check_from_scratch(self) -> None:
        repository = self._repository
        game = play_from_scratch(
            repository.plugin, list(repository.log.entries(0, repository.table.seq))
        )
        self._require(game == repository.table.game, "from scratch", "the states differ")
        for fault in turn_faults(repository.plugin.ruleset, repository.history):
            self._require(False, "turns", fault)

    # Reading it all back

    def _check_streams(self) -> None:
        repository, table = self._repository, self._repository.table
        self._require(
            TableRepository.load(repository.store, repository.id).table == table,
            "agreement",
            "a restart",
        )
        for key in sorted(table.record.used_ids):
            stream, live = (
                list(repository.store.stream_records(repository.id, key)),
                table.game.characters.get(key),
            )
            self._require(rebuild(stream) == live, "agreement", f"{key}'s stream")
            lines = ledger(stream, ALL_SEEING).lines
            for name, pool in live.pools.items() if live else ():
                mine = [line for line in lines if line.pool == name]
                sums = sum(line.change for line in mine), sum(line.held for line in mine)
                self._require(sums == (pool.value, pool.held), "bounds", f"{key}'s {name} ledger")

    def _check_replay(self) -> None:
        """At the latest amendments and additions, which is where the two readings part."""
        for reach in self._repository.table.record.amendments[-3:]:
            for fault in replay_faults(self._repository, reach.seq, as_played=True):
                self._require(False, "replay", fault)

    def _check_menus(self) -> None:
        plugin, table = self._repository.plugin, self._repository.table
        for key, character in table.game.characters.items():
            if not character.retired and (character.offers or character.effects):
                for fault in menu_faults(plugin, table, self._gm, key):
                    self._require(False, "menus", fault)

    def _check_catch_up(self) -> None:
        repository = self._repository
        start = repository.history.as_played(self._start.seq)
        transitions = stored_transitions(repository.log, start, repository.table.seq)
        for transition, pushed in zip(transitions, self._pushed, strict=True):
            for seat in transition.after.record.seats.values():
                same = msgspec.json.encode(update_for(transition, seat)) == pushed[seat.name]
                self._require(same, "agreement", f"catching up on entry {transition.entry.seq}")

    def _check_export(self, seat: Seat | None) -> None:
        lines = [line.decode() for line in archives.export(self._repository, seat)]
        export = Export(lambda: lines)
        reader = export.header.reader
        self._show(reader, [msgspec.json.decode(line) for line in lines])
        live = state_of(self._repository.table, reader)
        self._require(replay(export) == live, "agreement", f"the export for {reader.name or 'all'}")
        verdict = verify(export, self._repository.plugin, self._repository.table.head)
        self._require(verdict.ok, "verification", f"for {reader.name or 'all'}, {verdict.failure}")

    def _check_answers(self, seat: Seat) -> None:
        table = self._repository.table
        queries: list[TableQuery] = [
            *(HistoryQuery(after, limit=200) for after in range(0, table.seq, 200)),
            SearchQuery("secret", limit=200),
            StateQuery(self._random.randint(1, table.seq)),
            StateQuery(self._random.randint(1, table.seq), as_played=True),
            ReplayQuery(self._random.randint(1, table.seq), as_played=True),
            *(ProofQuery(seq) for seq in range(table.seq, 1, -_PROVE_EVERY)),
            WaitingQuery(),
            ScenesQuery(since=0),
            *(RestQuery(key) for key in table.game.characters),
            *(LedgerQuery(key) for key in table.game.characters),
            *(ActionsQuery(key) for key in table.game.characters),
        ]
        for query in queries:
            with suppress(Refusal):
                result = query.answer(self._repository, seat)
                self._show(seat, result)
                if isinstance(result, CheckedEntry):
                    failed = [each for each in result.answer.findings if each.status == "fails"]
                    self._require(not failed, "proof", (query, failed))
                if isinstance(result, Actions):
                    queries += (OddsQuery(each.command) for each in result.actions[:20])
