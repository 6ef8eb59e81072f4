"""Searching a long campaign, against reading a page of its history."""

from functools import partial
from statistics import median
from typing import Any, NamedTuple

from benchmarks.campaigns import Campaign
from benchmarks.figures import timed
from holotable.clients.python import Client

_ROUNDS = 15
_SEARCHES: dict[str, dict[str, Any]] = {
    "a word on every card": {"text": "lightning"},
    "a word on none": {"text": "wookiee"},
    "a prefix, a character and an outcome": {"text": "lig", "character": "kira", "success": False},
    "amended entries, far apart": {"amended": True},
}


class SearchTimes(NamedTuple):
    """In seconds. Those of a search and of a page are medians."""

    filling: float
    page: float
    searches: dict[str, float]


async def search_times(url: str, campaign: Campaign) -> SearchTimes:
    """As a player, over the socket. Pages and searches end at entries all over the later half."""
    async with Client(url, campaign.repository.id, campaign.tokens[0]) as player:
        filling = await timed(player.search)
        pages: list[float] = []
        searches: dict[str, list[float]] = {name: [] for name in _SEARCHES}
        for n in range(_ROUNDS):
            before = player.seq - n * (player.seq // (2 * _ROUNDS))
            pages.append(await timed(partial(player.history, before=before)))
            for name, fields in _SEARCHES.items():
                searches[name].append(await timed(partial(player.search, before=before, **fields)))
    return SearchTimes(filling, median(pages), {k: median(each) for k, each in searches.items()})
