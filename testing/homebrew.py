"""A GM who rewrites the powers in the middle of play, above all those that are in use."""

from random import Random

from holotable.domain.commands.workshop import Workshop
from holotable.domain.plugin.ruleset import Rules, rules_for
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Game
from holotable.testing.improviser import Json


def homebrew_command(ruleset: type[Rules], game: Game, random: Random) -> Json | None:
    try:
        shop = Workshop(rules_for(ruleset, game), game)
    except Refusal:
        return None
    if not (keys := list(shop.powers)):
        return None
    running = [effect.power for each in game.characters.values() for effect in each.effects]
    key = random.choice([each for each in running if each in keys] or keys)
    model = shop.powers[random.choice(keys)]
    drafts = [
        {"fields": model | {"name": f"{model['name']} {len(keys)}"}},
        {"fields": model | {"name": shop.powers[key]["name"]}, "power": key},
    ]
    altered = [each for each, was in shop.originals.items() if shop.powers.get(each) != was]
    ideas: list[Json] = [
        *({"type": "save_powers", "powers": [each]} for each in drafts),
        {"type": "remove_powers", "powers": [key]},
        *([{"type": "restore_powers", "powers": altered}] if altered else []),
    ]
    return random.choice(ideas)
