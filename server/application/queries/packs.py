"""Questions about a table's packs."""

from msgspec import Struct

from holotable.domain.commands.built_in_packs import pack_text
from holotable.domain.commands.pack_losses import Loss, losses
from holotable.domain.commands.update_packs import rules_with
from holotable.domain.packs.merge import open_pack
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


class PreviewPackQuery(TableQuery, frozen=True, tag="preview_pack"):
    """The powers that characters would lose if `load_pack` were sent with this text."""

    text: str

    def answer(self, repository: TableRepository, seat: Seat) -> PackPreview:
        if not seat.is_gm:
            raise Refusal("not_allowed", "Only the GM can try out a pack.")
        game, ruleset = repository.table.game, repository.plugin.ruleset
        pack, rules = open_pack(pack_text(ruleset, self.text), ruleset.id), rules_for(ruleset, game)
        lost = losses(rules, rules_with(rules, game, [pack]), game)
        return PackPreview(pack.name, any(e.name == pack.name for e in game.packs), list(lost))
