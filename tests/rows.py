"""Reaching into either database behind the server's back."""

import sqlite3
from contextlib import closing, contextmanager

import psycopg

from holotable.server.storage.backend import EVENTS


def is_postgres(db):
    return str(db).startswith("postgresql://")


@contextmanager
def connection_to(db):
    if is_postgres(db):
        opened = psycopg.connect(db, autocommit=True)
    else:
        opened = sqlite3.connect(db, isolation_level=None)
    with closing(opened):
        yield opened


def sql(db, statement, *values):
    with connection_to(db) as connection:
        cursor = connection.execute(
            statement.replace("?", "%s") if is_postgres(db) else statement, values
        )
        return cursor.fetchall() if cursor.description else None


def all_rows(db, table=EVENTS):
    found = sql(db, f"SELECT originator_id, originator_version, state FROM {table}")
    return {(stream, version): bytes(state) for stream, version, state in found}


def rewrite(db, stream, version, change, table=EVENTS):
    """Replace a row's bytes with `change` of them. If that is None, delete the row."""
    old = all_rows(db, table)[stream, version]
    new, where = change(old), "WHERE originator_id = ? AND originator_version = ?"
    assert new != old
    if new is None:
        sql(db, f"DELETE FROM {table} {where}", stream, version)
    else:
        sql(db, f"UPDATE {table} SET state = ? {where}", new, stream, version)
