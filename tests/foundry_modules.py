"""Installing the Foundry module, and finding what it refers to but lacks."""

import io
import json
import re
from urllib.request import urlopen
from zipfile import ZipFile


def install(server_url, folder):
    """Do as Foundry does with a manifest's URL."""
    with urlopen(f"{server_url}/foundry/module.json") as response:
        manifest = json.load(response)
    with urlopen(manifest["download"]) as response:
        ZipFile(io.BytesIO(response.read())).extractall(folder / "modules" / manifest["id"])


def missing_files(module):
    manifest = json.loads((module / "module.json").read_bytes())
    wanted = [module / path for path in (*manifest["esmodules"], *manifest["styles"])]
    wanted.append(module / "web/styles/base.css")
    for script in module.rglob("*.js"):
        imports = re.findall(r'^[^/\n]*from "(\..*)";$', script.read_text("utf-8"), re.MULTILINE)
        wanted += [script.parent / path for path in imports]
    return [path for path in wanted if not path.is_file()]
