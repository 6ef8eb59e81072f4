"""A table in memory, for tests that read like the rule: given this, when she does that, then."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from itertools import count
from typing import Any, NamedTuple

from holotable.domain.commands.create_table import FIRST_GM, create_table
from holotable.domain.commands.registry import plugin_for
from holotable.domain.engine.decide import Decision, Request, begin_entry, decide
from holotable.domain.log.entry import Entry, Stamp, events_in
from holotable.domain.log.hash_chain import Sealed, unseal
from holotable.domain.log.memory import MemoryLog
from holotable.domain.plugin.dice_source import Draw
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Audience, Seat, Visibility
from holotable.domain.state.dice import Address, Seeds
from holotable.domain.validation.decode import to_json_data
from holotable.projections.transcript.lines import explained_rolls
from holotable.projections.views import actions
from holotable.projections.views.state import state_of
from holotable.testing.clock import StillEnvironment

Json = dict[str, Any]


class Outcome(NamedTuple):
    """What came of a command, as the GM sees it. For an addition, the entry that it changed."""

    seq: int
    events: list[Json]

    def of(self, event_type: str) -> list[Json]:
        return [event for event in self.events if event["type"] == event_type]

    def roll(self, name: str | None = None, character: str | None = None) -> Json:
        """The one roll that has this name, or this roller, or both."""
        rolls = self.of("rolled")
        found = [
            r for r in rolls if name in (None, r["roll"]) and character in (None, r["character"])
        ]
        if len(found) != 1:
            raise AssertionError(f"The rolls are {[(r['character'], r['roll']) for r in rolls]}")
        return found[0]


class Spec:
    """A table of one ruleset. Commands are sent by the GM unless `by` names a seat."""

    def __init__(self, ruleset: type[Rules], *, packs: Iterable[str] = (), **options: Any) -> None:
        self.referee = plugin_for(ruleset)
        self.log = MemoryLog()
        self.sealed: list[Sealed] = []  # the entries as they would be stored and exported
        self._environment = StillEnvironment("spec")
        self._ids = count()
        self._seeds: Seeds | None = None
        self._record(create_table(self.referee, "spec", "Spec", options, packs, self._environment))

    def given(
        self, character: str, *, npc: bool = False, hidden: bool = False, **sheet: Any
    ) -> "Spec":
        """Add a character. Unless she is an NPC, a seat of the same name plays her."""
        name = character.capitalize()
        self.when(
            "add_character", character=character, name=name, sheet=sheet, npc=npc, hidden=hidden
        )
        if not (npc or hidden):
            self.when("invite", seat=character, characters=[character])
        return self

    def when(
        self,
        command: str | Json,
        /,
        *,
        by: str = FIRST_GM.name,
        dice: Mapping[str, Sequence[int]] | None = None,
        faces: Sequence[int] = (),
        visibility: Visibility | None = None,
        post: str = "",
        **fields: Any,
    ) -> Outcome:
        """Send a command.

        `dice` loads the server's dice: it maps a roll's name, or `character.name`, to its faces.
        Each face must be used. Rolls that are not named get seeded dice.
        A command that has a field called `dice` itself is given as a dict.
        """
        body = {"type": command} if isinstance(command, str) else command
        request = Request(str(next(self._ids)), {**body, **fields}, visibility, faces, post)
        builder = begin_entry(
            self.referee, self.log.history, self._seeds, self.seat(by), request, self._environment
        )
        loaded = _LoadedDice(dice or {}, builder.draw)
        builder.draw = loaded.draw
        entry = self._record(decide(builder, request, self.referee.parse(request.command)))
        loaded.require_all_used()
        assert entry.intent, "only a table's creation has no command"
        added_to = entry.intent.command.get("entry") if entry.earliest_touched() else None
        shares = self.log.history.played(added_to).shares if added_to else entry.shares
        return Outcome(entry.seq, to_json_data(explained_rolls(events_in(shares))))

    def refused(self, command: str, /, **arguments: Any) -> Refusal:
        """Send a command that must be refused, and return the refusal."""
        try:
            self.when(command, **arguments)
        except Refusal as refusal:
            return refusal
        raise AssertionError(f"{command} was accepted")

    def amend(self, *edits: Json, dice: Mapping[str, Sequence[int]] | None = None) -> Outcome:
        head = self.log.table.head
        return self.when("amend", head=head, reason="A test", edits=edits, dice=dice)

    def void(self, outcome: Outcome) -> Outcome:
        return self.amend({"type": "void", "entry": outcome.seq})

    def now(self, outcome: Outcome, seen_by: str = FIRST_GM.name) -> Outcome:
        """An earlier outcome as it has been amended since, and as a seat sees it."""
        played = self.log.history.played(outcome.seq).seen_by(self.seat(seen_by))
        return Outcome(outcome.seq, to_json_data(explained_rolls(played.events)))

    def wait(self, *, hours: float = 0, minutes: float = 0) -> None:
        """Let real time pass. Otherwise it stands still."""
        self._environment.time += timedelta(hours=hours, minutes=minutes)

    def view(self, seen_by: str = FIRST_GM.name) -> View[Rules]:
        return self.referee.view(self.log.table.game, self.seat(seen_by), self._environment.now())

    def seat(self, name: str) -> Seat:
        return self.log.table.record.seats[name]

    def state(self, seen_by: str = FIRST_GM.name) -> Json:
        state: Json = to_json_data(state_of(self.log.table, self.seat(seen_by)))
        return state

    def __getitem__(self, character: str) -> Json:
        found: Json = self.state()["characters"][character]
        return found

    def pool(self, character: str, pool: str) -> int:
        return int(self[character]["pools"][pool]["value"])

    def effects(self, character: str) -> list[str]:
        """Each effect's power, or else its name."""
        return [effect["power"] or effect["name"] for effect in self[character]["effects"]]

    def odds(self, command: str, /, *, by: str = FIRST_GM.name, **fields: Any) -> Json:
        request = {"type": command, **fields}
        odds: Json = to_json_data(
            actions.odds(self.referee, self.log.table, self.seat(by), request)
        )
        return odds

    def actions(self, character: str, by: str = FIRST_GM.name) -> list[Json]:
        about = self.referee, self.log.table, self.seat(by), character
        return list(to_json_data(actions.actions(*about, self.log.history)))

    def stats(self, character: str) -> dict[str, Json]:
        stats = actions.stats(self.referee, self.log.table, FIRST_GM, character)
        return {stat.name: to_json_data(stat) for stat in stats}

    def _record(self, decision: Decision) -> Entry:
        self.sealed.append(decision.sealed)
        entry = unseal(decision.sealed)
        self.log.append(entry)
        self._seeds = decision.new_seeds or self._seeds
        return entry


class _LoadedDice:
    def __init__(self, dice: Mapping[str, Sequence[int]], otherwise: Draw) -> None:
        self._faces = {name: deque(faces) for name, faces in dice.items()}
        self._otherwise = otherwise

    def draw(self, stamp: Stamp, address: Address, audience: Audience) -> int:
        name = f"{address.character}.{address.roll}"
        faces = self._faces.get(name, self._faces.get(address.roll))
        if faces is None:
            return self._otherwise(stamp, address, audience)
        if not faces or not 1 <= faces[0] <= address.sides:
            raise AssertionError(f"The roll {name} needs a d{address.sides} that was not given")
        return faces.popleft()

    def require_all_used(self) -> None:
        if left := {name: list(faces) for name, faces in self._faces.items() if faces}:
            raise AssertionError(f"These dice were not rolled: {left}")
