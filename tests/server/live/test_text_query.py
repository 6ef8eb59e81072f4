from base64 import b64encode

from holotable.server.live.lobby import Host
from tests.servers import serving


async def test_a_table_and_the_lobby_read_a_files_bytes(db):
    async with serving(db, host=Host("the-token-of-the-host")) as table:
        host = await table.connect()
        await host.ask({"type": "host_hello", "protocol": 1, "token": "the-token-of-the-host"})
        for wire in (host, await table.sit("alice")):
            saved = b64encode('name = "Égide"'.encode("cp1252")).decode()
            assert await wire.query("text", data=saved) == {"text": 'name = "Égide"'}
            picture = b64encode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0").decode()
            assert (await wire.query("text", data=picture))["code"] == "bad_file"
            assert "base64" in (await wire.query("text", data="é"))["message"]
        assert (await host.query("state"))["code"] == "bad_frame"
