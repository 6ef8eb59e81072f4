"""The evidence for one entry, and what the server makes of it."""

from functools import partial

from msgspec import Struct

from holotable.domain.log.history import History
from holotable.domain.state.audience import ONLOOKER, Seat
from holotable.domain.validation.fields import Seq
from holotable.projections.proof.answer import Answer, answer_from
from holotable.projections.proof.evidence import Proof, gather_proof
from holotable.projections.proof.rules import judge_stored
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.log import RecentLog


class CheckedEntry(Struct, frozen=True):
    proof: Proof
    answer: Answer


class ProofQuery(TableQuery, frozen=True, tag="proof"):
    """All that it takes to check one entry's dice and its place in the chain."""

    entry: Seq
    public: bool = False  # only what the whole table may see, for passing on

    def answer(self, repository: TableRepository, seat: Seat) -> CheckedEntry:
        history = History(RecentLog(repository.log), repository.table)
        reader = ONLOOKER if self.public else seat
        proof = gather_proof(
            partial(repository.store.sealed, repository.id),
            history.table,
            history.existing(self.entry),
            reader,
            partial(judge_stored, repository.plugin, history, reader),
        )
        return CheckedEntry(proof, answer_from(proof))
