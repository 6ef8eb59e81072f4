import asyncio
import logging
from contextlib import AsyncExitStack, asynccontextmanager
from time import time

import pytest

from holotable.server.application.webhooks import Webhooks
from holotable.server.live.registry import TableRegistry
from holotable.server.storage.open import open_store
from holotable.server.storage.rows import Row, delivery_stream
from holotable.server.storage.webhooks import Delivery
from holotable.server.transport import webhook_sender
from tests.discord import TOKEN, mock_discord, until
from tests.played import playing
from tests.servers import unused_port

PAGE = "https://example.org/table"


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr(webhook_sender, "ROUND_SECONDS", 0.02)


@pytest.fixture
def discord():
    with mock_discord() as mock:
        yield mock


@pytest.fixture
def game(db, discord):
    with playing(db) as played:
        point(played, discord.address)
        yield played


def point(game, address, scene=None):
    Webhooks(game.repository.store).set(game.repository, scene, address, PAGE)


def status(game):
    [found] = Webhooks(game.repository.store).statuses()
    return found


@asynccontextmanager
async def sending(db):
    with open_store(str(db)) as store:
        async with TableRegistry(store) as registry, webhook_sender.sending_webhooks(registry):
            yield


async def test_it_posts_what_a_spectator_sees_with_a_link(db, game, discord):
    first = game.send(
        "narrate", by="alice", text="@everyone **look** <@123> https://example.com"
    ).seq
    game.send("narrate", by="alice", text="The plan is to run", visibility="gm")
    game.roll("1d6", visibility="blind")
    game.send(
        "add_character",
        character="spy",
        name="The Spy",
        npc=True,
        hidden=True,
        sheet={"force_power": 9},
    )
    last = game.roll()
    async with sending(db):
        await discord.has(last)
    assert discord.entries == [first, last]
    safe = r"\@everyone \*\*look\*\* \<\@123\> https\://example.com".replace("@", "@\u200b")
    assert safe in discord.posted[0]
    assert discord.posted[0].endswith(f"<{PAGE}/#table={game.repository.id}&entry={first}>")
    for path, message in discord.requests:
        assert path.endswith(f"{TOKEN}?wait=true")
        assert message["allowed_mentions"] == {"parse": []}
    assert status(game).summary == "Up to date."


async def test_it_posts_an_amendment_and_what_that_changes(db, game, discord):
    roll = game.roll()
    undo = game.amend("void", roll)
    async with sending(db):
        await until(lambda: len(discord.entries) == 3)
    assert discord.entries == [roll, undo, roll]
    assert ["UNDONE" in text for text in discord.posted] == [False, False, True]
    assert f"as entry {undo} leaves it" in discord.posted[2]


async def test_a_long_post_arrives_whole_across_a_failure(db, game, discord):
    words = [f"w{n}_😀" for n in range(550)]
    seq = game.send("narrate", by="alice", text=" ".join(words)).seq
    discord.replies = [(200, {}), (502, {})]
    async with sending(db):
        await discord.has(seq)
    assert len(discord.posted) > 2
    told = "\n".join(discord.posted).replace("\\", "").replace('"', " ").split()
    assert [word for word in told if word.endswith("😀")] == words


async def test_a_scenes_webhook_posts_only_that_scene(db, game, discord):
    game.send("open_scene", scene="cantina", name="The Cantina", characters=["oren"])
    with mock_discord() as cantina:
        point(game, cantina.address, "the cantina")
        here = game.send("roll_dice", by="alice", character="kira", dice="1d6").seq
        there = game.send("roll_dice", by="bob", character="oren", dice="1d6").seq
        async with sending(db):
            await discord.has(there)
            await cantina.has(there)
    assert (discord.entries[-2:], cantina.entries) == ([here, there], [there])


@pytest.mark.parametrize(
    ("reply", "posted"),
    [
        ((429, {"Retry-After": "600"}), 0),
        ((200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "600.5"}), 1),
    ],
)
async def test_it_waits_as_long_as_it_is_told_even_after_a_restart(
    db, game, discord, reply, posted
):
    game.roll(), game.roll()
    discord.replies = [reply]
    async with sending(db):
        await until(lambda: discord.requests)
    async with sending(db):
        await asyncio.sleep(0.2)
    _, delivery = game.repository.store.delivery(game.repository.id, None)
    assert (len(discord.requests), len(discord.posted)) == (1, posted)
    assert 500 < delivery.not_before - time() < 601


