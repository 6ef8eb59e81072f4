"""The clock and the randomness that the domain is lent."""

import os
import random
import time

from holotable.domain.engine.entry_builder import Repeatable


class SystemEnvironment:
    def now(self) -> str:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())

    def random(self, size: int, /) -> bytes:
        return os.urandom(size)


class SeededEnvironment(SystemEnvironment, Repeatable):
    """For scripts and tests, where the same seed must give the same dice."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed)

    def random(self, size: int, /) -> bytes:
        return self._random.randbytes(size)
