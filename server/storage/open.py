"""Opening the database that `--db` names."""

import re
from pathlib import Path

from platformdirs import user_data_path

from holotable.domain.refusal import Refusal
from holotable.server.storage.backend import Backend
from holotable.server.storage.sqlite import open_sqlite
from holotable.server.storage.store import Store

# A mistyped URL must not be taken for a file's name, since those are printed.
_MEANT_FOR_A_SERVER = re.compile(r"://|^\s*postgres(ql)?\W*:|:.*:.*@|password\s*=", re.IGNORECASE)


def open_store(location: str | None, *, create: bool = True) -> Store:
    """With no location, it is the user's own database."""
    store = Store(_open(location, create))
    try:
        store.require_format()
    except Refusal:
        store.close()
        raise
    return store


def _open(location: str | None, create: bool) -> Backend:
    if location == "":
        raise Refusal("bad_database", "--db is empty. Leave it out to use your own database.")
    if location is None:
        return open_sqlite(user_data_path("holotable") / "holotable.db", create)
    if not _MEANT_FOR_A_SERVER.search(location):
        return open_sqlite(Path(location).expanduser(), create)
    if not location.startswith(("postgresql://", "postgres://")):
        raise Refusal(
            "bad_database", "The database must be the path of a file, or a postgresql:// URL."
        )
    try:
        from holotable.server.storage.postgres import open_postgres
    except ImportError:
        raise Refusal(
            "bad_database",
            "PostgreSQL needs an extra: in Holotable's folder, pip install '.[postgres]'",
        ) from None
    return open_postgres(location, create)
