"""The D6 tables that are measured: five Jedi with their players, a GM, and any spectators."""

from dataclasses import dataclass
from itertools import count
from typing import Any, Self

from benchmarks.campaigns import void
from holotable.clients.python import Client
from holotable.domain.engine.decide import Request
from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from holotable.server.storage.rows import Row
from holotable.server.storage.store import Store

JEDI = ("kira", "oren", "tal", "vex", "dash")
SHEET = {
    "attributes": {"dexterity": "3D", "perception": "3D+1", "strength": "3D"},
    "force_sensitive": True,
    "skills": {"lightsaber": "5D", "dodge": "4D", "control": "5D", "sense": "6D", "alter": "3D"},
    "character_points": 10_000,
    "powers": [
        "absorb-dissipate-energy",
        "accelerate-healing",
        "concentration",
        "control-pain",
        "enhance-attribute",
        "reduce-injury",
        "remain-conscious",
        "resist-stun",
        "life-detection",
        "danger-sense",
        "combat-sense",
        "magnify-senses",
        "lightsaber-combat",
    ],
}

_ids = map(str, count())


def roll(n: int) -> dict[str, Any]:
    """The fields of a `roll`. The Jedi take turns."""
    return {"character": JEDI[n % len(JEDI)], "skill": "dodge", "difficulty": 12}


@dataclass
class D6Table:
    repository: TableRepository
    tokens: dict[str, str]  # by seat. A player's seat is named after the character

    @classmethod
    def create(cls, store: Store, seats: int = 6) -> Self:
        repository, token = TableRepository.create(store, load_plugin("d6"), "Benchmark", {})
        table = cls(repository, {"gm": token})
        for name in JEDI:
            table.gm("add_character", character=name, name=name.title(), sheet=SHEET)
            table.gm("invite", seat=name, characters=[name])
        for n in range(seats - len(table.tokens)):
            table.gm("invite", seat=f"watcher-{n}", role="spectator")
        return table

    def gm(self, kind: str, /, **fields: Any) -> int:
        """Store a command, and give its entry's number."""
        request = Request(next(_ids), {"type": kind, **fields})
        proposal = self.repository.submit(self.repository.table.record.seats["gm"], request)
        if proposal.token:
            self.tokens[fields["seat"]] = proposal.token
        return proposal.transition.entry.seq

    def play(self, kind: str, commands: list[dict[str, Any]]) -> None:
        """Store many of the GM's commands in one commit."""
        repository, rows = self.repository, list[Row]()
        for fields in commands:
            request = Request(next(_ids), {"type": kind, **fields})
            command = repository.plugin.parse(request.command)
            proposal = repository.propose(repository.table.record.seats["gm"], request, command)
            repository.adopt(proposal.transition, proposal.secrets)
            repository.keep(proposal.transition)
            rows += proposal.rows
        repository.store.write(rows)

    def keep_up(self, power: str) -> None:
        for name in JEDI:
            self.gm("use_power", character=name, power=power, difficulty=1)
            assert self.repository.table.game.characters[name].effects, f"{power} is not up"

    def wound_all(self) -> int:
        """A wound costs 1D, so to void this entry is to revise every roll after it."""
        return self.gm("injure", character=JEDI[0], others=JEDI[1:], level="wounded", reason="Hit")

    def amend(self, kind: str, entry: int) -> None:
        edits = [{"type": kind, "entry": entry}]
        self.gm("amend", **void(entry, self.repository.table.head) | {"edits": edits})

    def client(self, url: str, seat: str = "gm", since: int | None = None) -> Client:
        return Client(url, self.repository.id, self.tokens[seat], since=since)
