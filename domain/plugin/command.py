"""The kinds of command. A command states intent, and carries the rule that judges it."""

from collections.abc import Collection
from typing import Any, ClassVar, Literal

from holotable.domain.plugin.gm_only import gm_fields_given
from holotable.domain.plugin.hidden_characters import hidden_in_command, still_hidden
from holotable.domain.plugin.resolution import Plan
from holotable.domain.plugin.threads import require_one_audience, require_same_scene
from holotable.domain.plugin.ui import Ask, Odds
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.validation.fields import CharacterId, Seq
from holotable.domain.validation.tagged import Tagged

# open: as visible as its sender chose. sealed: the command itself is the GM's, since it tells of
# an NPC's sheet or a hidden character, but its story is open. hidden: all of it is the GM's.
Secrecy = Literal["open", "sealed", "hidden"]


class Command(Tagged, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The docstring of each command is shown to users as its description."""

    gm_only: ClassVar[bool] = True
    amendable: ClassVar[bool] = True
    quiet: ClassVar[bool] = False  # leaves the game where it was, so a GM's head stays fresh
    always_public: ClassVar[bool] = False  # everyone sees what it does, so it cannot be secret
    while_archived: ClassVar[bool] = False  # an archived table takes it

    @property
    def actors(self) -> tuple[str, ...]:
        """The characters who act. The sender must control them, and may enter their dice."""
        return ()

    @property
    def subjects(self) -> tuple[str, ...]:
        """The characters whose sheets the command speaks of."""
        return self.actors

    @property
    def slow(self) -> bool:
        """Whether deciding it may read the log, or take long enough to hold up other tables."""
        return True

    def permit(self, view: View[Any]) -> None:
        """Refuse a sender who may not send this. It is asked once, and never in a rebase."""
        seat = view.seat
        if seat.role == "spectator":
            raise Refusal("not_allowed", "A spectator can watch, but not act.")
        if seat.is_gm:
            return
        if self.gm_only:
            raise Refusal("not_allowed", f"Only the GM can send `{self.tag()}`.")
        for actor in map(view.character, self.actors):
            if actor.id not in seat.characters:
                raise Refusal("not_your_character", f"{actor.name} is not your character.")
        if field := next(gm_fields_given(self), None):
            raise Refusal("not_allowed", f"Only the GM can give `{field}`.")

    def meant(self, view: View[Any]) -> "Command":
        """The command to decide and store, with what depends on the moment spelt out.

        It is asked once, and never in a rebase.
        """
        return self

    def reaches_other_scenes(self, view: View[Any]) -> bool:
        """With `players_run_scenes`, whether a player's action may name someone elsewhere."""
        return False

    def can_be_private(self, view: View[Any]) -> bool:
        """If not, any visibility but `table` is refused."""
        return not self.always_public

    def usually_private(self, view: View[Any]) -> bool:
        """Whether it is between its sender and the GM, unless told otherwise."""
        return False

    def follows_from(self, view: View[Any]) -> int | None:
        """The entry that this carries on from. Unless told otherwise, it is as visible as that."""
        return None

    def odds(self, view: View[Any]) -> Odds | None:
        """The chance that this would succeed. It is asked only after `check` has passed."""
        return None

    def secrecy(self, view: View[Any]) -> Secrecy:
        if not view.seat.is_gm:
            return "open"  # a player can name nothing that is hidden
        subjects = [view.game.characters.get(each) for each in self.subjects]
        if any(each and each.hidden for each in subjects):
            return "hidden"
        unseen = hidden_in_command(view.game, self)
        if unseen and subjects:
            raise still_hidden(unseen)
        return "sealed" if unseen or any(each and each.npc for each in subjects) else "open"


class Move(Command, frozen=True):
    """A command that is part of the game, and is decided again when the past is amended."""

    never_lapses: ClassVar[bool] = False  # when an amendment makes it impossible, it does nothing

    @property
    def slow(self) -> bool:
        return False

    @property
    def new_ids(self) -> tuple[str, ...]:
        """The characters that it brings into being."""
        return ()

    def numbered(self, view: View[Any], used_ids: Collection[str]) -> "Move":
        """The move with any ids that it makes up chosen from those not yet used."""
        return self

    @property
    def identity(self) -> tuple[object, ...]:
        """What a replacement must keep."""
        return self.tag(), self.subjects

    def told_in(self, view: View[Any]) -> str | None:
        """The scene that hears its story. If that is private, nobody else does."""
        subjects = map(view.game.characters.get, self.subjects or self.actors)
        scenes = {each.scene for each in subjects if each}
        return scenes.pop() if len(scenes) == 1 and self.can_be_private(view) else None

    def check(self, view: View[Any]) -> Plan:
        """Refuse, or return a plan. There are no dice here, and the plan cannot refuse."""
        raise NotImplementedError


class Action(Move, frozen=True):
    """Something that one character does."""

    gm_only: ClassVar[bool] = False

    character: CharacterId

    @property
    def actors(self) -> tuple[str, ...]:
        return (self.character,)

    def permit(self, view: View[Any]) -> None:
        super().permit(view)
        require_same_scene(self, view)
        require_one_audience(self, view)


class Consequence(Move, frozen=True, kw_only=True):
    """Something that the GM does to a character, perhaps `because` of an earlier entry.

    It lapses if that entry is voided, lapses, or changes between success and failure.
    """

    character: CharacterId
    because: Seq | None = None

    @property
    def subjects(self) -> tuple[str, ...]:
        return (self.character,)

    @property
    def slow(self) -> bool:
        return self.because is not None

    @property
    def identity(self) -> tuple[object, ...]:
        return *super().identity, self.because

    def follows_from(self, view: View[Any]) -> int | None:
        return self.because


class Addition(Command, frozen=True):
    """A character's late part in an earlier entry, which that entry's plan must have offered.

    The entry is resolved again, and finds the addition through `Play.additions`.
    """

    gm_only: ClassVar[bool] = False

    character: CharacterId
    entry: Seq

    @property
    def actors(self) -> tuple[str, ...]:
        return (self.character,)

    def permit(self, view: View[Any]) -> None:
        super().permit(view)
        require_same_scene(self, view)

    def check(self, view: View[Any]) -> None:
        """Refuse what the character cannot afford now."""

    def title(self, view: View[Any]) -> str:
        """What the log calls it, such as "Deflect" or "2 Character Points"."""
        return self.tag().replace("_", " ").capitalize()

    def asks(self, view: View[Any]) -> tuple[Ask, ...]:
        """What a client should ask before it takes up the offer."""
        return ()
