"""The tables that are measured: a GM, four players and a spectator, in a D100 combat."""

from dataclasses import dataclass, field
from itertools import count
from typing import Any

from holotable.domain.engine.decide import Request
from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from holotable.server.storage.rows import Row
from holotable.server.storage.store import Store

PLAYERS = ("kira", "oren", "tal", "vex")
AMEND_EVERY = 500  # entries, in a table's past

_SHEET = {"force_power": 60, "force_points": 1_000_000, "disciplines": ["lightning"]}
_ids = map(str, count())


def attack(character: str) -> dict[str, Any]:
    """A check and its cost. If it succeeds the NPC defends, with terms that only the GM sees."""
    power = {"character": character, "power": "force-lightning", "targets": ["raider"]}
    return {"type": "use_power", **power}


def void(seq: int, head: str) -> dict[str, Any]:
    return {"head": head, "reason": "Undone", "edits": [{"type": "void", "entry": seq}]}


@dataclass
class Campaign:
    repository: TableRepository
    gm_token: str
    tokens: list[str] = field(default_factory=list)  # the players', the spectator's, the GM's
    events: int = 0

    @classmethod
    def create(cls, store: Store) -> "Campaign":
        campaign = cls(*TableRepository.create(store, load_plugin("d100"), "Benchmark", {}))
        gm = campaign.gm
        for name in PLAYERS:
            gm("add_character", character=name, name=name.title(), sheet=_SHEET)
        sheet = {"defences": {"dodge": 40}}
        gm("add_character", character="raider", name="Raider", sheet=sheet, npc=True)
        invited = [gm("invite", seat=name, characters=[name]) for name in PLAYERS]
        invited += [gm("invite", seat="audience", role="spectator"), campaign.gm_token]
        campaign.tokens = [token for token in invited if token]
        gm("start_combat", order=[*PLAYERS, "raider"])
        return campaign

    def gm(self, kind: str, /, **fields: Any) -> str | None:
        seat = self.repository.table.record.seats["gm"]
        proposal = self.repository.submit(seat, Request(next(_ids), {"type": kind, **fields}))
        self.events += len(proposal.transition.entry.events)
        return proposal.token

    def play_until(self, events: int) -> None:
        """Play on by the real rules, with one commit for each run of attacks."""
        repository = self.repository
        while self.events < events:
            rows: list[Row] = []
            while self.events < events:
                name = PLAYERS[repository.table.seq % len(PLAYERS)]
                request = Request(next(_ids), attack(name))
                command = repository.plugin.parse(request.command)
                proposal = repository.propose(repository.table.record.seats[name], request, command)
                repository.adopt(proposal.transition, proposal.secrets)
                repository.store.keep(repository.id, proposal.transition.checkpoints)
                rows += proposal.rows
                self.events += len(proposal.transition.entry.events)
                if repository.table.seq % AMEND_EVERY == 0:
                    break
            repository.store.write(rows)
            if repository.table.seq % AMEND_EVERY == 0:
                self.gm("amend", **void(repository.table.seq - 20, repository.table.head))

    def for_load(self) -> dict[str, Any]:
        commands = [attack(name) for name in PLAYERS]
        return {"id": self.repository.id, "tokens": self.tokens, "commands": commands}
