"""Everything that a ruleset needs, under one name."""

from holotable.domain.actors.actor import Actor, Data, Item
from holotable.domain.actors.converter import Converter, Gauge, Reading, match_name, unused
from holotable.domain.character import (
    AtCombatEnd,
    AtTime,
    AtTurn,
    Character,
    Cooldown,
    Effect,
    Pool,
    Until,
)
from holotable.domain.combat import set_order
from holotable.domain.command import Action, Addition, Consequence, Move
from holotable.domain.commands.effects import AddEffect, Drop
from holotable.domain.commands.time import PassTime
from holotable.domain.description import Ask, Choice, Odds, PowerInfo, RollOdds, Stat
from holotable.domain.dice import Dice, Die, Throw, limit_dice
from holotable.domain.events.game import TableRemembered
from holotable.domain.events.sheet import (
    CooldownBegan,
    CooldownEnded,
    PoolClosed,
    PoolLimited,
    PoolOpened,
    RechargeTicked,
)
from holotable.domain.events.story import Rolled, Term
from holotable.domain.fields import (
    Amount,
    Change,
    CharacterId,
    Characters,
    Minutes,
    Name,
    Note,
    Reason,
    Seq,
    Slug,
)
from holotable.domain.game import Game
from holotable.domain.play import Plan, Play
from holotable.domain.proofreading import Problem
from holotable.domain.refusal import Hidden, Refusal, choose, look_up, quoted, slug, suggestion
from holotable.domain.ruleset import BaseOptions, Form, Ruleset
from holotable.domain.view import View

__all__ = [
    "Action",
    "Actor",
    "AddEffect",
    "Addition",
    "Amount",
    "Ask",
    "AtCombatEnd",
    "AtTime",
    "AtTurn",
    "BaseOptions",
    "Change",
    "Character",
    "CharacterId",
    "Characters",
    "Choice",
    "Consequence",
    "Converter",
    "Cooldown",
    "CooldownBegan",
    "CooldownEnded",
    "Data",
    "Dice",
    "Die",
    "Drop",
    "Effect",
    "Form",
    "Game",
    "Gauge",
    "Hidden",
    "Item",
    "Minutes",
    "Move",
    "Name",
    "Note",
    "Odds",
    "PassTime",
    "Plan",
    "Play",
    "Pool",
    "PoolClosed",
    "PoolLimited",
    "PoolOpened",
    "PowerInfo",
    "Problem",
    "Reading",
    "Reason",
    "RechargeTicked",
    "Refusal",
    "RollOdds",
    "Rolled",
    "Ruleset",
    "Seq",
    "Slug",
    "Stat",
    "TableRemembered",
    "Term",
    "Throw",
    "Until",
    "View",
    "choose",
    "limit_dice",
    "look_up",
    "match_name",
    "quoted",
    "set_order",
    "slug",
    "suggestion",
    "unused",
]
