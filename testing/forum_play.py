"""Players who run their own scenes at random, and what must hold of them."""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any

from holotable.domain.events.characters import Moved
from holotable.domain.events.game import CombatEnded, TurnEnded
from holotable.domain.events.sheet import ClockAdvanced
from holotable.domain.log.transitions import Transition
from holotable.domain.plugin.real_time import seconds_between
from holotable.domain.state.audience import Seat
from holotable.domain.state.game import Game
from holotable.testing.improviser import Json

OPTIONS = {"players_run_scenes": True, "turn_wait_hours": 24, "players_rest": True}


def players_idea(game: Game, seat: Seat, random: Random, mark: Callable[[], str]) -> Json:
    """Mostly about her own characters, and now and then about someone else's."""
    party = [key for key, each in game.characters.items() if not each.npc]
    own = [each for each in seat.characters if each in game.characters]
    who = random.choice(own if own and random.random() < 0.9 else party or ["nobody"])
    here = game.characters[who].scene if who in game.characters else "main"
    invited = [key for key, each in game.scenes.items() if who in each.guests]
    there = random.choice(invited or list(game.scenes))
    guests = random.sample(party, min(len(party), 3))
    private = {"private": True, "guests": guests} if random.random() < 0.7 else {}
    ideas: list[tuple[int, Json]] = [
        (2, {"type": "open_scene", "scene": mark(), "characters": [who], **private}),
        (8 if invited else 2, {"type": "move_characters", "scene": there, "characters": [who]}),
        (1, {"type": "invite_to_scene", "scene": here, "guests": guests}),
        (1, {"type": "close_scene", "scene": here}),
        (2, {"type": "narrate", "scene": there, "text": f"*{mark()}*"}),
        (2, {"type": "pass_time", "characters": [who], "minutes": random.choice([5, 90, 900])}),
    ]
    if game.scenes[here].combat:
        ideas += [
            (6, {"type": "next_turn"}),
            (3, {"type": "end_combat"}),
            (2, {"type": "fight_on"}),
            (1, {"type": random.choice(["join_combat", "leave_combat"]), "character": who}),
        ]
    else:
        ideas.append((4, {"type": "start_combat", "scene": here}))
    return random.choices([idea for _, idea in ideas], [weight for weight, _ in ideas])[0]


def insiders(game: Game, seats: list[Seat], command: Mapping[str, Any]) -> frozenset[str] | None:
    """If a post or an action is in a private scene, the seats with a character there."""
    actor = game.characters.get(command.get("character") or "")
    scene = command.get("scene") or (actor and actor.scene)
    if scene not in game.scenes or not game.scenes[scene].private:
        return None
    inside = {key for key, each in game.characters.items() if each.scene == scene}
    return frozenset(seat.name for seat in seats if inside & {*seat.characters})


def overreach(transition: Transition, seat: Seat, sent: str) -> Iterator[str]:
    """What a player's entry did that was not hers to do, going by its events."""
    game, now = transition.before.game, transition.entry.stamp.at
    events = transition.entry.events
    for event in events:
        character = game.characters.get(event.about or "")
        theirs = character and not character.hidden and character.id not in seat.characters
        if isinstance(event, Moved) and theirs and not (character and character.retired):
            yield f"moved {event.character}"
        elif isinstance(event, ClockAdvanced) and sent == "pass_time" and character:
            real = seconds_between(character.clock_moved or now, now)
            rested = transition.after.game.characters[character.id].clock - character.clock
            if theirs or (game.options.get("rest_by_real_time") and rested > real):
                yield f"rested {character.id} for {rested} seconds"
        elif isinstance(event, TurnEnded) and sent == "next_turn" and theirs:
            combat = game.scenes[event.scene].combat
            assert combat, "a turn has ended"
            waited = seconds_between(combat.since or now, now) / 3_600
            if event.character == combat.turn and not 0 < game.options["turn_wait_hours"] <= waited:
                yield f"ended the turn of {event.character} after {waited} hours"
        elif isinstance(event, CombatEnded) and sent == "end_combat":
            yield from (f"ended the fight of {each}" for each in _unasked(game, event.scene, seat))


def _unasked(game: Game, scene: str, seat: Seat) -> Iterator[str]:
    combat = game.scenes[scene].combat
    assert combat, "it has just ended"
    for key in {*combat.order} - {*combat.agreed, *seat.characters}:
        character = game.characters[key]
        if not (character.npc or character.conditions or character.marks):
            yield key
