from contextlib import suppress

import pytest

from holotable.server.cli.files import read_lines, read_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
WORDS = ["ab", "Padmé", "ÅÄÖ", "ÉÉ çà", "€5", "a — \u201cb\u201d", "½", "🎲⚔️", "Люк", "卢克天行者"]


@pytest.mark.parametrize("encoding", [*ENCODINGS, "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    read = {}
    for word in WORDS:
        for text in (f'[pack]\nname = "{word}"\n', "# Nothing odd yet.\n" * 400 + f"# {word}\n"):
            with suppress(UnicodeEncodeError):
                (tmp_path / "file").write_bytes(text.replace("\n", "\r\n").encode(encoding))
                read[text] = read_text(tmp_path / "file", 2**20)
    assert len(read) >= 14
    assert list(read.values()) == list(read)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_export_reads_the_same_line_by_line(tmp_path, encoding):
    lines = [f'{{"holotable":"export","format":1,"name":"{word}"}}\n' for word in WORDS]
    (tmp_path / "file").write_bytes("".join(lines).encode(encoding))
    assert list(read_lines(tmp_path / "file")) == lines
