"""Changes to the game as a whole: its rules, sessions, scenes and combats."""

from typing import Any, ClassVar

from msgspec.structs import replace

from holotable.domain.events.base import AdministrationEvent, GameEvent
from holotable.domain.state.game import Combat, Game, Pack, Scene
from holotable.domain.state.permanent import PermanentState, Promise


class TableCreated(GameEvent, frozen=True):
    table: str
    name: str
    ruleset: str
    options: dict[str, Any]  # all of them, so that a changed default cannot reach this table
    package: str = ""  # where the ruleset came from, for a host who does not have it

    def evolve(self, game: Game) -> Game:
        return replace(
            game, name=self.name, ruleset=self.ruleset, options=self.options, package=self.package
        )


class OptionsSet(GameEvent, frozen=True):
    options: dict[str, Any]

    def evolve(self, game: Game) -> Game:
        return replace(game, options={**game.options, **self.options})


class PackLoaded(GameEvent, frozen=True):
    pack: Pack

    def evolve(self, game: Game) -> Game:
        """A pack takes the place of an earlier one of the same name."""
        packs = {pack.name: pack for pack in (*game.packs, self.pack)}
        return replace(game, packs=tuple(packs.values()))


class PackRewritten(GameEvent, frozen=True):
    """The GM has changed a power. Her pack moves to the end, so that it has the last word."""

    pack: Pack

    def evolve(self, game: Game) -> Game:
        others = (pack for pack in game.packs if pack.name != self.pack.name)
        return replace(game, packs=(*others, self.pack))


class TableRemembered(GameEvent, frozen=True):
    bookkeeping: ClassVar[bool] = True

    key: str
    value: Any

    def evolve(self, game: Game) -> Game:
        return replace(game, memory={**game.memory, self.key: self.value})


class SessionStarted(GameEvent, frozen=True):
    session: int
    seed_hash: str
    chained: bool = False  # whether the seed heads a chain. If not, the first reveal starts one

    def evolve_record(self, record: PermanentState) -> PermanentState:
        return replace(record, promise=Promise(self.seed_hash, self.chained))

    def evolve(self, game: Game) -> Game:
        return replace(game, session=self.session, session_open=True)


class SessionEnded(GameEvent, frozen=True):
    session: int
    seed: str | None  # in hex; None if it was lost, as when a table is restored from an export

    def evolve(self, game: Game) -> Game:
        return replace(game, session_open=False)

    def evolve_record(self, record: PermanentState) -> PermanentState:
        return replace(record, promise=None)


class SeedRevealed(AdministrationEvent, frozen=True):
    """The open seed is published, and the session goes on with the next."""

    seed: str  # in hex
    seed_hash: str  # of the next. Along a chain, this is `seed` itself

    def evolve_record(self, record: PermanentState) -> PermanentState:
        return replace(record, promise=Promise(self.seed_hash, chained=True))


class SceneOpened(GameEvent, frozen=True):
    scene: str
    name: str
    entry: int

    def evolve(self, game: Game) -> Game:
        scenes = {**game.scenes, self.scene: Scene(self.name, self.entry)}
        closed = {key: each for key, each in game.closed_scenes.items() if key != self.scene}
        return replace(game, scenes=scenes, closed_scenes=closed)


class SceneEvent(GameEvent, frozen=True):
    scene: str

    def changed(self, scene: Scene) -> Scene:
        raise NotImplementedError

    def evolve(self, game: Game) -> Game:
        scenes = {**game.scenes, self.scene: self.changed(game.scenes[self.scene])}
        return replace(game, scenes=scenes)


class SceneMadePrivate(SceneEvent, frozen=True):
    def changed(self, scene: Scene) -> Scene:
        return replace(scene, private=True)


class GuestsInvited(SceneEvent, frozen=True):
    guests: tuple[str, ...]

    def changed(self, scene: Scene) -> Scene:
        return replace(scene, guests=(*scene.guests, *self.guests))


class GuestArrived(SceneEvent, frozen=True):
    bookkeeping: ClassVar[bool] = True

    guest: str

    def changed(self, scene: Scene) -> Scene:
        return replace(scene, guests=_without(scene.guests, self.guest))


class SceneClosed(GameEvent, frozen=True):
    scene: str

    def evolve(self, game: Game) -> Game:
        scenes = {key: scene for key, scene in game.scenes.items() if key != self.scene}
        closed = {key: scene for key, scene in game.scenes.items() if key == self.scene}
        return replace(game, scenes=scenes, closed_scenes=game.closed_scenes | closed)


