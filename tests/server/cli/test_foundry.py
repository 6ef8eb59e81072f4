import json
from zipfile import ZipFile

import pytest

from holotable import __version__
from tests.actors import ACTORS, actor
from tests.foundry_modules import missing_files

JEDI = ACTORS / "od6s-jedi.json"


def test_an_actor_is_printed_as_a_sheet(holotable):
    result = holotable("convert-actor", JEDI, "--json").json
    assert (result["ruleset"], result["sheet"]["skills"]["control"]) == ("d6", "3D+2")
    lines = [" ".join(line.split()) for line in holotable("convert-actor", JEDI).out.splitlines()]
    assert {"Skills: Control 3D+2", *result["warnings"]} <= set(lines)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_resaved_on_windows_reads_the_same(holotable, tmp_path, encoding):
    resaved = tmp_path / "actor.json"
    resaved.write_bytes(JEDI.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert holotable("convert-actor", resaved) == holotable("convert-actor", JEDI)


def test_the_size_limit_is_20_mib(holotable, tmp_path):
    file = tmp_path / "actor.json"
    file.write_text(json.dumps(actor("od6s-jedi") | {"img": "A" * 20_000_000}))
    assert holotable("convert-actor", file) == holotable("convert-actor", JEDI)
    file.write_text(json.dumps(actor("od6s-jedi") | {"img": "A" * 21_000_000}))
    assert holotable("convert-actor", file).refuses("larger than the limit of 20 MiB")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b'{"name": "A",\n', "not JSON (line 2"),
        (b"{}\n{}\n", "several documents"),
        (b"[" * 100_000, "too deeply nested"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
    ],
    ids=range(5),
)
def test_other_files_are_refused(holotable, tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    assert holotable("convert-actor", tmp_path / "file").refuses(cause)


@pytest.mark.parametrize("url", [None, "https://example.org/holo/"])
def test_the_module_is_written_whole(holotable, tmp_path, url):
    flags = ["--url", url] if url else []
    assert holotable("foundry-module", "-o", tmp_path / "m.zip", *flags).code == 0
    ZipFile(tmp_path / "m.zip").extractall(tmp_path / "m")
    assert missing_files(tmp_path / "m") == []
    manifest = json.loads((tmp_path / "m/module.json").read_bytes())
    assert (manifest["id"], manifest["version"]) == ("holotable", __version__)
    assert manifest.get("manifest") == (url and "https://example.org/holo/foundry/module.json")

    (tmp_path / "m/web/dialogs/import.js").unlink()
    assert missing_files(tmp_path / "m")
