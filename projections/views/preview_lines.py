"""How the characters and the scenes of two games differ, in plain words."""

from collections.abc import Iterator

from holotable.domain.state.position import Position, in_metres
from holotable.projections.transcript.phrases import duration, title
from holotable.projections.transcript.sentences.scenery import piece_in_words
from holotable.projections.transcript.sheet_changes import sheet_changes
from holotable.projections.transcript.stage import Stage
from holotable.projections.views.state import CharacterState, Combat, SceneState, TableState


def character_lines(
    old: CharacterState | None, new: CharacterState | None, stage: Stage
) -> Iterator[str]:
    if old and new:
        yield from (f"{old.name}: {each}" for each in _differences(old, new, stage))
    elif old:
        yield f"{old.name} is no longer at the table"
    elif new:
        yield f"{new.name} is back at the table"


def position_lines(old: CharacterState | None, new: CharacterState | None) -> Iterator[str]:
    if old and new and old.scene == new.scene and old.position != new.position:
        yield f"{old.name}: {_whereabouts(old.position, new.position)}"


def table_lines(old: TableState, new: TableState, stage: Stage) -> Iterator[str]:
    for key, scene in {**old.scenes, **new.scenes}.items():
        was, now = old.scenes.get(key), new.scenes.get(key)
        if not (was and now):
            yield f"The scene {scene.name} is {'open again' if now else 'no longer open'}"
        before, after = (each.combat if each else None for each in (was, now))
        if after and after != before:
            verb = "goes on" if before else "resumes"
            yield f"The fight in {scene.name} {verb} {_position(after, before, stage)}"
        elif before and not after:
            yield f"There is no longer a fight in {scene.name}"
        if was and now:
            yield from (f"The map of {scene.name} {each}" for each in _scenery(was, now))
    yield from (f"Options: {each}" for each in sheet_changes(old.options, new.options, stage.name))


def _scenery(old: SceneState, new: SceneState) -> Iterator[str]:
    was, now = ({each.id: each for each in scene.scenery} for scene in (old, new))
    for key, piece in (was | now).items():
        if was.get(key) != now.get(key):
            verb = "loses" if key not in now else "redraws" if key in was else "gains"
            yield f"{verb} {piece_in_words(piece)}"


def _whereabouts(old: Position | None, new: Position | None) -> str:
    if not (old and new):
        return "is back on the map" if new else "is off the map"
    return f"stands {in_metres(old.metres_to(new))} further {old.direction_to(new) or 'on'}"


def _position(combat: Combat, before: Combat | None, stage: Stage) -> str:
    turn = f", on {stage.name(combat.turn)}'s turn" if combat.turn else ""
    reordered = before and before.order != combat.order
    order = f", in the order {stage.names(combat.order)}" if reordered else ""
    return f"in round {combat.round}{turn}{order}"


def _differences(old: CharacterState, new: CharacterState, stage: Stage) -> Iterator[str]:
    def figure(state: CharacterState, key: str) -> str:
        pool = state.pools.get(key)
        return f"{pool.value}{f' ({pool.held} held)' if pool.held else ''}" if pool else "none"

    def marks(state: CharacterState) -> list[str]:
        return [
            *(f"{each.name} ({each.lasts})" for each in state.effects),
            *(f"the wait for {each.name}" for each in state.cooldowns),
            *(f"the condition {each.replace('_', ' ')}" for each in state.conditions),
        ]

    for key in {**old.pools, **new.pools}:
        if figure(old, key) != figure(new, key):
            yield f"{title(key)} {figure(old, key)} → {figure(new, key)}"
    yield from (f"loses {each}" for each in marks(old) if each not in marks(new))
    yield from (f"gains {each}" for each in marks(new) if each not in marks(old))
    if old.clock != new.clock:
        yield f"clock {duration(old.clock)} → {duration(new.clock)}"
    if old.name != new.name:
        yield f"is called {new.name}"
    if old.scene != new.scene:
        yield f"is in {stage.scene(new.scene)}, and not in {stage.scene(old.scene)}"
    if old.retired != new.retired:
        yield "is retired" if new.retired else "is no longer retired"
    yield from sheet_changes(old.sheet or {}, new.sheet or {}, stage.name)
