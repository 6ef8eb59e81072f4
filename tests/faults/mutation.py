"""Seeded damage to text and to JSON, for fuzzing."""

import os
import random
import re
from contextlib import contextmanager
from copy import deepcopy

# A longer hunt: FUZZ_SCALE=50 FUZZ_SEED=7 make test ARGS=tests/faults/test_fuzz.py
SCALE = int(os.environ.get("FUZZ_SCALE", "1"))
SEED = os.environ.get("FUZZ_SEED", "0")

FRAGMENTS = [
    *"\"'[]{}=,:.@#\\/+-%dD0 \t\n\r\0",
    *("\N{ZERO WIDTH NO-BREAK SPACE}", "\N{SUPERSCRIPT TWO}", "\N{ARABIC-INDIC DIGIT THREE}"),
    *("\N{GRINNING FACE}", "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "\x1b[2J", "\\ud800"),
    *("9" * 20, "9" * 5_000, "1e999", "nan", "inf", "-1", "true", "null", "1979-05-27"),
    *("[" * 2_000, "{a=" * 2_000, "x" * 5_000, "{0}", "%s"),
]
VALUES = [
    *(None, True, False, 0, -1, 1, 2, 7, 200, 10**6, 2**53, 2**63, -(2**64), 10**400, 0.5, 1e308),
    *("", " ", "gm", "table", "kira", "0D", "200D", "-1D", "x" * 5_000, *FRAGMENTS[:30]),
    *([], [[]], [None], [0], [""], {}, {"": None}, {"type": ""}, {"type": []}),
]


def trials(name, number):
    """A source of chance for each trial. One can be run again from its seed alone."""
    return (random.Random(f"{SEED} {name} {n}") for n in range(number * SCALE))


@contextmanager
def trying(sample):
    """Whatever escapes is a finding, and is shown with the input that caused it."""
    try:
        yield
    except Exception as error:
        error.add_note(f"The input: {sample!r:.3000}")
        raise


def mutate_text(text, chance):
    words = re.findall(r"\w+|\W", text) or [""]
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        at, kind = chance.randrange(len(words)), chance.random()
        if kind < 0.15:
            words[at] = ""
        elif kind < 0.2:
            words = words[: at + 1]
        elif kind < 0.45:
            words[at] = chance.choice(words)
        elif kind < 0.7:
            words[at] = chance.choice(FRAGMENTS)
        else:
            words.insert(at, chance.choice(FRAGMENTS))
    return "".join(words)


def mutate_data(data, chance):
    """The result is still JSON, so that it gets past the first door."""
    root = [deepcopy(data)]
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        places = list(_places(root))
        (parent, key), kind = chance.choice(places), chance.random()
        if kind < 0.15 and parent is not root:
            del parent[key]
        elif kind < 0.2 and isinstance(parent[key], list):
            parent[key] = 2 * parent[key]
        elif kind < 0.35 and isinstance(parent[key], str):
            parent[key] = mutate_text(parent[key], chance)
        elif kind < 0.75:
            # A value of the same type gets furthest.
            known = [*VALUES, *(each[at] for each, at in places)]
            alike = [each for each in known if type(each) is type(parent[key])]
            parent[key] = deepcopy(chance.choice(alike))
        else:
            parent[key] = deepcopy(chance.choice(VALUES))
    return root[0]


def _places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from _places(child)
