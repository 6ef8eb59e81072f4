"""The commands that a table of a given game understands."""

from holotable.domain.commands import (
    adjust,
    characters,
    chat,
    combat,
    disputes,
    effects,
    options_and_packs,
    own_sheet,
    previews,
    proposals,
    reveal,
    roll_requests,
    scenes,
    seats,
    sessions,
    update_packs,
)
from holotable.domain.engine.resolve import Plugin
from holotable.domain.plugin import pass_time
from holotable.domain.plugin.command import Command
from holotable.domain.plugin.request_answer import AnswerRequest
from holotable.domain.plugin.ruleset import Rules

CORE_COMMANDS: tuple[type[Command], ...] = (
    characters.AddCharacter,
    characters.EditCharacter,
    characters.RevealCharacter,
    characters.RetireCharacter,
    proposals.ProposeCharacter,
    proposals.ProposeEdit,
    proposals.WithdrawCharacter,
    proposals.ApproveCharacter,
    proposals.DeclineCharacter,
    own_sheet.DescribeCharacter,
    own_sheet.WriteNotes,
    scenes.OpenScene,
    scenes.MoveCharacters,
    scenes.CloseScene,
    combat.StartCombat,
    combat.NextTurn,
    combat.NextRound,
    combat.RollInitiative,
    combat.DelayTurn,
    combat.EndCombat,
    combat.JoinCombat,
    combat.MoveInCombat,
    combat.LeaveCombat,
    pass_time.PassTime,
    effects.Drop,
    effects.AddEffect,
    effects.EndEffect,
    adjust.Adjust,
    options_and_packs.SetOptions,
    options_and_packs.LoadPack,
    update_packs.UpdatePacks,
    chat.Narrate,
    chat.Whisper,
    chat.RollDice,
    roll_requests.RequestRoll,
    AnswerRequest,
    roll_requests.CloseRequest,
    seats.Invite,
    seats.Reissue,
    seats.Assign,
    seats.Revoke,
    sessions.StartSession,
    sessions.EndSession,
    sessions.RevealSeed,
    reveal.Reveal,
    disputes.Contest,
    disputes.Dismiss,
    disputes.Amend,
    previews.ShowPreview,
    previews.WithdrawPreview,
)


def plugin_for(ruleset: type[Rules]) -> Plugin:
    return Plugin(ruleset, {each.tag(): each for each in (*CORE_COMMANDS, *ruleset.commands)})
