"""A stored table that a test plays on directly, with no sockets."""

from contextlib import contextmanager
from uuid import uuid4

from holotable.domain.engine.decide import Request
from holotable.projections.export import Export
from holotable.projections.verification import verify
from holotable.server.application.archives import export
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.open import open_store
from tests.servers import set_table


class Played:
    def __init__(self, repository):
        self.repository = repository

    def seat(self, name):
        return self.repository.table.record.seats[name]

    def send(self, kind, /, *, by="gm", visibility="table", faces=(), **fields):
        request = Request(uuid4().hex, {"type": kind, **fields}, visibility, faces)
        return self.repository.submit(self.seat(by), request).transition.entry

    def roll(self, dice="3d6", by="alice", **how):
        return self.send("roll_dice", dice=dice, by=by, **how).seq

    def reveal(self, by="alice"):
        return self.send("reveal_seed", by=by).events[0]

    def amend(self, edit, entry, head=None):
        edits, head = [{"type": edit, "entry": entry}], head or self.repository.table.head
        return self.send("amend", head=head, reason="A test", edits=edits).seq

    def export(self, seat=None):
        return [line.decode() for line in export(self.repository, seat and self.seat(seat))]

    def verdict(self, seat=None):
        lines = self.export(seat)
        return verify(Export(lambda: lines), self.repository.plugin)


@contextmanager
def playing(db):
    """It seats gm, alice (Kira), bob (Oren) and carol (watching)."""
    with open_store(str(db)) as store:
        yield Played(TableRepository.load(store, set_table(store)[0]))
