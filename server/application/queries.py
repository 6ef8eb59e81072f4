"""Answering a seat's questions. They read the database, so they run off the event loop."""

from itertools import accumulate

from holotable.domain.engine.decide import Request
from holotable.domain.log.history import History, Table
from holotable.domain.plugin.ruleset import Rules, rules_for
from holotable.domain.plugin.view import View
from holotable.domain.state.audience import ONLOOKER, Seat
from holotable.projections.audit.forum_post import forum_post
from holotable.projections.foundry import import_plan
from holotable.projections.views import actions
from holotable.projections.views.history import cards
from holotable.projections.views.ruleset import describe
from holotable.projections.views.state import State, state_of
from holotable.projections.views.undo_preview import preview
from holotable.server import protocol
from holotable.server.application.ledger_query import ledger_page
from holotable.server.application.qr_codes import qr_code
from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import working_plugins
from holotable.server.protocol import Actions, HistoryPage, Post, QrCode

_PAGE_BYTES = 1024 * 1024


def answer(repository: TableRepository, seat: Seat, query: protocol.AnyQuery) -> object:
    history, plugin = repository.history, repository.plugin
    table = history.table
    match query:
        case protocol.StateQuery():
            return _state(history, seat, query)
        case protocol.HistoryQuery():
            return _history(history, ONLOOKER if query.public else seat, query)
        case protocol.LedgerQuery():
            return ledger_page(repository, history, seat, query)
        case protocol.RulesetQuery():
            return describe(plugin, rules_for(plugin.ruleset, table.game))
        case protocol.ActionsQuery(character):
            about = plugin, table, seat, character
            return Actions(actions.actions(*about), actions.stats(*about))
        case protocol.OddsQuery(command):
            return actions.odds(plugin, table, seat, command)
        case protocol.PreviewQuery(edits):
            return preview(repository.builder(seat, Request("preview", {})), edits)
        case protocol.PostQuery():
            return _post(history, seat, query)
        case protocol.QrCodeQuery(text):
            return QrCode(qr_code(text))
    return _about_actors(plugin.view(table.game, seat), table, query)


def _about_actors(view: View[Rules], table: Table, query: protocol.AnyQuery) -> object:
    match query:
        case protocol.ConvertActorQuery(actor, character):
            games = [each.ruleset for each in working_plugins()]
            return import_plan.import_actor(view, table, games, actor, character)
        case protocol.GaugesQuery():
            return import_plan.gauges(view.rules)
        case protocol.MatchGaugesQuery(character, values):
            return import_plan.match_gauges(view, character, values)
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
