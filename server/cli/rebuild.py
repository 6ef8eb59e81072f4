"""holotable rebuild."""

from typing import Annotated

import typer

from holotable.domain.log.hash_chain import Damaged
from holotable.domain.refusal import Refusal
from holotable.domain.validation.names import quoted
from holotable.projections.transcript.phrases import count
from holotable.server.application.read_models import followers
from holotable.server.application.streams import check_streams, mend_streams
from holotable.server.application.table_repository import TableRepository
from holotable.server.cli.console import FAILED, Database, complain, progress, say
from holotable.server.cli.tables import find_table
from holotable.server.storage.open import open_store
from holotable.server.storage.read_models import Follower
from holotable.server.storage.store import Store, reporting


def rebuild(
    table: Annotated[
        str | None, typer.Argument(help="A table's id or name.", show_default="every table")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only report, and exit 1 on a difference.")
    ] = False,
    db: Database = None,
) -> None:
    """Fold each character's pools and effects from her stream, and compare them with the log.

    It mends the streams and the search index from the log, which it never changes. It is safe
    while a server runs.
    """
    with open_store(db, create=False) as store:
        if table is None:
            ids = [each.table for each in store.tables()]
        else:
            ids = [find_table(store, table).id]
        sound = [_rebuild_or_complain(store, each, check) for each in ids]
    if not ids:
        say(["No tables."])
    if not all(sound):
        raise typer.Exit(FAILED)


def _rebuild_or_complain(store: Store, table: str, check: bool) -> bool:
    """Whether the table ends up sound. One whose log is damaged does not hold up the others."""
    try:
        repository = TableRepository.load(store, table)
        say([f"{table}  {quoted(repository.table.name)}"])
        streams_sound = _rebuild_streams(repository, check)
        models = followers(repository).items()
        mend = _check_read_model if check else _rebuild_read_model
        sound = [mend(repository, name, follower) for name, follower in models]
        return streams_sound and all(sound)
    except (Damaged, Refusal) as problem:
        if isinstance(problem, Refusal) and problem.code != "damaged":
            raise
        complain(f"The table {table} cannot be rebuilt. {problem} Restore it from a backup.")
        return False


def _rebuild_streams(repository: TableRepository, check: bool) -> bool:
    stored = repository.store, repository.id, repository.table.seq
    with progress("Folding") as report:
        damage = check_streams(*stored, report)
    say(f"  {each.account}" for each in damage)
    if damage and check:
        say(["  Run it without --check to mend that."])
    elif damage:
        with progress("Mending") as report:
            mend_streams(*stored, damage)
            mended, damage = len(damage), check_streams(*stored, report)
        say([f"  Mended {count(mended - len(damage), 'stream')}."])
        say(f"  Not mended: {each.account}" for each in damage)
    if not damage:
        characters = count(len(repository.table.game.characters), "character")
        entries = count(repository.table.seq, "entry", "entries")
        say([f"  The pools and effects of {characters} agree with the log's {entries}."])
    return not damage


def _check_read_model(repository: TableRepository, name: str, follower: Follower) -> bool:
    try:
        with progress("Checking"):
            if follower.agrees(repository.history):
                return True
        fault = "differs from the log."
    except Refusal as refusal:
        if refusal.code != "storage_failed":
            raise
        fault = f"cannot be read. {refusal.message}"
    say([f"  The {name} index {fault} Run it without --check to mend that."])
    return False


def _rebuild_read_model(repository: TableRepository, name: str, follower: Follower) -> bool:
    try:
        follower.forget()
    except Refusal:  # it is too damaged to empty, so other tables' rows go too, until next needed
        with reporting():
            repository.store.read_models.discard()
    with progress("Indexing"):
        follower.catch_up(repository.history)
    say([f"  Made the {name} index again."])
    return True
