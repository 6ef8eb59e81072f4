"""Print what the whole table may see, as it happens. Any seat's link is safe to give it.

python examples/bots/announcer.py "LINK"
"""

import asyncio
import sys
from collections.abc import Callable

from holotable.clients.python import Client


async def announce(table: Client, post: Callable[[str], None]) -> None:
    async for update in table.updates():
        # Not `update.lines`: those are all that this seat may see, and a GM sees every secret.
        if lines := await table.public_lines(update):
            post("\n".join(lines))


async def main(link: str) -> None:
    async with Client.from_link(link) as table:
        await announce(table, print)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
