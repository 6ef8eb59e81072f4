"""Time the exact odds of large D6 rolls, with nothing cached. The target for 30D is 50 ms."""

import sys
from statistics import median
from time import perf_counter

from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d6.rolls.probability import spread
from holotable.testing import Spec

TARGET_MS = 50
RUNS = 21
QUERIES = {
    "30D against 100": ("roll", {"skill": "blaster", "difficulty": 100}),
    "30D and 10 Character Points": (
        "roll",
        {"skill": "blaster", "difficulty": 100, "character_points": 10},
    ),
    "30D against a 30D dodge": ("attack", {"target": "vex"}),
}


def milliseconds(wild_die: str, command: str, fields: dict[str, object]) -> float:
    table = Spec(D6, wild_die=wild_die)
    table.given("kira", skills={"blaster": "30D"}, character_points=10)
    table.given("vex", skills={"dodge": "30D"})
    times = []
    for _ in range(RUNS):
        spread.cache_clear()
        started = perf_counter()
        table.odds(command, character="kira", **fields)
        times.append(1_000 * (perf_counter() - started))
    return median(times)


def main() -> int:
    print("| Query | A 1 counts | A 1 drops the highest |\n|---|---|---|")
    slowest = 0.0
    for name, query in QUERIES.items():
        times = [milliseconds(wild_die, *query) for wild_die in ("complication", "drop_highest")]
        print(f"| {name} | {times[0]:.1f} ms | {times[1]:.1f} ms |")
        slowest = max(slowest, *times)
    return int(slowest > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
