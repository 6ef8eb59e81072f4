"""Cards and states as text for a terminal."""

import re
from collections.abc import Iterable, Iterator

from holotable.projections.transcript.phrases import title
from holotable.projections.views.history import Card
from holotable.projections.views.state import State

# Control characters, and those that reorder the text around them.
_ACTIVE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    """Text that can do nothing to a terminal but show up on it. Newlines are kept."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def block(label: str, lines: Iterable[str]) -> Iterator[str]:
    """Lines under one label. All are indented, so that no text can pose as an entry."""
    label = inert(label).replace("\n", " ")
    for number, line in enumerate(each for text in lines for each in inert(text).split("\n")):
        yield f"{label if number == 0 else ' ' * len(label)}  {line}"


def card_lines(card: Card) -> Iterator[str]:
    lines = card.lines or [
        "(Nothing that this seat can see.)" if not card.command else "(No effect.)"
    ]
    if card.as_played:
        lines = [*(f"[as played] {line}" for line in card.as_played.lines), *lines]
    if card.private or card.private_with:
        lines = ["(in private)", *lines]
    return block(f"{card.seq:>4} {card.seat:<8}", lines)


def state_lines(state: State) -> Iterator[str]:
    yield from block("", [f"{state.name}, session {state.session}"])
    for scene in state.scenes.values():
        if combat := scene.combat:
            turn = f", {state.characters[combat.turn].name}'s turn" if combat.turn else ""
            yield from block("", [f"Combat in {scene.name}: round {combat.round}{turn}"])
    for character in state.characters.values():
        pools = (
            f"{title(key)} {pool.value}"
            + (f"/{pool.max}" if pool.max is not None else "")
            + (f" ({pool.held} held)" if pool.held else "")
            for key, pool in character.pools.items()
        )
        facts = [
            *pools,
            *(f"{each.name} ({each.lasts})" for each in character.effects),
            *(f"{each.name} is spent" for each in character.cooldowns),
            *character.conditions,
            *(["retired"] if character.retired else []),
        ]
        yield from block("", [f"{character.name}: {'; '.join(facts) or 'nothing known'}"])
    for contest in state.contests:
        yield from block("", [f"{contest.seat} contests entry {contest.entry}: {contest.reason}"])
