"""PostgreSQL for tests: a new database for each, and a link to it that can be cut."""

import asyncio
import os
import secrets
from contextlib import contextmanager, suppress
from threading import Thread
from urllib.parse import quote, urlencode

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

SERVER = os.environ.get("HOLOTABLE_TEST_POSTGRES")
ABSENT = "The PostgreSQL tests need a server. Run them with: .ci/postgres make test"


def url_with(url, **changes):
    settings = conninfo_to_dict(url) | changes
    user, password, name = (
        quote(settings.pop(key, ""), safe="") for key in ("user", "password", "dbname")
    )
    return f"postgresql://{user}:{password}@/{name}?{urlencode(settings, quote_via=quote)}"


@contextmanager
def new_database():
    if not SERVER:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(ABSENT)
    name = f"holotable_test_{secrets.token_hex(6)}"
    with psycopg.connect(SERVER, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield url_with(SERVER, dbname=name)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Link:
    """A relay on loopback between Holotable and the test's database, in a thread of its own."""

    def __init__(self, url):
        self._target = conninfo_to_dict(url)
        self._up = True
        self.lying_in_wait = None
        self._writers = set()
        self._loop = asyncio.new_event_loop()
        listening = asyncio.start_server(self._relay, "127.0.0.1", 0)
        self._server = self._loop.run_until_complete(listening)
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        port = self._server.sockets[0].getsockname()[1]
        self.url = url_with(url, host="127.0.0.1", port=port, sslmode="disable")

    def cut(self):
        self._up = False
        self._loop.call_soon_threadsafe(self._drop_all)

    def mend(self):
        self._up = True

    def lose_next_commit(self, lost, *, then_cut):
        """`lost` is the "request", so that it never happens, or only its "answer"."""
        self.lying_in_wait = lost, then_cut

    def close(self):
        async def finish():
            self._server.close()
            self._drop_all()
            await asyncio.gather(*(asyncio.all_tasks() - {asyncio.current_task()}))

        self._up = False
        asyncio.run_coroutine_threadsafe(finish(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _drop_all(self):
        for writer in self._writers:
            writer.transport.abort()
        self._writers.clear()

    async def _relay(self, near_reader, near):
        host, port = self._target["host"], self._target.get("port", 5432)
        far_reader, far = await (
            asyncio.open_unix_connection(f"{host}/.s.PGSQL.{port}")
            if host.startswith("/")
            else asyncio.open_connection(host, port)
        )
        self._writers |= {near, far}
        if not self._up:
            self._drop_all()
        await asyncio.gather(
            self._pass(near_reader, far, "request"), self._pass(far_reader, near, "answer")
        )

    async def _pass(self, reader, writer, carrying):
        with suppress(ConnectionError):
            while data := await reader.read(65_536):
                if self.lying_in_wait and self.lying_in_wait[0] == carrying and b"COMMIT\0" in data:
                    self._up, self.lying_in_wait = not self.lying_in_wait[1], None
                    self._drop_all()
                    break
                writer.write(data)
        writer.close()
