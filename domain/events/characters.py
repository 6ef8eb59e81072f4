"""Characters arriving, moving and leaving."""

from typing import ClassVar

from msgspec.structs import replace

from holotable.domain.events.base import CharacterEvent
from holotable.domain.state.character import Character
from holotable.domain.state.game import Draft
from holotable.domain.state.permanent import PermanentState
from holotable.domain.state.position import Position
from holotable.domain.state.pronouns import Pronouns


class Arrival(CharacterEvent, frozen=True):
    """It may be the first that a reader hears of the character."""

    name: str
    scene: str

    def create(self) -> Character:
        raise NotImplementedError

    def apply(self, draft: Draft) -> None:
        known = draft.characters.get(self.character)
        draft.characters[self.character] = self.evolve(known) if known else self.create()


class CharacterAdded(Arrival, frozen=True):
    npc: bool
    hidden: bool
    private: bool = False
    pronouns: Pronouns = "they"

    def create(self) -> Character:
        return Character(
            self.character,
            self.name,
            self.scene,
            self.npc,
            self.hidden,
            private=self.private,
            pronouns=self.pronouns,
        )

    def evolve_record(self, record: PermanentState) -> PermanentState:
        return replace(record, used_ids=(*record.used_ids, self.character))


class CharacterRevealed(Arrival, frozen=True):
    """For a player this is the first word of the character, so it can stand as her arrival."""

    pronouns: Pronouns = "they"

    def create(self) -> Character:
        return Character(self.character, self.name, self.scene, npc=True, pronouns=self.pronouns)

    def evolve(self, character: Character) -> Character:
        return replace(character, hidden=False)


class Recast(CharacterEvent, frozen=True):
    """Her sheet has other readers now. Everyone forgets it, and they hear it again in full."""

    npc: bool
    private: bool

    def evolve(self, character: Character) -> Character:
        return replace(character.outline(), npc=self.npc, private=self.private, marks=())


class Renamed(CharacterEvent, frozen=True):
    name: str

    def evolve(self, character: Character) -> Character:
        return replace(character, name=self.name)


class PronounsSet(CharacterEvent, frozen=True):
    pronouns: Pronouns

    def evolve(self, character: Character) -> Character:
        return replace(character, pronouns=self.pronouns)


class Moved(CharacterEvent, frozen=True):
    scene: str

    def evolve(self, character: Character) -> Character:
        return replace(character, scene=self.scene, position=None)


class Placed(CharacterEvent, frozen=True):
    position: Position | None  # None takes her off the map
    origin: Position | None = None  # where those who hear this knew her to be

    def evolve(self, character: Character) -> Character:
        return replace(character, position=self.position)


class Retired(CharacterEvent, frozen=True):
    def evolve(self, character: Character) -> Character:
        return replace(character, retired=True)


class Marked(CharacterEvent, frozen=True):
    """The conditions that the table now knows her to have, although it cannot read her sheet."""

    bookkeeping: ClassVar[bool] = True

    marks: tuple[str, ...]

    def evolve(self, character: Character) -> Character:
        return replace(character, marks=self.marks)


AnyCharacterEvent = (
    CharacterAdded
    | CharacterRevealed
    | Renamed
    | PronounsSet
    | Moved
    | Retired
    | Recast
    | Marked
    | Placed
)
