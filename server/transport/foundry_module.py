"""The Foundry module as a zip. It takes in the browser table's files, which it draws with."""

import io
import json
from functools import cache
from importlib.resources import files
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from holotable import __version__
from holotable.server.transport.static import page_files

MANIFEST_PATH = "/foundry/module.json"
ZIP_PATH = "/foundry/holotable.zip"

_SOURCE = files("holotable.clients").joinpath("foundry")
_READABLE = 0o644 << 16  # a zip keeps a file's Unix mode in the high half of its attributes


def manifest(base_url: str | None) -> bytes:
    """With a server's address, Foundry can install and update the module from there."""
    fields = json.loads(_SOURCE.joinpath("module.json").read_bytes())
    fields["version"] = __version__
    if base_url:
        fields["manifest"] = base_url.rstrip("/") + MANIFEST_PATH
        fields["download"] = base_url.rstrip("/") + ZIP_PATH
    return json.dumps(fields, indent=2).encode()


def module_zip(base_url: str | None) -> bytes:
    archive = io.BytesIO(_code())
    with ZipFile(archive, "a") as zipped:
        _add(zipped, "module.json", manifest(base_url))
    return archive.getvalue()


@cache
def _code() -> bytes:
    """Compressed once, so that a request for the zip costs the tables no time."""
    archive = io.BytesIO()
    with ZipFile(archive, "w") as zipped:
        for file in sorted(_SOURCE.iterdir(), key=lambda each: each.name):
            if file.name.endswith((".js", ".css")):
                _add(zipped, f"foundry/{file.name}", file.read_bytes())
        for path, served in sorted(page_files().items()):
            if path.endswith((".js", ".css")) and not path.startswith("page/"):
                _add(zipped, f"web/{path}", served.body)
    return archive.getvalue()


def _add(zipped: ZipFile, name: str, body: bytes) -> None:
    info = ZipInfo(name)
    info.external_attr = _READABLE
    zipped.writestr(info, body, ZIP_DEFLATED)
