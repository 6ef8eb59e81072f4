"""Reading text files as people save them, and writing files whole or not at all."""

import codecs
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from holotable.domain.refusal import Refusal

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class TooLarge(Refusal):
    """A file is past the limit that its reader set."""


def read_text(path: Path, most_bytes: int) -> str:
    """A file that a person wrote. If it is not Unicode, it is taken to be Windows-1252."""
    with _reporting("read", path), path.open("rb") as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        kib = most_bytes // 1024
        limit = f"{kib:,} KiB" if kib % 1024 else f"{kib // 1024} MiB"
        raise TooLarge("bad_file", f"{path} is larger than the limit of {limit}.")
    for encoding in (_encoding(data), "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise Refusal("bad_file", f"{path} is not a text file.")


def read_lines(path: Path) -> Iterator[str]:
    """A file of any size, line by line. It may be read several times."""
    require_regular(path)
    with _reporting("read", path):
        with path.open("rb") as file:
            encoding = _encoding(file.read(4))
        with path.open(encoding=encoding, errors="replace") as text:
            yield from text


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """Write a file that only its owner can read. If that fails, an older one is left as it was."""
    require_regular(path)
    real = Path(os.path.realpath(path))  # or a link to another disk would itself be replaced
    with (
        _reporting("write", path),
        NamedTemporaryFile(dir=real.parent, prefix=f".{real.name}.", delete=False) as file,
    ):
        try:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
            file.close()
            Path(file.name).replace(real)
        finally:
            Path(file.name).unlink(missing_ok=True)


def require_regular(path: Path) -> None:
    """A pipe or a device can be neither read twice nor replaced."""
    with _reporting("open", path):
        if path.exists() and not path.is_file():
            what = "a folder" if path.is_dir() else "a pipe or a device"
            raise Refusal("bad_file", f"{path} is {what}. Name a regular file.")


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 still shows in the zero half of its first character.
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


@contextmanager
def _reporting(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal("bad_file", f"Cannot {verb} {path}: {error.strerror or error}.") from None
    except UnicodeError:
        raise Refusal("bad_file", f"{path} is not a text file.") from None
