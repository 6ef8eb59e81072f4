"""How much of a server one seat may use."""

import asyncio
from time import monotonic

from holotable.domain.refusal import Refusal

QUERIES_FOR_A_COMMAND = 4  # a page asks for its menus after each update
DOWNLOADS_A_MINUTE = 20
# Long enough that a program which asks for one thing at a time is slowed, and never refused.
LONGEST_WAIT = 5.0

_BURST_SECONDS = 4


class TokenBucket:
    """A token bucket that starts full. A rate of 0 is no limit."""

    def __init__(self, rate: float, burst: int, limit: str) -> None:
        self._rate = rate  # a second
        self._left = self._most = float(burst)
        self._limit = limit
        self._then: float | None = None

    def take(self, now: float, patience: float = 0) -> float:
        """The seconds until this token is due. It refuses if that is longer than `patience`."""
        if not self._rate:
            return 0
        if self._then is not None:
            self._left = min(self._most, self._left + (now - self._then) * self._rate)
        self._then = now
        wait = max(0, (1 - self._left) / self._rate)
        if wait > patience:
            raise Refusal("rate_limited", f"A seat may {self._limit}. Wait a little and try again.")
        self._left -= 1
        return wait

    async def wait(self) -> None:
        """Take a token when it is due. Other work runs first in any case."""
        await asyncio.sleep(self.take(monotonic(), LONGEST_WAIT))


class Allowance:
    """One seat's limits, shared by all its connections. A `rate_limit` of 0 lifts the rates."""

    def __init__(self, rate_limit: int) -> None:
        self.commands = _each_second(rate_limit, "commands")
        self.queries = _each_second(rate_limit * QUERIES_FOR_A_COMMAND, "queries")
        self.downloads = TokenBucket(
            DOWNLOADS_A_MINUTE / 60 if rate_limit else 0,
            DOWNLOADS_A_MINUTE,
            f"download {DOWNLOADS_A_MINUTE} files a minute",
        )
        self.reading = asyncio.Lock()  # so that one seat cannot take all of a table's readers


def _each_second(rate: int, things: str) -> TokenBucket:
    return TokenBucket(rate, rate * _BURST_SECONDS, f"send {rate} {things} a second")
