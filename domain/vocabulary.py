"""The commands that a table of a given game understands."""

from holotable.domain.command import Command
from holotable.domain.commands import (
    adjust,
    characters,
    combat,
    disputes,
    effects,
    house_rules,
    reveal,
    scenes,
    seats,
    sessions,
    table_talk,
    time,
)
from holotable.domain.moves import Referee
from holotable.domain.ruleset import Rules

CORE_COMMANDS: tuple[type[Command], ...] = (
    characters.AddCharacter,
    characters.EditCharacter,
    characters.RevealCharacter,
    characters.RetireCharacter,
    scenes.OpenScene,
    scenes.MoveCharacters,
    scenes.CloseScene,
    combat.StartCombat,
    combat.NextTurn,
    combat.NextRound,
    combat.EndCombat,
    combat.JoinCombat,
    combat.MoveInCombat,
    combat.LeaveCombat,
    time.PassTime,
    effects.Drop,
    effects.AddEffect,
    effects.EndEffect,
    adjust.Adjust,
    house_rules.SetOptions,
    house_rules.LoadPack,
    table_talk.Narrate,
    table_talk.RollDice,
    seats.Invite,
    seats.Reissue,
    seats.Assign,
    seats.Revoke,
    sessions.StartSession,
    sessions.EndSession,
    reveal.Reveal,
    disputes.Contest,
    disputes.Dismiss,
    disputes.Amend,
)


def referee_for(ruleset: type[Rules]) -> Referee:
    return Referee(ruleset, {each.tag(): each for each in (*CORE_COMMANDS, *ruleset.commands)})
