"""Checking a roll in the browser, and the proof that it saves."""

import json
import re

import pytest

from holotable.domain.log.hash_chain import digest
from holotable.domain.validation.decode import to_json_data
from holotable.server.application.queries.proof import ProofQuery
from holotable.server.application.seats import reissue
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.open import open_store
from tests.browsers import expect
from tests.conftest import FIXTURES
from tests.domain.state.test_vectors import VECTORS
from tests.golden_files import GAMES
from tests.played import Played, playing

EMBEDDED = re.compile(r'(?<=id="proof">).*?(?=</script>)')


@pytest.fixture
def secure_seat(table, browser):
    """A page on localhost has WebCrypto, as one on https does."""

    async def sit(name, **window):
        visitor = await browser.visitor(
            table.link(name).replace("127.0.0.1", "localhost"), **window
        )
        await expect(visitor.cards.first).to_be_attached()
        return visitor

    return sit


async def test_the_browser_gives_the_shared_vectors(secure_seat):
    found = await (await secure_seat("alice")).page.evaluate(
        """async ({digests, seeds, faces}) => {
            const {digest, seedHash, seededFace} = await import("./proof/hashes.js");
            return Promise.all([
                ...digests.map((each) => digest(each.fields)),
                ...seeds.map((each) => seedHash(each.seed)),
                ...faces.map((each) => seededFace(each.seed, each, each.address)),
            ]);
        }""",
        VECTORS,
    )
    kinds = {"digests": "digest", "seeds": "hash", "faces": "face"}
    assert found == [each[field] for kind, field in kinds.items() for each in VECTORS[kind]]


@pytest.mark.parametrize("game", GAMES)
async def test_the_browser_gives_the_servers_answer_word_for_word(secure_seat, tmp_path, game):
    folder, copy = FIXTURES / "format-1", tmp_path / "golden.db"
    copy.write_bytes((folder / "tables.db").read_bytes())
    table = json.loads((folder / "expected.json").read_text("utf-8"))[game]["table"]
    with open_store(str(copy)) as store:
        repository = TableRepository.load(store, table)
        seats = list(repository.table.record.seats.values())
        checked = [
            to_json_data(ProofQuery(seq).answer(repository, seats[seq % len(seats)]))
            for seq in range(1, repository.table.seq + 1, 2)
        ]
    found = await (await secure_seat("alice")).page.evaluate(
        """async (proofs) => {
            const {answerFrom} = await import("./proof/answer.js");
            return Promise.all(JSON.parse(proofs).map(async (p) => (await answerFrom(p)).answer));
        }""",
        json.dumps([each["proof"] for each in checked]),
    )
    assert found == [each["answer"] for each in checked]
    seen = {(each["topic"], each["status"]) for answer in found for each in answer["findings"]}
    assert ("dice", "holds") in seen
    assert "fails" not in {status for _, status in seen}


async def test_a_roll_of_the_open_session_is_checked_in_two_taps(secure_seat):
    alice = await secure_seat("alice", width=390)
    await alice.press("Log")
    await alice.say("3d6+2")
    entry = await alice.entry_with("3d6")
    await alice.press(f"Check entry {entry}", "Reveal the seed and check")
    for text in (
        "This checks out.",
        "reveals that seed, and it gives the same",
        "a number that this browser chose",
        "unchanged since this browser saw",
        "This browser worked out",
    ):
        await expect(alice.dialog).to_contain_text(text)
    assert await alice.faults() == []

    # As if the server had rewritten the entry, and lied about its hash on connecting.
    await alice.escape()
    await alice.page.evaluate(
        """() => {
            const key = Object.keys(localStorage).find((each) => each.includes("-heads "));
            localStorage[key] = localStorage[key].replaceAll('"hash":"', '"hash":"0');
        }"""
    )
    await alice.press(f"Check entry {entry}")
    await expect(alice.dialog).to_contain_text("This does not check out.")
    await expect(alice.dialog).to_contain_text("This browser saw another entry")


