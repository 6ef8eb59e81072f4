"""Writing, changing and removing powers without TOML. Earlier entries keep their results.

Each command says only what the GM did, so undoing one leaves her later changes standing.
"""

from collections.abc import Collection, Sequence
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from holotable.domain.commands.pack_losses import losses
from holotable.domain.commands.workshop import Draft, Workshop
from holotable.domain.events.game import PackRewritten
from holotable.domain.packs.difference import Data
from holotable.domain.packs.spreadsheet import MOST_ROWS
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.validation.fields import Name

Powers = Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MOST_ROWS)]

_MOST_NAMED = 20


class _Homebrew(Move, frozen=True):
    always_public: ClassVar[bool] = True

    @property
    def slow(self) -> bool:
        return True


class SavePowers(_Homebrew, frozen=True):
    """Add powers to the table's Homebrew pack, or change any that the table has."""

    powers: Annotated[tuple[Draft, ...], Meta(min_length=1, max_length=MOST_ROWS)]

    def check(self, view: View[Any]) -> Plan:
        shop = Workshop(view.rules, view.game)
        tried = shop.try_out(self.powers)
        problems = [
            ": ".join(filter(None, [each.name or "The power", path and f"`{path}`", message]))
            for each in tried
            for path, message in each.problems
        ]
        if problems:
            raise Refusal("bad_power", "\n".join(problems[:_MOST_NAMED]))
        return _change(shop, shop.with_drafts(tried), [each.id for each in tried])


class RemovePowers(_Homebrew, frozen=True):
    """Take powers out of the game. Whoever is keeping one up stops."""

    powers: Powers

    def check(self, view: View[Any]) -> Plan:
        shop = Workshop(view.rules, view.game)
        keys = [shop.find(each, shop.powers) for each in self.powers]
        kept = {key: each for key, each in shop.powers.items() if key not in keys}
        return _change(shop, shop.with_powers(kept), keys)


class RestorePowers(_Homebrew, frozen=True):
    """Put powers that were changed or removed back as the table's other packs have them."""

    powers: Powers

    def check(self, view: View[Any]) -> Plan:
        shop = Workshop(view.rules, view.game)
        keys = [shop.find(each, shop.originals) for each in self.powers]
        data = shop.with_powers({**shop.powers, **{key: shop.originals[key] for key in keys}})
        if found := shop.problems(data):
            cause = f"{shop.owner_of(found[0], data)} cannot be put back yet: {found[0].message}"
            raise Refusal("bad_power", cause)
        return _change(shop, data, keys)


def _change(shop: Workshop, data: Data, keys: Sequence[str]) -> Plan:
    before, after = shop.powers, data[shop.section]
    if found := shop.problems(data):
        others = ", ".join([*{shop.owner_of(each, data): None for each in found}][:_MOST_NAMED])
        raise Refusal("still_needed", f"Change or remove what refers to it first: {others}.")
    event = PackRewritten(shop.pack_for(data))
    rules = rules_for(type(shop.rules), event.evolve(shop.game))
    if rules.content == shop.rules.content:
        raise Refusal("no_change", "That changes nothing.")
    lost = list(losses(shop.rules, rules, shop.game))
    gone = {key: before[key]["name"] for key in keys if key not in after}
    news = {
        "added": {key: after[key]["name"] for key in keys if key not in before},
        "changed": {k: after[k]["name"] for k in keys if k in before and k not in gone},
        "removed": gone,
    }

    def resolve(play: Play[Any]) -> None:
        _end_effects(play, gone)
        play.emit(event)
        for what, names in news.items():
            if names:
                said = f"{'Power' if len(names) == 1 else 'Powers'} {what}"
                play.tell(None, f"{said}: {', '.join(names.values())}.", {what: list(names)})
        for each in lost:
            warning = f"{each.name} loses {', '.join(each.powers)}."
            play.tell(each.character, warning, {"warning": True}, to="gm")

    return resolve


def _end_effects(play: Play[Any], powers: Collection[str]) -> None:
    for character in list(play.cast()):
        for effect in character.effects:
            if effect.power in powers:
                play.end_effect(character.id, effect, "The power is removed")