class CombatEvent(GameEvent, frozen=True):
    scene: str

    def after(self, combat: Combat) -> Combat | None:
        raise NotImplementedError

    def last_turn(self, game: Game, scene: Scene) -> str | None:
        return scene.last_turn

    def evolve(self, game: Game) -> Game:
        scene = game.scenes[self.scene]
        combat = self.after(scene.combat or Combat())
        scene = replace(scene, combat=combat, last_turn=self.last_turn(game, scene))
        return replace(game, scenes={**game.scenes, self.scene: scene})


class CombatStarted(CombatEvent, frozen=True):
    def after(self, combat: Combat) -> Combat:
        return Combat()


class OrderSet(CombatEvent, frozen=True):
    """The table hears the order without hidden characters. A second event, for the GM, has all."""

    order: tuple[str, ...]

    def after(self, combat: Combat) -> Combat:
        agreed = tuple(each for each in combat.agreed if each in self.order)
        return replace(combat, order=self.order, agreed=agreed)


class RoundBegan(CombatEvent, frozen=True):
    round: int

    def after(self, combat: Combat) -> Combat:
        return replace(combat, round=self.round, acted=(), delayed=())

    def last_turn(self, game: Game, scene: Scene) -> None:
        return None


class TurnBegan(CombatEvent, frozen=True):
    character: str

    def after(self, combat: Combat) -> Combat:
        acted = (*_without(combat.acted, self.character), self.character)
        delayed = _without(combat.delayed, self.character)
        return replace(combat, turn=self.character, acted=acted, delayed=delayed)

    def last_turn(self, game: Game, scene: Scene) -> str | None:
        return scene.last_turn if game.characters[self.character].hidden else self.character


class TurnEnded(CombatEvent, frozen=True):
    character: str

    def after(self, combat: Combat) -> Combat:
        turn = None if combat.turn == self.character else combat.turn
        return replace(combat, turn=turn, delayed=_without(combat.delayed, self.character))


class TurnDelayed(CombatEvent, frozen=True):
    """Her turn stops without ending. It begins again later in the round."""

    character: str

    def after(self, combat: Combat) -> Combat:
        return replace(combat, turn=None, delayed=(*combat.delayed, self.character))


class TurnRestated(CombatEvent, frozen=True):
    """A character who has just been revealed has had her turn in this round, or has delayed it."""

    bookkeeping: ClassVar[bool] = True

    character: str
    delayed: bool

    def after(self, combat: Combat) -> Combat:
        her = (self.character,)
        return replace(
            combat,
            acted=_without(combat.acted, self.character) + her,
            delayed=_without(combat.delayed, self.character) + her * self.delayed,
        )


class TurnTimed(CombatEvent, frozen=True):
    """A turn's wait is counted from `at`, which is its entry's stamp."""

    bookkeeping: ClassVar[bool] = True

    at: str

    def after(self, combat: Combat) -> Combat:
        return replace(combat, since=self.at)


class TurnSkipped(CombatEvent, frozen=True):
    """A player has passed on a turn that waited too long. It may have been nobody's in sight."""

    character: str | None

    def after(self, combat: Combat) -> Combat:
        return combat


class EndAgreed(CombatEvent, frozen=True):
    """These characters' player would end the fight."""

    characters: tuple[str, ...]

    def after(self, combat: Combat) -> Combat:
        return replace(combat, agreed=(*combat.agreed, *self.characters))


class EndDeclined(CombatEvent, frozen=True):
    def after(self, combat: Combat) -> Combat:
        return replace(combat, agreed=())


class CombatEnded(CombatEvent, frozen=True):
    def after(self, combat: Combat) -> None:
        return None


def _without(characters: tuple[str, ...], character: str) -> tuple[str, ...]:
    return tuple(each for each in characters if each != character)


AnyGameEvent = (
    TableCreated
    | OptionsSet
    | PackLoaded
    | PackRewritten
    | TableRemembered
    | SessionStarted
    | SessionEnded
    | SeedRevealed
    | SceneOpened
    | SceneClosed
    | CombatStarted
    | OrderSet
    | RoundBegan
    | TurnBegan
    | TurnEnded
    | CombatEnded
    | TurnDelayed
    | TurnRestated
    | SceneMadePrivate
    | GuestsInvited
    | GuestArrived
    | TurnTimed
    | TurnSkipped
    | EndAgreed
    | EndDeclined
)
