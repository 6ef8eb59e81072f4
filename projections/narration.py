"""Events in plain words. The result is text, and each output escapes it in its own way."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import json
from msgspec.structs import replace

from holotable.domain import edits
from holotable.domain.character import Character
from holotable.domain.events import AnyEvent, Revealed, game, presence, record, sheet, story
from holotable.domain.events.base import (
    CharacterEvent,
    GameEvent,
    RecordEvent,
    SheetEvent,
)
from holotable.domain.evolve import Draft
from holotable.domain.game import Game
from holotable.projections.phrases import duration, title


def narrate(events: Iterable[AnyEvent], before: Game, *, running: bool = True) -> list[str]:
    """A line for each event that is news.

    If the events are `running`, that is, they come right after `before`, each change to a pool
    is followed by the new value. Otherwise the game only supplies names.
    """
    narrator = _Narrator(before, running)
    lines = []
    for event in _joined(events):
        if line := narrator.line(event):
            lines.append(line.replace("\n", "\n  "))  # so that no text can pose as a line of ours
        if isinstance(event, Revealed):
            lines += narrate(event.events, before, running=False)
    return lines


def roll_in_words(roll: story.Rolled) -> str:
    """Such as "[4, 2, wild 6, wild 3] = 17 against 15: success (Sense 3D+2)"."""
    faces = ", ".join(f"{'' if d.kind == 'plain' else d.kind + ' '}{d.face}" for d in roll.dice)
    said = str(roll.total) if roll.faces == (roll.total,) else f"[{faces}] = {roll.total}"
    if roll.target is not None:
        said += f" against {roll.target}"
    if roll.success is not None:
        said += ": success" if roll.success else ": failure"
    marks = [
        *roll.flags,
        *(["overruled"] if roll.overruled else []),
        *(["rerolled"] if roll.attempt else []),
        *(["entered dice"] if roll.entered else []),
    ]
    target = f"target: {_terms(roll.target_terms)}" if roll.target_terms else ""
    notes = "; ".join(filter(None, [_terms(roll.terms), target, *marks]))
    return f"{said} ({notes})" if notes else said


def explained_rolls(events: Iterable[AnyEvent]) -> list[AnyEvent]:
    """Put back into each NPC's roll the terms that were kept apart for the GM."""
    events = list(events)
    apart = {(e.character, e.roll): e for e in events if isinstance(e, story.RollExplained)}
    return [
        replace(event, target=extra.target, terms=extra.terms, target_terms=extra.target_terms)
        if isinstance(event, story.Rolled) and (extra := apart.get((event.character, event.roll)))
        else event
        for event in events
        if not isinstance(event, story.RollExplained)
    ]


def with_reasons(events: Iterable[AnyEvent]) -> Iterator[AnyEvent]:
    """Put back into each change of a sheet the reason that was kept apart from the table."""
    reasons: dict[str, str] = {}
    for event in events:
        if isinstance(event, story.Explained):
            reasons[event.character] = event.why
        elif isinstance(event, SheetEvent) and not event.why and event.character in reasons:
            yield replace(event, why=reasons.pop(event.character))
        else:
            yield event


def _joined(events: Iterable[AnyEvent]) -> list[AnyEvent]:
    """Where the table heard a short version and this reader also has the full one, keep that."""
    joined = list(with_reasons(explained_rolls(events)))
    twice = game.OrderSet | record.Voided | record.Lapsed
    last: dict[type, AnyEvent] = {
        type(event): event for event in joined if isinstance(event, twice)
    }
    return [event for event in joined if last.get(type(event), event) is event]


def _terms(terms: Iterable[story.Term]) -> str:
    return ", ".join(f"{term.source} {term.value}" for term in terms)


def _because(reason: str) -> str:
    return f": {reason}" if reason else "."


def _setting(value: Any) -> str:
    return (
        {True: "on", False: "off"}[value]
        if isinstance(value, bool)
        else json.encode(value).decode()
    )


