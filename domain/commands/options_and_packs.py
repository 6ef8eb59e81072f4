"""Changing a table's options and packs. Earlier entries keep their results."""

from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.commands.built_in_packs import pack_text, require_addable
from holotable.domain.commands.homebrew_losses import overwritten
from holotable.domain.commands.pack_losses import losses
from holotable.domain.events.game import OptionsSet, PackLoaded
from holotable.domain.foundry.converter import unused
from holotable.domain.packs.merge import open_pack
from holotable.domain.packs.parse import overlay
from holotable.domain.plugin import sheet_privacy
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Game, Pack
from holotable.domain.validation import limits
from holotable.domain.validation.decode import decode, to_json_data


class SetOptions(Move, frozen=True):
    """Change some of the table's options."""

    always_public: ClassVar[bool] = True

    options: Annotated[dict[str, Any], Meta(min_length=1, extra_json_schema={"format": "options"})]

    @property
    def identity(self) -> tuple[object, ...]:
        return *super().identity, self.options.get(sheet_privacy.OPTION)

    def meant(self, view: View[Any]) -> Self:
        """Only a real change of privacy need keep the entry from being amended."""
        others = {key: each for key, each in self.options.items() if key != sheet_privacy.OPTION}
        private = sheet_privacy.sheets_are_private(view.game)
        unchanged = self.options.get(sheet_privacy.OPTION) is private
        return replace(self, options=others) if unchanged and others else self

    def check(self, view: View[Any]) -> Plan:
        wanted = overlay(view.game.options, self.options)
        chosen = to_json_data(
            decode(wanted, view.rules.options_type, "the options", code="bad_option")
        )
        event = OptionsSet({key: chosen[key] for key in self.options})

        def resolve(play: Play[Any]) -> None:
            play.emit(event)
            if sheet_privacy.OPTION in self.options:
                sheet_privacy.follow_option(play)

        return resolve


class LoadPack(Move, frozen=True):
    """Load a pack of powers from its TOML. It takes the place of one with the same name."""

    always_public: ClassVar[bool] = True

    text: Annotated[str, Meta(extra_json_schema={"format": "pack"})]
    keep_both: Annotated[
        bool, Meta(description="If its name is taken, it is given a number and replaces nothing.")
    ] = False

    @property
    def slow(self) -> bool:
        return True

    def meant(self, view: View[Any]) -> Self:
        # An optional pack is stored as its text, so that a later release cannot change the entry.
        ruleset = type(view.rules)
        text = pack_text(ruleset, self.text)
        if text != self.text:
            require_addable(ruleset, view.game.packs, open_pack(text, ruleset.id))
        return replace(self, text=text)

    def check(self, view: View[Any]) -> Plan:
        event = PackLoaded(incoming(view.game, self.text, self.keep_both))
        game = event.evolve(view.game)
        if len(game.packs) > limits.PACKS:
            raise Refusal("too_many_packs", f"A table holds {limits.PACKS} packs.")
        lost = list(losses(view.rules, rules_for(type(view.rules), game), game))
        undone = overwritten(view.rules, view.game, game)

        def resolve(play: Play[Any]) -> None:
            play.emit(event)
            if undone:
                warning = f"This pack undoes your homebrew for {', '.join(undone)}."
                play.tell(None, warning, {"warning": True}, to="gm")
            for each in lost:
                warning = f"With this pack, {each.name} loses {', '.join(each.powers)}."
                play.tell(each.character, warning, {"warning": True}, to="gm")

        return resolve


def incoming(game: Game, text: str, keep_both: bool) -> Pack:
    """The pack, under the name that it will have at this table."""
    pack = open_pack(text, game.ruleset)
    taken = (each.name for each in game.packs)
    return replace(pack, name=unused(pack.name, taken)) if keep_both else pack
