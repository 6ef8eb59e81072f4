"""Narration, whispers and plain dice: things said and rolled outside the rules."""

from typing import Any, ClassVar, Self

from holotable.domain.commands.player_run import require_present
from holotable.domain.events.story import Narrated, PostedIn, Term, Whispered
from holotable.domain.notation.expression import value_of
from holotable.domain.notation.parser import parse
from holotable.domain.notation.reading import parse_new
from holotable.domain.plugin.command import Move, Secrecy
from holotable.domain.plugin.hidden_characters import still_hidden
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import controllers_of, only
from holotable.domain.validation.fields import CharacterId, Name, Prose, Reason, SceneId


class _Spoken(Move, frozen=True, kw_only=True):
    gm_only: ClassVar[bool] = False

    character: CharacterId | None = None

    @property
    def actors(self) -> tuple[str, ...]:
        return (self.character,) if self.character else ()


class _Posted(_Spoken, frozen=True, kw_only=True):
    """It may go to any open scene, wherever its character is."""

    scene: SceneId | None = None

    def permit(self, view: View[Any]) -> None:
        # Here and not in the check, so that a post stands whatever becomes of its scene.
        super().permit(view)
        if self.scene and view.scene(self.scene).private and not view.seat.is_gm:
            require_present(view, self.scene)

    def told_in(self, view: View[Any]) -> str | None:
        return self.scene or super().told_in(view)

    def file(self, play: Play[Any]) -> None:
        if self.scene:
            play.emit(PostedIn(self.scene))


class Narrate(_Posted, frozen=True):
    """Post some narration, as yourself or as a character."""

    quiet: ClassVar[bool] = True

    text: Prose

    def check(self, view: View[Any]) -> Plan:
        view.characters(self.actors)

        def resolve(play: Play[Any]) -> None:
            self.file(play)
            play.emit(Narrated(self.character, self.text))

        return resolve


class Whisper(_Spoken, frozen=True):
    """Say something to whoever plays one character. The GM hears it too."""

    quiet: ClassVar[bool] = True

    to: CharacterId
    text: Reason

    def secrecy(self, view: View[Any]) -> Secrecy:
        return "sealed"

    def check(self, view: View[Any]) -> Plan:
        listener = view.character(self.to)
        for speaker in view.characters(self.actors):
            if speaker.hidden:
                raise still_hidden(speaker)
        if listener.npc:
            raise Refusal("bad_target", f"{listener.name} is an NPC, with no player to hear it.")
        heard_by = [controllers_of(listener), *([] if view.seat.is_gm else [only(view.seat)])]

        def resolve(play: Play[Any]) -> None:
            for audience in heard_by:
                play.emit(Whispered(self.character, self.to, self.text), audience)

        return resolve


class RollDice(_Posted, frozen=True):
    """Roll plain dice, such as 3d6+2 or 4d6kh3."""

    dice: Name
    label: Name | None = None

    def meant(self, view: View[Any]) -> Self:
        # Here and not in the check, so that "1d20 5" in an old log still stands.
        parse_new(self.dice, view.rules.die_code)
        return self

    def check(self, view: View[Any]) -> Plan:
        view.characters(self.actors)
        roll = parse(self.dice, view.rules.die_code)
        label = ": ".join(filter(None, [self.label, roll.label])) or roll.written

        def resolve(play: Play[Any]) -> None:
            self.file(play)
            for time in range(1, roll.times + 1):
                thrown = play.throw(self.character or "", "dice", *roll.expression.groups())
                total, flags = value_of(roll.expression, thrown.dice)
                which = f"{label} ({time} of {roll.times})" if roll.times > 1 else label
                terms = [Term("dice", roll.written)]
                play.rolled(thrown, which, total=total, terms=terms, flags=flags)

        return resolve
