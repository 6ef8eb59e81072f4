"""From initiative rolls to an order, with every tie explained."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from holotable.domain.plugin.resolution import Play


def by_initiative(
    play: Play[Any], standings: Mapping[str, Sequence[int]], tie_breaks: Sequence[str] = ()
) -> list[str]:
    """Put characters in order, the highest standing first.

    A standing is a roll, and then one figure for each of `tie_breaks`. Those are words that can
    follow "goes first", such as "on the higher stunt die".
    """
    order = sorted(standings, key=lambda each: tuple(standings[each]), reverse=True)
    characters = play.game.characters
    # The table hears of the order without hidden characters, so its neighbours differ.
    seen = [*pairwise(each for each in order if not characters[each].hidden)]
    for first, second in dict.fromkeys([*seen, *pairwise(order)]):
        (roll, *ours), (other_roll, *theirs) = standings[first], standings[second]
        if roll != other_roll:
            continue
        settled = (why for why, a, b in zip(tie_breaks, ours, theirs, strict=True) if a != b)
        name, why = characters[first].name, next(settled, "as the one listed earlier")
        text = f"{name} and {characters[second].name} tie. {name} goes first, {why}."
        play.tell(
            None, text, {"tie": [first, second]}, to="all" if (first, second) in seen else "gm"
        )
    return order
