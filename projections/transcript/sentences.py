"""The sentence for each kind of event. It is text, and each output escapes it in its own way."""

from collections.abc import Iterable, Mapping
from functools import cache, singledispatch
from typing import Any

from msgspec import json

from holotable.domain import edits
from holotable.domain.events import Revealed, administration, characters, game, sheet, story
from holotable.domain.events.base import (
    AdministrationEvent,
    CharacterEvent,
    Event,
    GameEvent,
    SheetEvent,
    StoryEvent,
)
from holotable.domain.state.game import Draft, Game
from holotable.projections.transcript.phrases import duration, points, title

_PoolEvent = (
    sheet.PointsSpent
    | sheet.PoolChanged
    | sheet.RechargeTicked
    | sheet.PoolOpened
    | sheet.PoolLimited
)


class Stage(Draft):
    """The game that is spoken of. If it is `running`, events are applied as they are told."""

    def __init__(self, before: Game, running: bool) -> None:
        super().__init__(before)
        self.running = running

    def name(self, key: str) -> str:
        return self.characters[key].name if key in self.characters else key

    def names(self, keys: Iterable[str]) -> str:
        return ", ".join(map(self.name, keys))

    def scene(self, key: str) -> str:
        return found.name if (found := self.game.scenes.get(key)) else key

    def now(self, event: SheetEvent, pool: str) -> str:
        return f" → {self.characters[event.character].pools[pool].value}" if self.running else ""


def command_in_words(command: Mapping[str, Any]) -> str:
    fields = (f"{key}={_setting(value)}" for key, value in command.items() if key != "type")
    return " ".join([str(command["type"]), *fields])


@singledispatch
def _sentence(event: Event, stage: Stage) -> str | None:
    """None if the event is no news."""
    raise NotImplementedError(event.tag())


teller_of = cache(_sentence.dispatch)  # given a kind of event, the function that words it


@_sentence.register
def _declared(event: story.PowerDeclared, stage: Stage) -> str:
    aimed = f" on {stage.names(event.targets)}" if event.targets else ""
    paid = f", declaring {event.points}" if event.points is not None else ""
    return f"{stage.name(event.character)} uses {event.name}{aimed}{paid}{_because(event.manner)}"


@_sentence.register
def _rolled(roll: story.Rolled, stage: Stage) -> str:
    """Such as "Kira rolls Sense: [4, 2, wild 6, wild 3] = 17 against 15: success (Sense 3D+2)"."""
    who = f"{stage.name(roll.character)} rolls" if roll.character else "Rolled"
    said = f"{who} {roll.label}: "
    if roll.faces != (roll.total,):
        faces = [f"{d.face}" if d.kind == "plain" else f"{d.kind} {d.face}" for d in roll.dice]
        said += f"[{', '.join(faces)}] = "
    said += f"{roll.total}" if roll.target is None else f"{roll.total} against {roll.target}"
    if roll.success is not None:
        said += ": success" if roll.success else ": failure"
    notes = [
        _terms(roll.terms) if roll.terms else "",
        f"target: {_terms(roll.target_terms)}" if roll.target_terms else "",
        *roll.flags,
        "overruled" if roll.overruled else "",
        "rerolled" if roll.attempt else "",
        "entered dice" if roll.entered else "",
    ]
    noted = "; ".join(filter(None, notes))
    return f"{said} ({noted})" if noted else said


@_sentence.register
def _story(event: StoryEvent, stage: Stage) -> str | None:
    match event:
        case story.Told(_, text):
            return text
        case story.Narrated(character, text):
            return f"{stage.name(character) if character else 'Narration'}: {text}"
        case Revealed(entry):
            return f"Entry {entry} is revealed:"
        case administration.Amended(reason):
            return f"Amendment: {reason}"
        case administration.Edited(edit):
            return _edit(edit, stage)
        case administration.Voided(amendment, seat, reason):
            return f"Voided by {seat} in entry {amendment}{_because(reason)}"
        case administration.Lapsed(reason):
            return f"Lapsed{_because(reason)}"
    return None


def _edit(edit: edits.Edit, stage: Stage) -> str | None:
    entry = f"entry {edit.entry}"
    match edit:
        case edits.Void():
            return f"Voids {entry}."
        case edits.Restore():
            return f"Restores {entry}."
        case edits.Reroll(_, roll, character):
            return f"Rerolls {_rolls(roll, character, stage)} in {entry}."
        case edits.Overrule(_, success, roll, character):
            verdict = {True: "a success", False: "a failure", None: "up to the dice"}[success]
            return f"Rules {_rolls(roll, character, stage)} in {entry} {verdict}."
        case edits.Replace(_, command):
            return f"Corrects {entry} to {command_in_words(command)}"
        case edits.Add(_, command):
            what = str(command["type"]).replace("_", " ")
            return f"{stage.name(command['character'])} adds to {entry}: {what}."
    return None


def _rolls(roll: str | None, character: str | None, stage: Stage) -> str:
    whose = f"{stage.name(character)}'s" if character else "the"
    return f"{whose} {roll} roll" if roll else f"{whose} dice"


