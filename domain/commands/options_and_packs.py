"""Changing a table's options and packs. Earlier entries keep their results."""

from typing import Annotated, Any

from msgspec import Meta

from holotable.domain.events.game import OptionsSet, PackLoaded
from holotable.domain.packs.merge import open_pack
from holotable.domain.packs.parse import overlay
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.resolution import Plan
from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.validation import limits
from holotable.domain.validation.decode import decode, to_json_data


class SetOptions(Move, frozen=True):
    """Change some of the table's options."""

    options: Annotated[dict[str, Any], Meta(min_length=1, extra_json_schema={"format": "options"})]

    def check(self, view: View[Any]) -> Plan:
        wanted = overlay(view.game.options, self.options)
        chosen = to_json_data(
            decode(wanted, view.rules.options_type, "the options", code="bad_option")
        )
        event = OptionsSet({key: chosen[key] for key in self.options})
        return lambda play: play.emit(event)


class LoadPack(Move, frozen=True):
    """Load a pack of powers from its TOML. It takes the place of one with the same name."""

    text: Annotated[str, Meta(extra_json_schema={"format": "pack"})]

    @property
    def slow(self) -> bool:
        return True

    def check(self, view: View[Any]) -> Plan:
        event = PackLoaded(open_pack(self.text, view.game.ruleset))
        game = event.evolve(view.game)
        if len(game.packs) > limits.PACKS:
            raise Refusal("too_many_packs", f"A table holds {limits.PACKS} packs.")
        rules_for(type(view.rules), game)
        return lambda play: play.emit(event)
