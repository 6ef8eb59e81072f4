"""A stand-in for a Discord webhook, on loopback."""

import asyncio
import json
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from tests.servers import PATIENCE

TOKEN = "s3cr3t-webhook-token"


class Discord(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/api/webhooks/1/{TOKEN}"
        self.requests = []  # the path and body of each, accepted or not
        self.posted = []  # the text of each message that it has accepted
        self.replies = []  # a status and headers for each of the next requests
        self.answering = Event()  # while it is clear, requests hang, and are then dropped
        self.answering.set()

    @property
    def entries(self):
        """The entry that each accepted message links to."""
        return [int(seq) for text in self.posted for seq in re.findall(r"&entry=(\d+)>", text)]

    async def has(self, seq):
        await until(lambda: seq in self.entries)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        discord = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        hanging = not discord.answering.is_set()
        status, headers = discord.replies.pop(0) if discord.replies else (200, {})
        discord.requests.append((self.path, message))
        if hanging:
            discord.answering.wait(PATIENCE)
            return
        if not 0 < len(message["content"].encode("utf-16-le")) // 2 <= 2_000:
            status = 400
        if status == 200:
            discord.posted.append(message["content"])
        self.send_response(status)
        for name, value in {**headers, "Content-Length": "0"}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def mock_discord():
    with Discord() as discord:
        Thread(target=discord.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield discord
        finally:
            discord.answering.set()
            discord.shutdown()


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110  another thread or process makes it true
            await asyncio.sleep(0.01)
