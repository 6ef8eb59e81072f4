"""Finding the optional packs with which more of an imported character could be read."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from holotable.domain.commands.built_in_packs import optional_packs, require_addable
from holotable.domain.commands.update_packs import rules_with
from holotable.domain.packs.merge import open_pack
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Game
from holotable.projections.foundry.conversion import Conversion

Reader = Callable[[Rules], Sequence[Conversion]]


def with_offers(rules: Rules, game: Game, read: Reader) -> list[Conversion]:
    """What `read` finds under a table's rules. It reads again with each pack on offer."""
    ruleset, characters = type(rules), list(read(rules))
    for offer in optional_packs(ruleset):
        pack = open_pack(ruleset.optional_packs[offer.id], ruleset.id)
        try:
            require_addable(ruleset, game.packs, pack)
            fuller = read(rules_with(rules, game, [pack]))
        except Refusal:  # the table has it already, or could not take it
            continue
        sheets = [each.sheet for each in fuller]
        advice = f"The built-in pack {offer.name} ({offer.id}) knows more of this character."
        characters = [
            each
            if each.sheet in sheets
            else replace(each, packs=[*each.packs, offer], warnings=[advice, *each.warnings])
            for each in characters
        ]
    return characters
