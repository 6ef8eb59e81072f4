"""How fast one seat may send commands."""

from holotable.domain.refusal import Refusal

_BURST_SECONDS = 4


class TokenBucket:
    """A token bucket. A rate of 0 is no limit."""

    def __init__(self, rate: int, now: float) -> None:
        self._rate = rate
        self._left = self._most = float(rate * _BURST_SECONDS)
        self._then = now

    def take(self, now: float) -> None:
        if not self._rate:
            return
        self._left = min(self._most, self._left + (now - self._then) * self._rate)
        self._then = now
        if self._left < 1:
            raise Refusal("rate_limited", f"A seat may send {self._rate} commands a second.")
        self._left -= 1
