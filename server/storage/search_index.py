"""The search index, a stored read model on SQLite's FTS5 and PostgreSQL's text search.

An entry's row holds its card for each audience, so that a page of hits needs no folding, and a
token for each of its terms. Words are split and folded before they get here, so both databases
match alike, and neither is ever given what a user typed. A token begins with a digest of its table
and audience, so a seat's query cannot even touch the tokens of what it may not see.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple

import msgspec

from holotable.domain.events import Revealed
from holotable.domain.events.administration import ContestClosed, Contested
from holotable.domain.log.hash_chain import digest
from holotable.domain.log.history import History
from holotable.domain.state.audience import GM, TABLE, Audience
from holotable.projections.views.search import ANY_ENTRY, CONTESTED, WORD, Findable, Term, findables
from holotable.server.storage.backend import READ_MODEL_PREFIX, Dialect, ReadModelDatabase

# A term is true of an entry as it stands, as it was played, or both.
Reading = Literal["amended", "played", "both"]
Cards = dict[Audience, msgspec.Raw]

_ENTRIES = f"{READ_MODEL_PREFIX}search"
_CONTESTS = f"{READ_MODEL_PREFIX}search_contests"
_NUMBERS = f"{READ_MODEL_PREFIX}search_tables"
_CREATE_CONTESTS = (
    f"CREATE TABLE IF NOT EXISTS {_CONTESTS} (table_id text, seq bigint, audience text,"
    " PRIMARY KEY (table_id, seq, audience))"
)
_LAST = 2**32 - 1  # no table has more entries
_PAGE = 500


class Wanted(NamedTuple):
    """The entries that have all of the `required` terms, and none of the `excluded`."""

    required: Sequence[Term]
    excluded: Sequence[Term]
    audiences: Sequence[Audience]  # whose terms count
    as_played: bool


class _Row(NamedTuple):
    seq: int
    tokens: str
    cards: bytes


class _Fts5:
    """A row's id is its table's number and then its seq, so FTS5 gives hits newest first."""

    AND, OR, AND_NOT = " AND ", " OR ", " NOT "
    WHOLE, PREFIX = '"{}"', '"{}"*'
    SCHEMA = (
        f"CREATE TABLE IF NOT EXISTS {_NUMBERS} (number INTEGER PRIMARY KEY, table_id TEXT UNIQUE)",
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {_ENTRIES}"
        " USING fts5(tokens, cards UNINDEXED, tokenize=ascii, detail=none, columnsize=0)",
    )

    def __init__(self, database: ReadModelDatabase, table: str) -> None:
        self._database = database
        self._table = table

    def replace(self, after: int, upto: int, rows: Iterable[_Row]) -> None:
        database = self._database
        database.execute(f"INSERT OR IGNORE INTO {_NUMBERS} (table_id) VALUES (?)", self._table)
        base = self._base()
        database.execute(
            f"DELETE FROM {_ENTRIES} WHERE rowid > ? AND rowid <= ?", base + after, base + upto
        )
        database.execute_many(
            f"INSERT INTO {_ENTRIES} (rowid, tokens, cards) VALUES (?, ?, ?)",
            [(base + seq, tokens, cards) for seq, tokens, cards in rows],
        )

    def newest(self, query: str | None, upto: int, limit: int, after: int = 0) -> list[_Row]:
        base = self._base()
        found = self._database.execute(
            f"SELECT rowid, tokens, cards FROM {_ENTRIES} WHERE rowid > ? AND rowid <= ?"
            f"{f' AND {_ENTRIES} MATCH ?' if query else ''} ORDER BY rowid DESC LIMIT ?",
            *(base + after, base + upto, *([query] if query else []), limit),
        )
        return [_Row(rowid - base, tokens, cards) for rowid, tokens, cards in found]

    def _base(self) -> int:
        found = self._database.execute(
            f"SELECT number FROM {_NUMBERS} WHERE table_id = ?", self._table
        )
        return (found[0][0] if found else 0) * (_LAST + 1)


class _TextSearch:
    AND, OR, AND_NOT = " & ", " | ", " & !"
    WHOLE, PREFIX = "'{}'", "'{}':*"
    SCHEMA = (
        f"CREATE TABLE IF NOT EXISTS {_ENTRIES} (table_id text, seq bigint, tokens tsvector,"
        " cards bytea, PRIMARY KEY (table_id, seq))",
        f"CREATE INDEX IF NOT EXISTS {_ENTRIES}_tokens ON {_ENTRIES} USING gin (tokens)",
    )

    def __init__(self, database: ReadModelDatabase, table: str) -> None:
        self._database = database
        self._table = table

    def replace(self, after: int, upto: int, rows: Iterable[_Row]) -> None:
        self._database.execute(
            f"DELETE FROM {_ENTRIES} WHERE table_id = ? AND seq > ? AND seq <= ?",
            *(self._table, after, upto),
        )
        self._database.execute_many(
            f"INSERT INTO {_ENTRIES} VALUES (?, ?, array_to_tsvector(string_to_array(?, ' ')), ?)",
            [(self._table, *row) for row in rows],
        )

    def newest(self, query: str | None, upto: int, limit: int, after: int = 0) -> list[_Row]:
        found = self._database.execute(
            "SELECT seq, array_to_string(tsvector_to_array(tokens), ' '), cards"
            f" FROM {_ENTRIES} WHERE table_id = ? AND seq > ? AND seq <= ?"
            f"{' AND tokens @@ ?::tsquery' if query else ''} ORDER BY seq DESC LIMIT ?",
            *(self._table, after, upto, *([query] if query else []), limit),
        )
        return [_Row(*row) for row in found]


class SearchIndex:
    name = "search"
    schema: ClassVar[Mapping[Dialect, Sequence[str]]] = {
        "sqlite": (_CREATE_CONTESTS, *_Fts5.SCHEMA),
        "postgres": (_CREATE_CONTESTS, *_TextSearch.SCHEMA),
    }

    def find(
        self,
        database: ReadModelDatabase,
        table: str,
        wanted: Wanted,
        upto: int,
        limit: int,
        after: int = 0,
    ) -> list[tuple[int, Cards]]:
        """The newest hits up to an entry. Order is by seq alone, so no secret can sway it."""
        engine = _engine(database, table)
        readings: list[Reading] = ["both", "played" if wanted.as_played else "amended"]
        tags = [_tag(table, to, reading) for to in wanted.audiences for reading in readings]

        def anywhere(term: Term) -> str:
            # A number matches only itself: 18 is not the start of 180.
            form = engine.PREFIX if term.kind == WORD and not term.value.isdigit() else engine.WHOLE
            return f"({engine.OR.join(form.format(_token(tag, term)) for tag in tags)})"

        required = engine.AND.join(map(anywhere, wanted.required or [ANY_ENTRY]))
        query = engine.AND_NOT.join([f"({required})", *map(anywhere, wanted.excluded)])
        found = engine.newest(query, upto, limit, after)
        return [(row.seq, msgspec.json.decode(row.cards, type=Cards)) for row in found]

    def follow(
        self, database: ReadModelDatabase, table: str, history: History, after: int, upto: int
    ) -> None:
        referred_to: set[int] = set()
        for entry in history.log.entries(after, upto):
            # An amendment changes the running totals on later cards too, revised or not.
            after = min(after, (entry.earliest_touched() or entry.seq) - 1)
            for each in entry.addressed:
                if isinstance(each.event, Revealed | ContestClosed):
                    referred_to.add(each.event.entry)
                elif isinstance(each.event, Contested):
                    referred_to.add(seq := each.event.contest.entry)
                    database.execute(
                        f"INSERT INTO {_CONTESTS} VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                        *(table, seq, each.audience),
                    )
        for span in [*((seq - 1, seq) for seq in referred_to if seq <= after), (after, upto)]:
            _engine(database, table).replace(*span, _rows(database, table, history, *span))

    def forget(self, database: ReadModelDatabase, table: str) -> None:
        _engine(database, table).replace(0, _LAST, [])
        database.execute(f"DELETE FROM {_CONTESTS} WHERE table_id = ?", table)

    def contents(self, database: ReadModelDatabase, table: str) -> Iterator[object]:
        yield sorted(_contests(database, table, 0, _LAST))
        upto = _LAST
        while page := _engine(database, table).newest(None, upto, _PAGE):
            yield from ((seq, sorted(tokens.split(" ")), cards) for seq, tokens, cards in page)
            upto = page[-1].seq - 1


SEARCH_INDEX = SearchIndex()


def _engine(database: ReadModelDatabase, table: str) -> _Fts5 | _TextSearch:
    return (_Fts5 if database.dialect == "sqlite" else _TextSearch)(database, table)


def _contests(
    database: ReadModelDatabase, table: str, after: int, upto: int
) -> list[tuple[int, Audience]]:
    """Who knows that each entry has been contested. A table's state has only the open contests."""
    return database.execute(
        f"SELECT seq, audience FROM {_CONTESTS} WHERE table_id = ? AND seq > ? AND seq <= ?",
        *(table, after, upto),
    )