class _Narrator:
    def __init__(self, before: Game, running: bool) -> None:
        self._draft = Draft(before)
        self._running = running

    def line(self, event: AnyEvent) -> str | None:
        if self._running:
            self._draft.apply(event)
        if event.bookkeeping:
            return None
        if isinstance(event, SheetEvent):
            return self._sheet(event)
        if isinstance(event, CharacterEvent):
            return self._presence(event)
        if isinstance(event, GameEvent):
            return self._combat(event) if isinstance(event, game.CombatEvent) else self._game(event)
        return self._record(event) if isinstance(event, RecordEvent) else self._story(event)

    def _character(self, key: str) -> Character | None:
        return self._draft.game.characters.get(key)

    def _name(self, key: str) -> str:
        return found.name if (found := self._character(key)) else key

    def _names(self, keys: Iterable[str]) -> str:
        return ", ".join(map(self._name, keys))

    def _scene(self, key: str) -> str:
        return found.name if (found := self._draft.game.scenes.get(key)) else key

    def _story(self, event: AnyEvent) -> str | None:
        match event:
            case story.PowerDeclared(character, _, name, targets, manner, points):
                aimed = f" on {self._names(targets)}" if targets else ""
                paid = f", declaring {points}" if points is not None else ""
                return f"{self._name(character)} uses {name}{aimed}{paid}{_because(manner)}"
            case story.Rolled(character):
                who = f"{self._name(character)} rolls" if character else "Rolled"
                return f"{who} {event.label}: {roll_in_words(event)}"
            case story.Told(_, text):
                return text
            case story.Narrated(character, text):
                return f"{self._name(character) if character else 'Narration'}: {text}"
            case Revealed(entry):
                return f"Entry {entry} is revealed:"
            case record.Amended(reason):
                return f"Amendment: {reason}"
            case record.Edited(edit):
                return self._edit(edit)
            case record.Voided(amendment, seat, reason):
                return f"Voided by {seat} in entry {amendment}{_because(reason)}"
            case record.Lapsed(reason):
                return f"Lapsed{_because(reason)}"
        return None

    def _edit(self, edit: edits.Edit) -> str | None:
        entry = f"entry {edit.entry}"
        match edit:
            case edits.Void():
                return f"Voids {entry}."
            case edits.Restore():
                return f"Restores {entry}."
            case edits.Reroll(_, roll, character):
                return f"Rerolls {self._rolls(roll, character)} in {entry}."
            case edits.Overrule(_, success, roll, character):
                verdict = {True: "a success", False: "a failure", None: "up to the dice"}[success]
                return f"Rules {self._rolls(roll, character)} in {entry} {verdict}."
            case edits.Replace(_, command):
                return f"Corrects {entry} to {command_in_words(command)}"
            case edits.Add(_, command):
                what = str(command["type"]).replace("_", " ")
                return f"{self._name(command['character'])} adds to {entry}: {what}."
        return None

    def _rolls(self, roll: str | None, character: str | None) -> str:
        whose = f"{self._name(character)}'s" if character else "the"
        return f"{whose} {roll} roll" if roll else f"{whose} dice"

    def _sheet(self, event: SheetEvent) -> str | None:
        who = self._name(event.character)
        why = f" ({event.why})" if event.why else ""
        match event:
            case sheet.SheetSet() if event.why:
                return f"{who}: {event.why}."
            case sheet.EffectBegan(_, effect):
                why = "" if event.why.endswith(effect.name) else why
                held = "".join(
                    f", holding {amount} {title(pool)}{self._now(event, pool)}"
                    for pool, amount in effect.holds.items()
                )
                return f"{who} {'channels' if held else 'gains'} {effect.name}{why}{held}."
            case sheet.EffectChanged(_, effect):
                return f"{who}'s {effect.name} changes{why}."
            case sheet.EffectEnded(_, _, name, _, releases):
                freed = "".join(
                    f", releasing {amount} {title(pool)}{self._now(event, pool)}"
                    for pool, amount in releases.items()
                )
                if isinstance(event, sheet.Dropped):
                    return f"{who} drops {name}{freed}."
                return f"{who}'s {name} ends{why}{freed}."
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
        return self._pool(event, who, why)

    def _pool(self, event: SheetEvent, who: str, why: str) -> str | None:
        match event:
            case sheet.PoolOpened(_, pool, value, most):
                return f"{who} has {value}{f' of {most}' if most else ''} {title(pool)}{why}."
            case sheet.PoolLimited(_, pool, most):
                limit = "any number of" if most is None else most
                return f"{who} may now hold {limit} {title(pool)}{why}."
            case sheet.PointsSpent(_, pool, amount):
                return f"{who} spends {amount} {title(pool)}{why}{self._now(event, pool)}."
            case sheet.PoolChanged(_, pool, change):
                verb = "gains" if change > 0 else "loses"
                return f"{who} {verb} {abs(change)} {title(pool)}{why}{self._now(event, pool)}."
            case sheet.RechargeTicked(_, str(pool), amount):
                return f"{who} regains {amount} {title(pool)}{why}{self._now(event, pool)}."
            case sheet.RechargeTicked(_, _, _, str(power), ready):
                return f"{who}'s {title(power)} {'is ready' if ready else 'is still spent'}{why}."
        return None

    def _now(self, event: SheetEvent, pool: str) -> str:
        character = self._character(event.character)
        return f" → {character.pools[pool].value}" if self._running and character else ""

    def _presence(self, event: CharacterEvent) -> str | None:
        who = self._name(event.character)
        match event:
            case presence.CharacterAdded(_, name, _, npc, hidden):
                kind = ", hidden" if hidden else " as an NPC" if npc else ""
                return f"{name} joins the table{kind}."
            case presence.CharacterRevealed(_, name):
                return f"{name} appears."
            case presence.Renamed(character, name):
                return f"The character {character} is now called {name}."
            case presence.Moved(_, scene):
                return f"{who} moves to {self._scene(scene)}."
        return f"{who} is retired."

    def _game(self, event: GameEvent) -> str | None:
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

    def _combat(self, event: game.CombatEvent) -> str | None:
        match event:
            case game.CombatStarted(scene):
                return f"Combat starts in {self._scene(scene)}."
            case game.OrderSet(_, order):
                return f"Order: {self._names(order)}."
            case game.RoundBegan(_, number):
                return f"Round {number}."
            case game.TurnBegan(_, character):
                return f"{self._name(character)}'s turn."
            case game.CombatEnded(scene):
                return f"Combat ends in {self._scene(scene)}."
        return None

    def _record(self, event: RecordEvent) -> str | None:
        match event:
            case record.SeatAssigned(seat, role, characters):
                plays = f", playing {self._names(characters)}" if characters else ""
                if isinstance(event, record.SeatInvited):
                    return f"{seat} is invited as {'GM' if role == 'gm' else 'a ' + role}{plays}."
                return f"{seat} now plays {self._names(characters) or 'nobody'}."
            case record.SeatRevoked(seat):
                return f"The seat {seat} is revoked."
            case record.Contested(contest):
                return f"{contest.seat} contests entry {contest.entry}: {contest.reason}"
            case record.ContestClosed(_, entry, upheld, reason):
                verdict = "upheld" if upheld else "dismissed"
                return f"The contest of entry {entry} is {verdict}{_because(reason)}"
        return None


def command_in_words(command: Mapping[str, Any]) -> str:
    fields = (f"{key}={_setting(value)}" for key, value in command.items() if key != "type")
    return " ".join([str(command["type"]), *fields])