async def test_on_plain_http_the_saved_proof_checks_itself_and_fails_if_changed(
    seat, table, browser, tmp_path
):
    wire = await table.sit("alice")
    entry = (await wire.do("roll_dice", dice="d1000", label="</script><b>x"))["seq"]
    await wire.do("reveal_seed")
    carol = await seat("carol")
    await carol.press(f"Check entry {entry}")
    await expect(carol.dialog).to_contain_text("This is the server's own answer")
    await carol.download(tmp_path, "Save the proof")
    [file] = tmp_path.glob("*.html")
    html, reader = file.read_text("utf-8"), (await browser.visitor()).page
    assert table.tokens["carol"] not in html

    async def opened(change):
        proof = json.loads(EMBEDDED.search(html)[0])
        change(proof)
        text = json.dumps(proof).replace("<", "\\u003c")
        file.write_text(EMBEDDED.sub(lambda _: text, html), "utf-8")
        await reader.goto(file.as_uri())
        return reader.locator("main")

    def edit(place, pattern, new):
        def change(proof):
            part = proof["entries"][place]["parts"][-1]
            part["body"], changes = re.subn(pattern, new, part["body"])
            assert changes

        return change

    honest = await opened(lambda proof: None)
    await expect(honest).to_contain_text("This checks out.")
    await expect(honest).to_contain_text("Rolled </script><b>x")

    head = digest("other", str(entry + 2))
    unjoined = {"after": entry + 1, "previous": "other", "links": [[]], "head": head}
    other_die = edit(1, r'("faces":\[|"face":|"total":)\d+', r"\g<1>1001")
    for change, cause in [
        (other_die, f"Entry {entry} does not fit the chain"),
        (rehashed(other_die), "but the seed gives"),
        (rehashed(edit(1, r'"faces":\[\d+', '"faces":[1001')), "does not show the dice on record"),
        (rehashed(edit(2, '"seed":"', '"seed":"00')), "reveals another"),
        (lambda proof: proof["chain"][0]["links"].pop(2), "does not fit the chain"),
        (lambda proof: proof["chain"].append(unjoined), f"Entry {entry + 2} does not fit"),
        (lambda proof: proof["entries"].pop(0), "no seed promised"),
        (lambda proof: proof["entries"].pop(1), "not whole"),
    ]:
        page = await opened(change)
        await expect(page).to_contain_text("This does not check out.")
        await expect(page).to_contain_text(cause)


def rehashed(change):
    """Make every hash fit again after a change, as a forger would."""

    def forge(proof):
        change(proof)
        [stretch], hashes = proof["chain"], [""]
        for entry in proof["entries"]:
            for part in (part for part in entry["parts"] if "body" in part):
                part["commitment"] = digest(part["salt"], part["body"])
            link = [part[key] for part in entry["parts"] for key in ("audience", "commitment")]
            stretch["links"][entry["seq"] - 1] = link
        for seq, link in enumerate(stretch["links"], 1):
            hashes.append(digest(hashes[-1], str(seq), *link))
        stretch["head"] = hashes[-1]
        for entry in proof["entries"]:
            entry["hash"] = hashes[entry["seq"]]

    return forge


async def test_a_gms_saved_proof_holds_secrets_only_if_asked(seat, table, tmp_path):
    wire = await table.sit("gm")
    entry = (await wire.do("roll_dice", dice="d6", label="Ambush", visibility="gm"))["seq"]
    gm = await seat("gm")
    await gm.press(f"Check entry {entry}")
    await expect(gm.dialog).to_contain_text("rolled in private")

    async def saved():
        await gm.download(tmp_path, "Save the proof")
        return next(tmp_path.glob("*.html")).read_text("utf-8")

    assert "Ambush" not in await saved()
    await gm.fill({"Include secrets": True})
    assert "Ambush" in await saved()


@pytest.mark.parametrize("since", [0, 3], ids=["cut short", "played on"])
async def test_the_page_warns_when_history_contradicts_a_head_that_it_saw(
    server_process, holotable, browser, db, tmp_path, since
):
    with playing(db) as played:
        token = reissue(played.repository, "gm")
        table = played.repository.id
    backup = tmp_path / "backup"
    assert holotable("backup", "-o", backup, "--db", db).code == 0
    gm = await browser.visitor(f"{server_process.start()}/#table={table}&token={token}")
    for text in ("First", "Second"):
        await gm.say(text)
    lost = await gm.entry_with("First")
    warning = gm.page.get_by_role("alert")
    await gm.page.reload()
    await expect(gm.card(lost)).to_be_visible()
    await expect(warning).to_have_count(0)

    server_process.stop()
    server_process.db = tmp_path / "restored.db"
    assert holotable("restore", backup, "--db", server_process.db).code == 0
    with open_store(str(server_process.db)) as store:
        for _ in range(since):
            Played(TableRepository.load(store, table)).roll()
    server_process.start()
    for _ in range(2):  # it stays until it has been acknowledged
        await gm.page.reload()
        await expect(warning).to_contain_text(f"history has changed. This browser saw entry {lost}")
    await gm.press("I have noted this")
    await gm.page.reload()
    await gm.say("Third")
    await expect(warning).to_have_count(0)
