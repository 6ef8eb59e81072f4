"""What the GM is shown while she writes a power: its problems, its card and its odds."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.commands.pack_losses import Loss, losses
from holotable.domain.commands.workshop import Draft, Tried, Workshop
from holotable.domain.packs.shapes import Shapes, in_words
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.plugin.trials import Trial
from holotable.domain.plugin.ui import Odds, PowerInfo
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.domain.state.character import Character
from holotable.domain.state.game import FIRST_SCENE, Game, Scene
from holotable.domain.validation.decode import to_json_data

Standing = Literal["original", "changed", "added", "removed"]


class Listed(Struct, frozen=True):
    id: str
    name: str
    group: str
    standing: Standing  # compared with what the table's other packs say
    fields: dict[str, Any]


class Homebrew(Struct, frozen=True):
    powers: list[Listed]
    form: Shapes
    example: str  # of a list to paste
    pack: str | None  # the TOML of everything that the GM has changed


class Fault(Struct, frozen=True):
    path: str  # within the power, such as effects[0].bonus
    where: str  # the same, by the form's titles
    message: str


class Chance(Struct, frozen=True):
    label: str
    odds: Odds


class PowerReview(Struct, frozen=True):
    """With any problem there is no card, and there are no odds."""

    problems: list[Fault]
    card: PowerInfo | None = None
    chances: list[Chance] = []
    odds_note: str = ""  # what the chances take for granted, or why there are none
    notes: list[str] = []


class Removal(Struct, frozen=True):
    losses: list[Loss]
    needed_by: list[str]  # while there is any, `remove_powers` is refused


def homebrew(shop: Workshop) -> Homebrew:
    groups = {each.id: each.group for each in shop.rules.powers()}
    listed = [
        Listed(key, fields["name"], groups.get(key, ""), _standing(shop, key), fields)
        for key, fields in {**shop.originals, **shop.powers}.items()
        if "name" in fields
    ]
    return Homebrew(
        listed, shop.shapes(), shop.rules.power_form.example, shop.pack.text if shop.pack else None
    )


def review_power(shop: Workshop, draft: Draft) -> PowerReview:
    [tried] = shop.try_out([draft])
    if tried.problems:
        return PowerReview(faults(shop.shapes(), tried))
    rules = shop.rules_with(shop.with_drafts([tried]))
    card = next((each for each in rules.powers() if each.id == tried.id), None)
    lost = (f"{e.name} would lose {', '.join(e.powers)}." for e in _losses(shop, rules))
    review = PowerReview([], card, notes=[*new_names(shop.shapes(), [tried]), *lost])
    try:
        chances = [each for trial in rules.trials(tried.id) for each in _chance(rules, trial)]
    except Refusal as refusal:
        return replace(review, odds_note=f"Its odds depend on the moment. {refusal.message}")
    return replace(review, chances=chances, odds_note=rules.power_form.odds if chances else "")


def removal(shop: Workshop, powers: Sequence[str]) -> Removal:
    keys = {shop.find(each, shop.powers) for each in powers}
    data = shop.with_powers({key: each for key, each in shop.powers.items() if key not in keys})
    if found := shop.problems(data):
        return Removal([], [*{shop.owner_of(each, data): None for each in found}])
    return Removal(_losses(shop, shop.rules_with(data)), [])


def faults(shapes: Shapes, tried: Tried) -> list[Fault]:
    return [
        Fault(path, ", ".join(_titles(shapes, tried.fields, path)), message)
        for path, message in dict.fromkeys(tried.problems)
    ]


def new_names(shapes: Shapes, tried: Sequence[Tried]) -> list[str]:
    """So that a misspelt discipline is not taken for a new one in silence."""
    titles = {part.creates: part.title.lower() for part in shapes.root.parts}
    entries = {place: name for each in tried for place, name in each.entries.items()}
    return [f"{name} is a new {titles[table]}." for (table, _), name in entries.items()]


def _standing(shop: Workshop, key: str) -> Standing:
    if key not in shop.powers:
        return "removed"
    if "name" not in shop.originals.get(key, {}):
        return "added"
    return "original" if shop.powers[key] == shop.originals[key] else "changed"


def _losses(shop: Workshop, rules: Rules) -> list[Loss]:
    return list(losses(shop.rules, rules, shop.game))


def _chance(rules: Rules, trial: Trial) -> Iterator[Chance]:
    """The game's own command works it out, at a table that holds only the trial's characters."""
    sheets = {key: rules.accept(sheet) for key, sheet in trial.sheets.items()}
    cast = {
        key: Character(
            key, f"The {key}", FIRST_SCENE, sheet=to_json_data(each), pools=dict(rules.pools(each))
        )
        for key, each in sheets.items()
    }
    game = Game(ruleset=rules.id, scenes={FIRST_SCENE: Scene("", 1)}, characters=cast)
    if odds := trial.command.odds(View(rules, game, Seat("gm", "gm"))):
        yield Chance(trial.label, odds)


def _titles(shapes: Shapes, value: Any, path: str) -> Iterator[str]:
    shape = shapes.power
    for place, key in re.findall(r"\[(\d+)\]|([^.\[]+)", path):
        group = shapes.group_of(shape, value)
        part = group.part(key) if group else None
        if place:
            value = value[int(place)] if isinstance(value, list) and value[int(place) :] else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
        if part:
            yield part.title
        elif not place:
            given = value if isinstance(value, dict) else {}
            yield str(given.get("name") or given.get("label") or in_words(key))
        elif shape.item and shape.item.kind == "group":
            yield f"number {int(place) + 1}"
        shape = part.shape if part else shape.item or shape