@_sentence.register
def _sheet(event: SheetEvent, stage: Stage) -> str | None:
    who = stage.name(event.character)
    why = f" ({event.why})" if event.why else ""
    match event:
        case sheet.SheetSet() if event.why:
            return f"{who}: {event.why}."
        case sheet.EffectBegan(_, effect):
            why = "" if event.why.endswith(effect.name) else why
            held = "".join(
                f", holding {points(amount, pool)}{stage.now(event, pool)}"
                for pool, amount in effect.holds.items()
            )
            return f"{who} {'channels' if held else 'gains'} {effect.name}{why}{held}."
        case sheet.EffectChanged(_, effect):
            return f"{who}'s {effect.name} changes{why}."
        case sheet.EffectEnded(_, _, name, _, releases):
            freed = "".join(
                f", releasing {points(amount, pool)}{stage.now(event, pool)}"
                for pool, amount in releases.items()
            )
            if isinstance(event, sheet.Dropped):
                return f"{who} drops {name}{freed}."
            ends = "runs out" if event.why == f"{name} ran out" else f"ends{why}"
            return f"{who}'s {name} {ends}{freed}."
        case sheet.ConditionGained(_, condition):
            return f"{who} is now {condition.replace('_', ' ')}{why}."
        case sheet.ConditionLost(_, condition):
            return f"{who} is no longer {condition.replace('_', ' ')}{why}."
        case sheet.CooldownBegan(_, cooldown):
            return f"{who}'s {cooldown.name} is spent."
        case sheet.CooldownEnded(_, power):
            return f"{who}'s {title(power)} is ready{why}."
        case sheet.ClockAdvanced(_, seconds) if seconds >= 60:
            return f"For {who}, {duration(seconds)} of game time."
    return None


@_sentence.register
def _pool(event: _PoolEvent, stage: Stage) -> str | None:
    who = stage.name(event.character)
    why = f" ({event.why})" if event.why else ""
    match event:
        case sheet.PointsSpent(_, pool, amount):
            return f"{who} spends {points(amount, pool)}{why}{stage.now(event, pool)}."
        case sheet.PoolChanged(_, pool, change):
            verb = "gains" if change > 0 else "loses"
            return f"{who} {verb} {points(abs(change), pool)}{why}{stage.now(event, pool)}."
        case sheet.RechargeTicked(_, str(pool), amount):
            return f"{who} regains {points(amount, pool)}{why}{stage.now(event, pool)}."
        case sheet.RechargeTicked(_, _, _, str(power), ready):
            return f"{who}'s {title(power)} {'is ready' if ready else 'is still spent'}{why}."
        case sheet.PoolOpened(_, pool, value, most):
            return f"{who} has {f'{value} of ' if most else ''}{points(most or value, pool)}{why}."
        case sheet.PoolLimited(_, pool, most):
            limit = "any number of" if most is None else most
            return f"{who} may now hold {limit} {title(pool)}{why}."
    return None


@_sentence.register
def _presence(event: CharacterEvent, stage: Stage) -> str | None:
    who = stage.name(event.character)
    match event:
        case characters.CharacterAdded(_, name, _, npc, hidden):
            kind = ", hidden" if hidden else " as an NPC" if npc else ""
            return f"{name} joins the table{kind}."
        case characters.CharacterRevealed(_, name):
            return f"{name} appears."
        case characters.Renamed(character, name):
            return f"The character {character} is now called {name}."
        case characters.Moved(_, scene):
            return f"{who} moves to {stage.scene(scene)}."
    return f"{who} is retired."


@_sentence.register
def _game(event: GameEvent, stage: Stage) -> str | None:
    match event:
        case game.TableCreated(_, name, ruleset):
            return f"The table {name} is set, playing {ruleset}."
        case game.OptionsSet(options):
            changed = ", ".join(f"{key} is {_setting(each)}" for key, each in options.items())
            return f"Options change: {changed}."
        case game.PackLoaded(pack):
            return f"The pack {pack.name} is loaded."
        case game.SessionStarted(session):
            return f"Session {session} begins."
        case game.SessionEnded(session, seed):
            return f"Session {session} ends. Its seed {'is revealed' if seed else 'was lost'}."
        case game.SceneOpened(_, name):
            return f"A scene opens: {name}."
        case game.SceneClosed(scene):
            return f"The scene {scene} closes."
    return None


@_sentence.register
def _combat(event: game.CombatEvent, stage: Stage) -> str | None:
    match event:
        case game.CombatStarted(scene):
            return f"Combat starts in {stage.scene(scene)}."
        case game.OrderSet(_, order):
            return f"Order: {stage.names(order)}."
        case game.RoundBegan(_, number):
            return f"Round {number}."
        case game.TurnBegan(_, character):
            return f"{stage.name(character)}'s turn."
        case game.CombatEnded(scene):
            return f"Combat ends in {stage.scene(scene)}."
    return None


@_sentence.register
def _record(event: AdministrationEvent, stage: Stage) -> str | None:
    match event:
        case administration.SeatAssigned(seat, role, played):
            plays = f", playing {stage.names(played)}" if characters else ""
            if isinstance(event, administration.SeatInvited):
                return f"{seat} is invited as {'GM' if role == 'gm' else 'a ' + role}{plays}."
            return f"{seat} now plays {stage.names(played) or 'nobody'}."
        case administration.SeatRevoked(seat):
            return f"The seat {seat} is revoked."
        case administration.Contested(contest):
            return f"{contest.seat} contests entry {contest.entry}: {contest.reason}"
        case administration.ContestClosed(_, entry, upheld, reason):
            verdict = "upheld" if upheld else "dismissed"
            return f"The contest of entry {entry} is {verdict}{_because(reason)}"
    return None


def _terms(terms: Iterable[story.Term]) -> str:
    return ", ".join([f"{term.source} {term.value}" for term in terms])


def _because(reason: str) -> str:
    return f": {reason}" if reason else "."


def _setting(value: Any) -> str:
    return (
        {True: "on", False: "off"}[value]
        if isinstance(value, bool)
        else json.encode(value).decode()
    )
