"""The nginx configurations of docs/hosting.md, run on loopback."""

import asyncio
import re
import shutil
import socket
import ssl
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

import pytest
import trustme

from tests.browsers import require
from tests.servers import PATIENCE, serving, unused_port

pytestmark = pytest.mark.slow

HOSTING = Path(__file__).parents[3] / "docs/hosting.md"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def documented(folder, port, upstream, path):
    site, under_a_path = re.findall(r"```nginx\n(.*?)```", HOSTING.read_text("utf-8"), re.DOTALL)
    if path:
        site = re.sub(r"location / \{.*?\}", lambda _: under_a_path, site, flags=re.DOTALL)
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8765": f"127.0.0.1:{upstream}",
        "/etc/ssl/holotable": str(folder),
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    paths = "".join(f"{each}_temp_path {folder}/{each};" for each in TEMPORARY)
    process = f"daemon off; master_process off; pid {folder}/pid; error_log stderr;"
    return f"{process} events {{}} http {{ access_log off; {paths} {site} }}"


@asynccontextmanager
async def nginx(folder, port, configuration):
    require(shutil.which("nginx"), "This needs nginx on PATH. Run it with .ci/nginx")
    (folder / "nginx.conf").write_text(configuration)
    process = await asyncio.create_subprocess_exec(
        "nginx", "-p", folder, "-e", "stderr", "-c", folder / "nginx.conf"
    )
    try:
        async with asyncio.timeout(PATIENCE):
            while not listens(port):
                assert process.returncode is None, "nginx has refused the configuration"
                await asyncio.sleep(0.05)
        yield
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("path", ["", "/holotable"])
async def test_a_table_plays_behind_nginx(db, tmp_path, path):
    authority, tls = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(tls)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "chain.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "key.pem")
    opener = build_opener(ProxyHandler({}), HTTPSHandler(context=tls))

    def get(url):
        with opener.open(url, timeout=PATIENCE) as response:
            return response.url, response.read().decode()

    port, upstream = unused_port(), unused_port()
    origin = f"https://127.0.0.1:{port}"
    public, others = origin + path, ("https://foundry.example.org",)
    async with (
        nginx(tmp_path, port, documented(tmp_path, port, upstream, path)),
        serving(db, port=upstream, public_url=public, origins=others) as table,
    ):
        address, page = await asyncio.to_thread(get, public + ("" if path else "/"))
        assert (address, "<title>Holotable" in page) == (f"{public}/", True)
        assert (await asyncio.to_thread(get, f"{public}/readyz"))[1] == "ok\n"
        _, manifest = await asyncio.to_thread(get, f"{public}/foundry/module.json")
        assert f'"{public}/foundry/holotable.zip"' in manifest

        gm, bob = [await table.connect(ssl=tls, origin=origin) for _ in range(2)]
        for wire, seat in ((gm, "gm"), (bob, "bob")):
            assert (await wire.ask(table.hello(seat)))["type"] == "welcome"
        invited = await gm.do("invite", seat="dana")
        assert invited["result"]["url"].startswith(f"{public}/#table=")
        assert (await bob.next())["seq"] == invited["seq"]
