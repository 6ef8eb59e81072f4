"""Answering a seat's questions. They read the database, so they run off the event loop."""

from collections.abc import Iterator
from itertools import accumulate

from holotable.domain import limits
from holotable.domain.audience import ONLOOKER, Seat
from holotable.domain.decide import Request
from holotable.domain.history import History, Table
from holotable.domain.refusal import Refusal, choose, unknown
from holotable.domain.ruleset import Rules, rules_for
from holotable.domain.view import View
from holotable.projections import actors, menu
from holotable.projections.cards import cards
from holotable.projections.forum import forum_post
from holotable.projections.ledger import Ledger, ledger
from holotable.projections.preview import preview
from holotable.projections.state import State, state_of
from holotable.server import protocol
from holotable.server.keeper import Keeper
from holotable.server.protocol import Actions, HistoryPage, LedgerPage, Post, QrCode
from holotable.server.qr_codes import qr_code
from holotable.server.rulesets import working_referees

_FIRST_TAIL = 1_024  # entries
_PAGE_BYTES = 1024 * 1024


def answer(keeper: Keeper, seat: Seat, query: protocol.AnyQuery) -> object:
    history, referee = keeper.history, keeper.referee
    table = history.table
    match query:
        case protocol.StateQuery():
            return _state(history, seat, query)
        case protocol.HistoryQuery():
            return _history(history, ONLOOKER if query.public else seat, query)
        case protocol.LedgerQuery():
            return _ledger(keeper, history, seat, query)
        case protocol.RulesetQuery():
            return menu.describe(referee, rules_for(referee.ruleset, table.game))
        case protocol.ActionsQuery(character):
            about = referee, table, seat, character
            return Actions(menu.actions(*about), menu.stats(*about))
        case protocol.OddsQuery(command):
            return menu.odds(referee, table, seat, command)
        case protocol.PreviewQuery(edits):
            return preview(keeper.desk(seat, Request("preview", {})), edits)
        case protocol.PostQuery():
            return _post(history, seat, query)
        case protocol.QrCodeQuery(text):
            return QrCode(qr_code(text))
    return _about_actors(referee.view(table.game, seat), table, query)


def _about_actors(view: View[Rules], table: Table, query: protocol.AnyQuery) -> object:
    match query:
        case protocol.ConvertActorQuery(actor, character):
            games = [each.ruleset for each in working_referees()]
            return actors.import_actor(view, table, games, actor, character)
        case protocol.GaugesQuery():
            return actors.gauges(view.rules)
        case protocol.MatchGaugesQuery(character, values):
            return actors.match_gauges(view, character, values)
    raise ValueError(f"Only a room can answer {query}")


def _existing(history: History, seq: int) -> int:
    if seq > (last := history.table.seq):
        raise Refusal("unknown_entry", f"There is no entry {seq}; the latest is {last}.")
    return seq


def _post(history: History, seat: Seat, query: protocol.PostQuery) -> Post:
    seq = _existing(history, query.entry)
    [card] = cards(history, seq - 1, seq, seat if query.secrets else ONLOOKER)
    return Post(forum_post(card, history.table.game.name, query.format))


def _state(history: History, seat: Seat, query: protocol.StateQuery) -> State:
    at = _existing(history, query.at or history.table.seq)
    return state_of(history.as_played(at) if query.as_played else history.as_amended(at), seat)


def _history(history: History, seat: Seat, query: protocol.HistoryQuery) -> HistoryPage:
    end = min(history.table.seq, query.before - 1) if query.before else history.table.seq
    if query.after is None:
        after, upto = max(0, end - query.limit), end
        more = after > 0
    else:
        after = min(query.after, end)
        upto = min(end, after + query.limit)
        more = upto < end
    page = list(cards(history, after, upto, seat))
    # Entries that touch hundreds of characters are large, so a page may stop short of its limit.
    nearest_first = page if query.after is not None else reversed(page)
    sizes = accumulate(len(protocol.encode(card)) for card in nearest_first)
    fit = max(1, sum(size <= _PAGE_BYTES for size in sizes))
    kept = page[:fit] if query.after is not None else page[-fit:]
    return HistoryPage(kept, more or fit < len(page))


def _ledger(
    keeper: Keeper, history: History, seat: Seat, query: protocol.LedgerQuery
) -> LedgerPage:
    characters = state_of(history.table, seat).characters
    if query.character not in characters:
        raise unknown("character", query.character, characters)
    character = characters[query.character]
    if character.sheet is None:
        raise Refusal("not_allowed", f"{character.name}'s sheet is the GM's.")
    pool = query.pool and choose("pool", query.pool, character.pools)
    before = min(query.before or history.table.seq + 1, history.table.seq + 1)

    for tail in _ledger_tails(keeper, history, seat, query.character, before):
        lines = [each for each in tail.lines if pool in (None, each.pool) and each.entry < before]
        if len(lines) > query.limit and lines[0].entry < lines[-query.limit].entry:
            break
    # A page starts at the first line of an entry, so that `before` can name where it ends.
    first = lines[-query.limit].entry if len(lines) > query.limit else 0
    page = [each for each in lines if each.entry >= first]
    undone = [e for e in tail.undone if pool in (None, e.pool) and first <= e.entry < before]
    return LedgerPage(page, undone, len(page) < len(lines))


def _ledger_tails(
    keeper: Keeper, history: History, seat: Seat, character: str, before: int
) -> Iterator[Ledger]:
    """Ever longer ends of a ledger, so that a page of it need not cost the whole campaign."""
    after, length = before, _FIRST_TAIL
    last_revision = min(history.table.seq, before + limits.REACH)
    while after:
        after, length = max(0, before - length), 4 * length
        then = history.as_amended(after).game.characters.get(character)
        chapters = keeper.store.chapters(keeper.id, character, last_revision, after)
        yield ledger(chapters, seat, after, then.pools if then else None)
