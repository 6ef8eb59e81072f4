"""Moving the game clock."""

from typing import Any, ClassVar, Self

from holotable.domain.plugin import real_time
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.gm_only import gm_fields_given
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.character import Character
from holotable.domain.validation.fields import Characters, Minutes, SceneId


class PassTime(Move, frozen=True):
    """Let game time pass for some characters, for one scene, or for everyone."""

    never_lapses: ClassVar[bool] = True

    minutes: Minutes
    scene: SceneId | None = None
    characters: Characters | None = None

    @property
    def slow(self) -> bool:
        return True

    def permit(self, view: View[Any]) -> None:
        if view.seat.role == "player":
            self._permit_player(view)
        else:
            super().permit(view)

    def _permit_player(self, view: View[Any]) -> None:
        resting = view.own(self.characters or ())
        if not view.rules.options.players_rest:
            raise Refusal("not_allowed", "At this table, only the GM passes time.")
        if not resting:
            raise Refusal("not_allowed", "Players pass time only for their own `characters`.")
        if field := next(gm_fields_given(self), None):
            raise Refusal("not_allowed", f"Only the GM can give `{field}`.")
        for character in resting:
            self._permit_rest(view, character)

    def _permit_rest(self, view: View[Any], character: Character) -> None:
        if view.game.combat_of(character):
            raise Refusal("in_combat", f"{character.name} cannot rest in a combat.")
        most = real_time.minutes_to_rest(view.game, character, view.now) if view.now else None
        if most is not None and self.minutes > most:
            raise Refusal(
                "too_soon",
                character.say(
                    "{name} can rest only as long as has really passed since {their} clock last "
                    "moved: {time}.",
                    time=real_time.minutes_in_words(most),
                ),
            )

    def meant(self, view: View[Any]) -> Self:
        view.characters(self.characters or ())
        return self

    def can_be_private(self, view: View[Any]) -> bool:
        return not any(each.sheet_is_public for each in self.affected(view))

    def affected(self, view: View[Any]) -> list[Character]:
        if self.characters is None:
            if self.scene is not None:
                view.scene(self.scene)
            return list(view.cast(self.scene))
        if self.scene is not None:
            raise Refusal("bad_field", "Give either a `scene` or `characters`, not both.")
        if not self.characters:
            raise Refusal("missing_input", "Name some `characters`, or leave the field out.")
        # If an amendment has taken one of them away, time still passes for the rest.
        present = {each.id: each for each in view.cast()}
        return [present[each] for each in self.characters if each in present]

    def check(self, view: View[Any]) -> Plan:
        affected = self.affected(view)

        def resolve(play: Play[Any]) -> None:
            for character in affected:
                play.close_offers(character.id)
                play.pass_time(character.id, self.minutes * 60, self)

        return resolve
