"""Bytes into text, for files as people save them."""

from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

UNICODE = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_START = 32  # bytes; an export or a backup begins with more ASCII than that
_SAVED_AS = [*UNICODE, "cp1252"]
# The library ranks by likeness to prose. It would take "€5" in UTF-8 for Windows-1252, and "ÅÄÖ" in
# Windows-1252 for Chinese in UTF-16.
_RANKS = {"utf_8": -1, "utf_16_le": 1, "utf_16_be": 1}


def reading_of(data: bytes, encodings: list[str] = _SAVED_AS) -> CharsetMatch | None:
    """The text and its encoding, or None if the bytes are not text."""
    found = from_bytes(data, threshold=1, cp_isolation=encodings, preemptive_behaviour=False)
    texts = [each for each in found if "\0" not in str(each)]
    return min(texts, key=lambda each: _RANKS.get(each.encoding, 0), default=None)


def lines_in(path: Path) -> Iterator[str]:
    """A file of any size that Holotable wrote. Raises `UnicodeError` if it is not text."""
    with path.open("rb") as file:
        reading = reading_of(file.read(_START), UNICODE)
    if reading is None:
        raise UnicodeError
    with path.open(encoding=reading.encoding, errors="replace") as text:
        yield from (line.removeprefix("\ufeff") for line in text)
