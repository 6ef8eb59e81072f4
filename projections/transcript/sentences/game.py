"""Rules, sessions, scenes and combats."""

from typing import assert_never

from holotable.domain.events import game
from holotable.projections.transcript.phrases import label, setting
from holotable.projections.transcript.stage import Stage


def sentence(event: game.AnyGameEvent, stage: Stage) -> str | None:  # noqa: C901 (a flat table)
    match event:
        case game.TableCreated(_, name):
            return f"The table {name} is set."
        case game.OptionsSet(options):
            changed = ", ".join(f"{label(key)} is {setting(each)}" for key, each in options.items())
            return f"Options change: {changed}."
        case game.PackLoaded(pack):
            return f"The pack {pack.name} is loaded."
        case game.PackRewritten(pack):
            return f"The pack {pack.name} is saved."
        case game.SessionStarted(session):
            return f"Session {session} begins."
        case game.SessionEnded(session, seed):
            return f"Session {session} ends. Its seed {'is revealed' if seed else 'was lost'}."
        case game.SeedRevealed():
            return "The seed is revealed, so the open rolls up to here can be checked."
        case game.SceneOpened(_, name):
            return f"A scene opens: {name}."
        case game.SceneClosed(scene):
            return f"The scene {stage.scene(scene)} closes."
        case game.SceneMadePrivate():
            return "It is private to those in it."
        case game.GuestsInvited(scene, guests):
            return f"Invited to {stage.scene(scene)}: {stage.names(guests)}."
        case game.CombatStarted(scene):
            return f"Combat starts in {stage.scene(scene)}."
        case game.OrderSet(_, order):
            return f"Order: {stage.names(order)}."
        case game.RoundBegan(_, number):
            return f"Round {number}."
        case game.TurnBegan(_, character):
            return f"{stage.name(character)}'s turn."
        case game.TurnDelayed(_, character):
            return f"{stage.name(character)} delays."
        case game.TurnSkipped(_, character):
            whose = f"{stage.name(character)}'s" if character else "The"
            return f"{whose} turn has waited too long, and is skipped."
        case game.EndAgreed(_, characters):
            return f"{stage.names(characters)} would end the fight."
        case game.EndDeclined():
            return "The fight goes on."
        case game.CombatEnded(scene):
            return f"Combat ends in {stage.scene(scene)}."
        case (
            game.TurnEnded()
            | game.TurnRestated()
            | game.TurnTimed()
            | game.GuestArrived()
            | game.TableRemembered()
        ):
            return None
        case _:
            assert_never(event)
