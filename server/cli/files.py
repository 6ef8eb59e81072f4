"""Reading text files as people save them, and writing files whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp

from holotable.domain.refusal import Refusal
from holotable.server.text import lines_in, reading_of


class TooLarge(Refusal):
    """A file is past the limit that its reader set."""


def read_text(path: Path, most_bytes: int) -> str:
    """A file that a person wrote."""
    with _reporting("read", path), path.open("rb") as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        kib = most_bytes // 1024
        limit = f"{kib:,} KiB" if kib % 1024 else f"{kib // 1024} MiB"
        raise TooLarge("bad_file", f"{path} is larger than the limit of {limit}.")
    if (reading := reading_of(data)) is None:
        raise _not_text(path)
    return str(reading).replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> Iterator[str]:
    """A file of any size that Holotable wrote, line by line. It may be read several times."""
    require_regular(path)
    with _reporting("read", path):
        yield from lines_in(path)


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """Write a file that only its owner can read. If that fails, an older one is left as it was."""
    require_regular(path)
    real = Path(os.path.realpath(path))  # or a link to another disk would itself be replaced
    with _reporting("write", path):
        descriptor, name = mkstemp(dir=real.parent, prefix=f".{real.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(descriptor)
            Path(name).replace(real)
        finally:
            Path(name).unlink(missing_ok=True)  # only now: Windows cannot delete an open file


def require_regular(path: Path) -> None:
    """A pipe or a device can be neither read twice nor replaced."""
    with _reporting("open", path):
        if path.exists() and not path.is_file():
            what = "a folder" if path.is_dir() else "a pipe or a device"
            raise Refusal("bad_file", f"{path} is {what}. Name a regular file.")


def _not_text(path: Path) -> Refusal:
    return Refusal("bad_file", f"{path} is not a text file.")


@contextmanager
def _reporting(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal("bad_file", f"Cannot {verb} {path}: {error.strerror or error}.") from None
    except UnicodeError:
        raise _not_text(path) from None
