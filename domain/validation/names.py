"""Names as people type them: finding the one that is meant, or refusing with the nearest."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import TypeVar

from holotable.domain.refusal import Refusal

T = TypeVar("T")


_MOST_LISTED = 12


_LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    """Someone's input, made short and inert enough to repeat in a message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a word is probably a misspelling of."""
    by_case = {name.casefold(): name for name in sorted(choices)}
    found = get_close_matches(word[:_LONGEST_QUOTE].casefold(), by_case, n=1)
    return by_case[found[0]] if found else None


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of the choices, or else lists them."""
    names = sorted(choices)
    if meant := nearest(word, names):
        return f"Did you mean {quoted(meant)}?"
    return _choice_of(names)


def named_suggestion(word: str, names: Mapping[str, str]) -> str:
    """The same for what has a name and an id, as in "Kira Voss (`kira`)".

    A program sends the id. The page leaves it out, and so does `without_ids`.
    """
    offered = {key: f"{name} (`{key}`)" for key, name in names.items()}
    spellings = {name: key for key, name in names.items()} | {key: key for key in names}
    if meant := nearest(word, spellings):
        return f"Did you mean {offered[spellings[meant]]}?"
    return _choice_of(sorted(offered.values()))


def without_ids(message: str) -> str:
    return re.sub(r" \(`[^`]*`\)", "", message)


def _choice_of(names: Sequence[str]) -> str:
    if not names:
        return "There are none."
    more = ", …" if len(names) > _MOST_LISTED else "."
    return f"Choose from: {', '.join(names[:_MOST_LISTED])}{more}"


def unknown(kind: str, word: str, choices: Iterable[str]) -> Refusal:
    """The refusal for a name that does not exist. Its code is `unknown_<kind>`."""
    return Refusal(
        f"unknown_{kind.replace(' ', '_')}",
        f"There is no {kind} {quoted(word)}. {suggestion(word, choices)}",
    )


def unknown_id(kind: str, word: str, names: Mapping[str, str]) -> Refusal:
    """The refusal for an id that does not exist, given the name of each that does."""
    sent = quoted(word)[1:-1].replace("`", "'")
    return Refusal(
        f"unknown_{kind}", f"There is no such {kind} (`{sent}`). {named_suggestion(word, names)}"
    )


def slug(name: str) -> str:
    """The id for a name as people type it: "Control Another's Pain" is control-anothers-pain."""
    plain = re.sub("['`\u2018\u2019\u02bc]", "", name.casefold())
    return re.sub(r"[\W_]+", "-", plain).strip("-")


def as_words(name: str) -> str:
    """An id without its punctuation, as in "first aid". A name that someone wrote is kept."""
    return re.sub("[-_]", " ", name) if re.fullmatch("[a-z0-9_-]+", name) else name


def choose(kind: str, word: str, choices: Collection[str]) -> str:
    """The choice that a word names, whatever its case and punctuation."""
    if word in choices:
        return word
    wanted = slug(word)
    for choice in choices:
        if wanted and slug(choice) == wanted:
            return choice
    # Since punctuation does not matter here, an id can be offered as words.
    raise unknown(kind, word, map(as_words, choices))


def look_up(kind: str, word: str, choices: Mapping[str, T]) -> T:
    return choices[choose(kind, word, choices)]
