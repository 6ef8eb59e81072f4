"""The game that a transcript speaks of."""

from collections.abc import Iterable

from holotable.domain.events import AnyEvent
from holotable.domain.events.base import SheetEvent
from holotable.domain.events.characters import CharacterAdded, Renamed
from holotable.domain.events.game import SceneOpened
from holotable.domain.events.sheet import SheetSet
from holotable.domain.state.game import Draft, Game
from holotable.projections.transcript.phrases import title


class Stage(Draft):
    """If it is `running`, events are applied as they are told. Otherwise it only supplies names.

    `earlier` is the game that the events followed, if that is known.
    """

    def __init__(self, game: Game, running: bool, earlier: Game | None) -> None:
        super().__init__(game)
        self.running = running
        self._earlier = earlier.characters if earlier else {}
        self._scenes = [game.scenes, earlier.scenes if earlier else {}]
        self._opened: dict[str, str] = {}
        self._sheets_set: list[SheetSet] = []
        self.arrivals: set[str] = set()
        self.former_name = ""  # of whoever was last renamed

    def advance(self, event: AnyEvent) -> None:
        if isinstance(event, Renamed):
            self.former_name = self.name(event.character)
        if self.running:
            event.apply(self)
        if isinstance(event, SheetSet):
            self._sheets_set.append(event)
        elif isinstance(event, CharacterAdded):
            self.arrivals.add(event.character)
        elif isinstance(event, SceneOpened):
            self._opened[event.scene] = event.name

    def sheet_before(self, event: SheetSet) -> dict[str, object] | None:
        """The sheet that the event being told has replaced, if there was one and it is known."""
        for each in reversed(self._sheets_set[:-1]):
            if each.character == event.character:
                return each.sheet
        return known.sheet if (known := self._earlier.get(event.character)) else None

    def name(self, key: str) -> str:
        return self.characters[key].name if key in self.characters else key

    def has_condition(self, key: str, name: str) -> bool:
        return key in self.characters and name.lower() in self.characters[key].conditions

    def names(self, keys: Iterable[str]) -> str:
        return ", ".join(map(self.name, keys))

    def scene(self, key: str) -> str:
        """Its name, even if it has closed by now."""
        known = (scenes[key].name for scenes in self._scenes if key in scenes)
        return self._opened.get(key) or next(known, title(key))

    def now(self, event: SheetEvent, pool: str) -> str:
        return f" → {self.characters[event.character].pools[pool].value}" if self.running else ""
