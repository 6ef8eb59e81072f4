"""The rows of the table that the benchmarks print."""

from collections.abc import Awaitable, Callable
from time import perf_counter
from typing import NamedTuple


class Figure(NamedTuple):
    measure: str
    found: str
    target: str = ""
    holds: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "yes", False: "**no**", None: ""}[self.holds]
        return f"| {self.measure} | {self.found} | {self.target} | {verdict} |"


def against(measure: str, seconds: float, usual: float, most: float | None = None) -> Figure:
    """A time as a multiple of another from the same run."""
    found = f"{seconds / usual:,.1f} times: {1000 * seconds:,.1f} against {1000 * usual:,.1f} ms"
    if most is None:
        return Figure(measure, found)
    return Figure(measure, found, f"at most {most} times", seconds <= most * usual)


async def timed(work: Callable[[], Awaitable[object]]) -> float:
    began = perf_counter()
    await work()
    return perf_counter() - began
