"""A copied entry, as phpBB, Discord and CommonMark would show it."""

import re

import pytest
from markdown_it import MarkdownIt

from holotable.domain.refusal import Refusal
from holotable.domain.validation.decode import decode
from holotable.server.application.queries.history import HistoryQuery, PostQuery
from tests.played import playing

PHPBB = {"b", "i", "u", "quote", "code", "list", "*", "url"}  # of its built-in tags
SAID = "R&D <3 > all &amp; ~~more~~"


@pytest.fixture
def played(db):
    with playing(db) as table:
        yield table


def post(played, entry, markup, **fields):
    query = decode({"entry": entry, "format": markup, **fields}, PostQuery, "the query")
    return query.answer(played.repository, played.seat("alice")).text


def in_discord(text):
    """It drops a backslash before punctuation, and knows no entities."""
    return re.sub(r"\\([^0-9A-Za-z\s])", r"\1", text)


def test_an_undone_roll_says_so_in_words_and_uses_no_tag_that_phpbb_lacks(played):
    entry = played.roll()
    played.amend("void", entry)
    text = post(played, entry, "bbcode", page="https://table.test/")
    assert set(re.findall(r"\[/?([^\]]+)\]", text)) <= PHPBB
    assert "[i]Undone:[/i] Rolled 3d6" in text
    assert all("UNDONE" in post(played, entry, each) for each in ("bbcode", "markdown", "discord"))


@pytest.mark.parametrize("markup", ["markdown", "discord"])
def test_text_reads_as_typed_in_discord_and_in_commonmark(played, markup):
    text = post(played, played.send("narrate", text=SAID).seq, markup)
    assert SAID in in_discord(text)
    assert "R&amp;D &lt;3 &gt; all &amp;amp; ~~more~~" in MarkdownIt().render(text)


def test_the_audit_report_does_too(played, holotable, tmp_path):
    played.amend("void", played.send("narrate", text=SAID).seq)
    file = tmp_path / "log.jsonl"
    file.write_text("".join(played.export()), "utf-8")
    assert SAID in in_discord(holotable("audit", file, "--format", "markdown").out)
    assert (
        set(re.findall(r"\[/?([^\]]+)\]", holotable("audit", file, "--format", "bbcode").out))
        <= PHPBB
    )


def test_a_discord_post_pings_nobody_and_fits_one_message(played):
    entry = played.send("narrate", text="@everyone <@123> " + "far 🌌 " * 600).seq
    text = post(played, entry, "discord", page="http://table.test/")
    assert not re.search(r"@\w", text)
    assert 1_900 < len(text.encode("utf-16-le")) // 2 <= 2_000
    assert "cut short" in text
    assert text.endswith(f"&entry={entry}>")


def test_the_link_names_the_entry_and_can_hold_no_token(played):
    entry = played.roll()
    link = f"http://[::1]:8765/#table={played.repository.id}&entry={entry}"
    assert f"[url]{link}[/url]" in post(played, entry, "bbcode", page="http://[::1]:8765/")
    assert "http" not in post(played, entry, "bbcode")
    for page in ("http://a.test/#token=x", "javascript:x", "http://a.test/[b]", "http://a.test/\n"):
        with pytest.raises(Refusal, match="page"):
            post(played, entry, "bbcode", page=page)


@pytest.mark.parametrize("reader", ["alice", "bob", "gm"])
def test_a_whisper_is_marked_up_once_for_each_who_may_read_it(played, reader):
    said = played.send("whisper", by="alice", character="kira", to="oren", text="*Run* now")
    query = decode({"entry": said.seq, "format": "bbcode", "secrets": True}, PostQuery, "the query")
    text = query.answer(played.repository, played.seat(reader)).text
    assert "Kira whispers to Oren:\n[i]Run[/i] now" in text
    assert text.count("Run") == 1


def test_a_card_names_who_speaks_apart_from_what_is_said(played):
    told = played.send("narrate", text="Kira: *hush*").seq
    whispered = played.send("whisper", by="alice", character="kira", to="oren", text="Run").seq
    played.roll()
    query = decode({"after": told - 1}, HistoryQuery, "the query")
    cards = query.answer(played.repository, played.seat("alice")).entries
    assert [each.speaker for each in cards] == ["Narration", "Kira whispers to Oren", ""]
    assert "Narration:\nKira: [i]hush[/i]" in post(played, told, "bbcode")
    assert "Kira whispers to Oren: Run" in post(played, whispered, "bbcode", secrets=True)


def test_a_struck_line_too_long_for_discord_is_left_out_whole(played):
    entry = played.send("narrate", text="far " * 600).seq
    played.amend("void", entry)
    text = post(played, entry, "discord")
    assert "cut short" in text
    assert "~~" not in text


@pytest.mark.parametrize("markup", ["bbcode", "markdown", "discord"])
def test_a_changed_entry_says_so_and_one_that_stands_as_played_does_not(played, markup):
    entry = played.roll()
    assert "CHANGED" not in post(played, entry, markup)
    played.amend("reroll", entry)
    assert "(alice) · CHANGED" in post(played, entry, markup)
