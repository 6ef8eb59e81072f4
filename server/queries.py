"""Answering a seat's questions. They read the database, so they run off the event loop."""

from itertools import accumulate

from holotable.domain.audience import ONLOOKER, Seat
from holotable.domain.decide import Request
from holotable.domain.history import History, Table
from holotable.domain.ruleset import Rules, rules_for
from holotable.domain.view import View
from holotable.projections import actors, menu
from holotable.projections.cards import cards
from holotable.projections.forum import forum_post
from holotable.projections.preview import preview
from holotable.projections.state import State, state_of
from holotable.server import protocol
from holotable.server.keeper import Keeper
from holotable.server.ledgers import ledger_page
from holotable.server.protocol import Actions, HistoryPage, Post, QrCode
from holotable.server.qr_codes import qr_code
from holotable.server.rulesets import working_referees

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
            return ledger_page(keeper, history, seat, query)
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


def _post(history: History, seat: Seat, query: protocol.PostQuery) -> Post:
    seq = history.existing(query.entry)
    [card] = cards(history, seq - 1, seq, seat if query.secrets else ONLOOKER)
    return Post(forum_post(card, history.table.game.name, query.format))


def _state(history: History, seat: Seat, query: protocol.StateQuery) -> State:
    at = history.existing(query.at or history.table.seq)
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
