"""Past entries, as pages of cards or as a forum post."""

from collections.abc import Iterable
from functools import partial
from itertools import accumulate
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from holotable.domain.state.audience import ONLOOKER, Audience, Seat
from holotable.domain.validation.fields import Seq
from holotable.projections.audit.forum_post import Markup, entry_link, forum_post
from holotable.projections.views.history import Card, audiences_of_card, card_of, cards, with_games
from holotable.server.application.queries.base import Shared, TableQuery, see_alike
from holotable.server.application.table_repository import TableRepository

Since = Annotated[int, Meta(ge=0, le=2**53 - 1)]
# Where the browser table is served. It can hold no token, and nothing that would end a link.
PageAddress = Annotated[
    str, Meta(pattern=r"^https?://(\[[0-9A-Fa-f:.]+\])?[\w.~:/%+@=,;!-]*$(?!\n)", max_length=500)
]

_PAGE_BYTES = 1024 * 1024


class HistoryPage(Struct, frozen=True):
    entries: list[Card]
    more: bool  # whether there are others in the direction of reading


class HistoryQuery(TableQuery, frozen=True, tag="history"):
    """A page of cards, oldest first: those after an entry, those before one, or the latest."""

    after: Since | None = None
    before: Seq | None = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 50
    public: bool = False  # only what the whole table may see, for posting where all can read it

    def answer(self, repository: TableRepository, seat: Seat) -> HistoryPage:
        return self._page(repository, seat)[0]

    def shared_answer(self, repository: TableRepository, seat: Seat) -> Shared:
        page, audiences = self._page(repository, seat)
        return Shared(page, partial(see_alike, seat, audiences=audiences))

    def _page(self, repository: TableRepository, seat: Seat) -> tuple[HistoryPage, set[Audience]]:
        """With it, each audience on which another seat's page may depend."""
        history = repository.abridged_history
        end = min(history.table.seq, self.before - 1) if self.before else history.table.seq
        if self.after is None:
            after, upto = max(0, end - self.limit), end
            more = after > 0
        else:
            after = min(self.after, end)
            upto = min(end, after + self.limit)
            more = upto < end
        reader, page, audiences = ONLOOKER if self.public else seat, [], set[Audience]()
        for played, before, game in with_games(history, after, upto):
            page.append(card_of(history, played, reader, before, game.session))
            audiences.update(audiences_of_card(history, played))
        fit = fitting(page if self.after is not None else reversed(page))
        kept = page[:fit] if self.after is not None else page[-fit:]
        return HistoryPage(kept, more or fit < len(page)), audiences


def fitting(nearest_first: Iterable[Card]) -> int:
    """How many fit on a page. An entry that touches hundreds of characters is large."""
    sizes = accumulate(len(msgspec.json.encode(card)) for card in nearest_first)
    return max(1, sum(size <= _PAGE_BYTES for size in sizes))


class Post(Struct, frozen=True):
    text: str


class PostQuery(TableQuery, frozen=True, tag="post"):
    """An entry as a forum post: as the whole table sees it, or with this seat's `secrets`."""

    entry: Seq
    format: Markup
    secrets: bool = False
    page: PageAddress | None = None  # with it, the post ends in a link to the entry

    def answer(self, repository: TableRepository, seat: Seat) -> Post:
        history = repository.history
        seq = history.existing(self.entry)
        [card] = cards(history, seq - 1, seq, seat if self.secrets else ONLOOKER)
        link = self.page and entry_link(self.page, repository.id, seq)
        return Post(forum_post(card, history.table.name, self.format, link))
