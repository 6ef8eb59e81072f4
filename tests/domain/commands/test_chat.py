async def test_a_space_does_not_join_two_numbers(table):
    gm = await table.sit("gm")
    for dice in "1d20 5", "1 0d6", "2d6+1 0", "1d20\u00a05":
        refused = await gm.command("roll_dice", dice=dice)
        assert (refused["code"], "only a space" in refused["message"]) == ("bad_dice", True)
    [roll] = (await gm.do("roll_dice", dice=" 1 d 20 + 5 ", faces=[7]))["events"]
    assert roll["total"] == 12
