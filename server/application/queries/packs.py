"""Questions about a table's packs."""

from msgspec import Struct

from holotable.domain.commands.built_in_packs import pack_text
from holotable.domain.commands.homebrew_losses import overwritten
from holotable.domain.commands.options_and_packs import incoming
from holotable.domain.commands.pack_losses import Loss, losses
from holotable.domain.events.game import PackLoaded
from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.projections.views.pack_updates import PackUpdates, pack_updates
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class PackUpdatesQuery(TableQuery, frozen=True, tag="pack_updates"):
    """What `update_packs` would change."""

    def answer(self, repository: TableRepository, seat: Seat) -> PackUpdates:
        game = repository.table.game
        return pack_updates(rules_for(repository.plugin.ruleset, game), game)


class PackPreview(Struct, frozen=True):
    name: str
    replaces: bool  # whether the table has a pack of that name
    losses: list[Loss]
    overwritten: list[str]  # the powers that would no longer be as the GM's Homebrew has them


class PreviewPackQuery(TableQuery, frozen=True, tag="preview_pack"):
    """What the characters and the GM would lose if `load_pack` were sent with these fields."""

    text: str
    keep_both: bool = False

    def answer(self, repository: TableRepository, seat: Seat) -> PackPreview:
        if not seat.is_gm:
            raise Refusal("not_allowed", "Only the GM can try out a pack.")
        game, ruleset = repository.table.game, repository.plugin.ruleset
        pack = incoming(game, pack_text(ruleset, self.text), self.keep_both)
        rules, after = rules_for(ruleset, game), PackLoaded(pack).evolve(game)
        return PackPreview(
            pack.name,
            any(each.name == pack.name for each in game.packs),
            list(losses(rules, rules_for(ruleset, after), game)),
            overwritten(rules, game, after),
        )