async def test_an_outage_loses_nothing_and_the_log_has_no_address(db, game, discord, caplog):
    caplog.set_level(logging.DEBUG)
    point(game, f"http://127.0.0.1:{unused_port()}/{TOKEN}")
    rolls = [game.roll() for _ in range(3)]
    async with sending(db):
        await until(lambda: status(game).problem)
        assert status(game).summary == (
            "It cannot be reached. It will be tried again. 3 entries to go."
        )
        point(game, discord.address)
        await discord.has(rolls[-1])
    assert discord.entries == rolls
    assert caplog.text.count("It cannot be reached") == 1
    assert TOKEN not in caplog.text


@pytest.mark.parametrize("code", [401, 404, 307])
async def test_a_dead_address_is_left_alone_until_it_is_set_again(db, game, discord, code):
    roll = game.roll()
    with mock_discord() as elsewhere:
        discord.replies = [(code, {"Location": elsewhere.address})]
        async with sending(db):
            await until(lambda: status(game).stopped)
            await asyncio.sleep(0.2)
            assert (len(discord.requests), elsewhere.requests) == (1, [])
            point(game, discord.address)
            await discord.has(roll)


async def test_a_refused_message_is_replaced_by_its_link(db, game, discord):
    rude, last = game.send("narrate", by="alice", text="Bantha fodder").seq, game.roll()
    discord.replies = [(400, {})]
    async with sending(db):
        await discord.has(last)
    assert discord.entries == [rude, last]
    assert discord.posted[0].startswith(f"Entry {rude} could not be posted whole")


async def test_a_removed_webhook_posts_nothing_of_the_time_between(db, game, discord):
    game.roll()
    Webhooks(game.repository.store).remove(game.repository, None)
    game.roll()
    point(game, discord.address)
    later = game.roll()
    async with sending(db):
        await discord.has(later)
    assert discord.entries == [later]


async def test_play_goes_on_while_a_post_hangs(db, table, discord):
    gm = await table.sit("gm")
    live_table = await table.registry.live_table(table.id)
    Webhooks(table.registry.store).set(live_table.repository, None, discord.address, PAGE)
    discord.answering.clear()
    async with webhook_sender.sending_webhooks(table.registry):
        said = [(await gm.do("narrate", text="One"))["seq"]]
        await until(lambda: discord.requests)
        said.append((await gm.do("narrate", text="Two"))["seq"])
        discord.answering.set()
        await discord.has(said[-1])
    assert discord.entries == said


async def test_of_several_servers_one_sends(either_db, discord):
    with playing(either_db) as game:
        point(game, discord.address)
        async with AsyncExitStack() as servers:
            for _ in range(3):
                await servers.enter_async_context(sending(either_db))
            rolls = [await asyncio.to_thread(game.roll) for _ in range(15)]
            await discord.has(rolls[-1])
    assert discord.entries == rolls


async def test_a_dead_servers_claim_is_taken_over_in_time(db, game, discord, monkeypatch):
    roll = game.roll()
    claim = Delivery(roll - 1, sender="another server", setting=1)
    game.repository.store.write([Row(delivery_stream(game.repository.id, None), 1, claim)])
    async with sending(db):
        await asyncio.sleep(0.2)
        assert discord.requests == []
        monkeypatch.setattr(webhook_sender, "CLAIM_SECONDS", 0.1)
        await discord.has(roll)


@pytest.mark.slow
async def test_nothing_is_lost_across_a_kill_and_a_rate_limit(db, game, discord, server_process):
    public = [game.roll() for _ in range(3)]
    discord.replies = [(200, {}), (429, {"Retry-After": "1"})]
    server_process.start()
    await discord.has(public[-1])
    discord.answering.clear()
    game.send("narrate", by="bob", text="A secret", visibility="gm")
    public.append(game.roll())
    await until(lambda: len(discord.requests) == 5)
    server_process.kill()  # in the middle of a post
    discord.answering.set()
    public.append(game.roll())
    server_process.start()
    await asyncio.sleep(webhook_sender.CLAIM_SECONDS)
    await discord.has(public[-1])
    server_process.stop_cleanly()
    assert discord.entries == public
    assert not any("secret" in message["content"] for _, message in discord.requests)