def _rows(
    database: ReadModelDatabase, table: str, history: History, after: int, upto: int
) -> Iterator[_Row]:
    contested: dict[int, list[str]] = {}
    for seq, audience in _contests(database, table, after, upto):
        tags = (_tag(table, to, "both") for to in (audience, GM))
        contested.setdefault(seq, []).extend(_token(tag, CONTESTED) for tag in tags)
    for seq, views in findables(history, after, upto):
        tokens = sorted({*_tokens(table, views), *contested.get(seq, ())})
        cards = msgspec.json.encode({audience: each.card for audience, each in views.items()})
        yield _Row(seq, " ".join(tokens), cards)


def _tokens(table: str, views: Mapping[Audience, Findable]) -> Iterator[str]:
    for audience, (_, amended, played) in views.items():
        if audience != TABLE:  # whose terms every seat has already
            amended, played = amended - views[TABLE].as_amended, played - views[TABLE].as_played
        readings: dict[Reading, set[Term]] = {
            "both": amended & played,
            "amended": amended - played,
            "played": played - amended,
        }
        for reading, terms in readings.items():
            tag = _tag(table, audience, reading)
            yield from (_token(tag, term) for term in terms)


def _tag(table: str, audience: Audience, reading: Reading) -> str:
    return digest(table, audience, reading)[:16]


def _token(tag: str, term: Term) -> str:
    """It holds nothing that either database would split, fold or take for syntax."""
    return f"{tag}w{term.value}" if term.kind == WORD else f"{tag}f{digest(*term)[:16]}"
