"""Characters arriving, moving and leaving."""

from msgspec.structs import replace

from holotable.domain.character import Character
from holotable.domain.events.base import CharacterEvent


class CharacterAdded(CharacterEvent, frozen=True):
    name: str
    scene: str
    npc: bool
    hidden: bool

    def create(self) -> Character:
        return Character(self.character, self.name, self.scene, self.npc, self.hidden)


class CharacterRevealed(CharacterEvent, frozen=True):
    """For a player this is the first word of the character, so it can stand as her arrival."""

    name: str
    scene: str

    def create(self) -> Character:
        return Character(self.character, self.name, self.scene, npc=True)

    def evolve(self, character: Character) -> Character:
        return replace(character, hidden=False)


class Renamed(CharacterEvent, frozen=True):
    name: str

    def evolve(self, character: Character) -> Character:
        return replace(character, name=self.name)


class Moved(CharacterEvent, frozen=True):
    scene: str

    def evolve(self, character: Character) -> Character:
        return replace(character, scene=self.scene)


class Retired(CharacterEvent, frozen=True):
    def evolve(self, character: Character) -> Character:
        return replace(character, retired=True)
