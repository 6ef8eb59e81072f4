"""Taking the corrections that a new release has made to a game's own packs.

A table keeps the text of its packs, so a correction reaches it only when the GM takes it.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.commands.built_in_packs import built_in_packs
from holotable.domain.events.evolve import evolve
from holotable.domain.events.game import PackLoaded
from holotable.domain.packs.merge import open_pack
from holotable.domain.packs.parse import parse
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.ruleset import Rules, rules_for
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Game, Pack
from holotable.domain.validation import limits


class UpdatePacks(Move, frozen=True):
    """Bring the table's built-in packs up to date. Earlier entries keep their results."""

    texts: Annotated[
        tuple[str, ...],
        Meta(max_length=limits.PACKS, description="Leave it out: the server fills it in."),
    ] = ()

    @property
    def slow(self) -> bool:
        return True

    def meant(self, view: View[Any]) -> Self:
        # Stored with its texts, so that a later release's packs cannot change what it did.
        texts = tuple(pack.text for pack in newer_packs(type(view.rules), view.game))
        if not texts:
            raise Refusal("no_change", "The table's built-in packs are up to date.")
        if self.texts and self.texts != texts:
            raise Refusal(
                "bad_field", "Those are not this release's packs. Use `load_pack` for them."
            )
        return replace(self, texts=texts)

    def check(self, view: View[Any]) -> Plan:
        packs = [open_pack(text, view.game.ruleset) for text in self.texts]
        rules_with(view.rules, view.game, packs)

        def resolve(play: Play[Any]) -> None:
            for pack in packs:
                play.emit(PackLoaded(pack))

        return resolve


def newer_packs(ruleset: type[Rules], game: Game) -> Sequence[Pack]:
    """The built-in packs that a table has in another edition. Comments and layout do not count."""
    loaded = {pack.name: pack.text for pack in game.packs}
    return [
        pack
        for pack in built_in_packs(ruleset)
        if pack.name in loaded and parse(loaded[pack.name]) != parse(pack.text)
    ]


def rules_with(rules: Rules, game: Game, packs: Iterable[Pack]) -> Rules:
    """The rules once these packs are loaded. It refuses if the table's others no longer fit."""
    return rules_for(type(rules), evolve(game, map(PackLoaded, packs)))
