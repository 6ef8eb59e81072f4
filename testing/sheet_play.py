"""Players who make characters and look after their sheets, and a GM who answers them."""

from collections.abc import Callable
from random import Random

from holotable.domain.engine.resolve import Plugin
from holotable.domain.log.history import Table
from holotable.domain.state.audience import Seat
from holotable.testing.improviser import Json


def sheet_command(
    plugin: Plugin, table: Table, gm: Seat, random: Random, new_mark: Callable[[], str]
) -> tuple[Seat, Json] | None:
    """The marks are in what only a player and the GM may read."""
    seats, characters = table.record.seats, table.game.characters
    if table.game.proposals and random.random() < 0.6:
        proposal = random.choice(table.game.proposals)
        about = {"character": proposal.character}
        answers: list[tuple[Seat, Json]] = [
            (gm, {"type": "approve_character", **about}),
            (gm, {"type": "decline_character", **about, "reason": "Not yet"}),
            (seats[proposal.seat], {"type": "withdraw_character", **about}),
        ]
        return random.choices(answers, [4, 1, 1])[0]
    played = [(seat, key) for seat in seats.values() for key in seat.characters]
    played = [(seat, key) for seat, key in played if key in characters and not seat.is_gm]
    if not played:
        return None
    seat, key = random.choice(played)
    sheet = characters[random.choice(played)[1]].sheet or {}
    field = random.choice([*sheet] or [""])
    words = dict.fromkeys(plugin.ruleset.player_fields & {"description"}, f"Entry {table.seq}")
    new = {"character": f"recruit-{table.seq}", "name": "Recruit", "sheet": sheet}
    ideas: list[Json] = [
        {"type": "propose_character", **new},
        {"type": "propose_edit", "name": f"Alias {table.seq}", "sheet": {field: sheet.get(field)}},
        {"type": "describe_character", "pronouns": random.choice(["he", "she"]), "sheet": words},
        {"type": "write_notes", "text": new_mark()},
    ]
    if "pay" in plugin.commands and "credits" in characters[key].pools:
        known = [other for other, each in characters.items() if not each.hidden]
        ideas.append({"type": "pay", "amount": 1, "to": random.choice([None, *known])})
    return seat, {"character": key, **random.choice(ideas)}
