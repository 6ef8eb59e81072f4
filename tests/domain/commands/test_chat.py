async def test_a_space_does_not_join_two_numbers(table):
    gm = await table.sit("gm")
    for dice in "1d20 5", "1 0d6", "2d6+1 0", "1d20\u00a05":
        refused = await gm.command("roll_dice", dice=dice)
        assert (refused["code"], "only a space" in refused["message"]) == ("bad_dice", True)
    [roll] = (await gm.do("roll_dice", dice=" 1 d 20 + 5 ", faces=[7]))["events"]
    assert roll["total"] == 12


async def test_a_whisper_reaches_its_sender_its_listener_and_the_gm(table):
    seats = {name: await table.sit(name) for name in ("gm", "alice", "bob", "carol")}
    await seats["gm"].do("whisper", to="kira", text="Oren lies")
    await seats["alice"].do("whisper", to="oren", text="Liar", character="kira")
    first, second = "Whispered to Kira: Oren lies", "Kira whispers to Oren: Liar"
    heard = {"gm": [first, second], "alice": [first, second], "bob": [second], "carol": []}
    for name, lines in heard.items():
        cards = (await seats[name].query("history", limit=2))["entries"][-2:]
        assert [line for card in cards for line in card["lines"]] == lines
        assert ("lies" in str(cards), "Liar" in str(cards)) == (first in lines, second in lines)
