"""Everything that a ruleset needs, under one name."""

from holotable.domain.commands.credits import GiveCredits, Pay
from holotable.domain.commands.effects import AddEffect, Drop
from holotable.domain.commands.equipment import PutDown, TakeUp, equipment_choices
from holotable.domain.commands.own_sheet import OwnSheetMove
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
from holotable.domain.foundry.actor import Actor, Data, Item
from holotable.domain.foundry.converter import Converter, Gauge, Reading, match_name, unused
from holotable.domain.notation.expression import DiceTotal, DieCode
from holotable.domain.packs.power_form import PowerForm, read_power_form
from holotable.domain.packs.problems import Problem, unknown_names
from holotable.domain.plugin.armed_sheet import ArmedSheet
from holotable.domain.plugin.breakdown import Breakdown
from holotable.domain.plugin.command import Action, Addition, Consequence, Move
from holotable.domain.plugin.distance import (
    DISTANCE_NAMES,
    distance_facts,
    distance_terms,
    farthest,
    metres_to_farthest,
    within,
)
from holotable.domain.plugin.formula import Facts, Formula, FormulaText, formula_problems, work_out
from holotable.domain.plugin.gm_only import GmOnly
from holotable.domain.plugin.initiative import by_initiative
from holotable.domain.plugin.pass_time import PassTime
from holotable.domain.plugin.personal_sheet import (
    LISTED,
    PLAYER_FIELDS,
    SELDOM_NEEDED,
    STARTING_VALUE,
    PersonalSheet,
)
from holotable.domain.plugin.pool_effects import DrainPool, HealPool, PackEffect
from holotable.domain.plugin.request_form import RequestForm
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.rest_rate import RestRate
from holotable.domain.plugin.review import Allowance, Review
from holotable.domain.plugin.ruleset import BaseOptions, Form, Ruleset
from holotable.domain.plugin.shove import shove
from holotable.domain.plugin.spot import Point, Spot, aimed_at
from holotable.domain.plugin.squad import SquadConsequence
from holotable.domain.plugin.sustained import release_target
from holotable.domain.plugin.templates import Template, read_templates
from holotable.domain.plugin.trials import Trial
from holotable.domain.plugin.triggers import Firing, Happening, PackTrigger, arm, fire
from holotable.domain.plugin.turn_order import set_order
from holotable.domain.plugin.ui import Ask, Choice, Odds, PowerInfo, Ring, RollOdds, Stat
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.stat_blocks.markup import Line
from holotable.domain.stat_blocks.reader import StatBlock, StatBlockReader
from holotable.domain.state.character import (
    AtCombatEnd,
    AtTime,
    AtTurn,
    Character,
    Cooldown,
    Effect,
    Offer,
    Pool,
    Until,
)
from holotable.domain.state.dice import Dice, Die, Throw, limit_dice
from holotable.domain.state.game import Game
from holotable.domain.state.position import Position, in_metres
from holotable.domain.validation import limits
from holotable.domain.validation.fields import (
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
from holotable.domain.validation.names import choose, look_up, nearest, quoted, slug, suggestion
from holotable.domain.validation.spelling import respelling

__all__ = [
    "DISTANCE_NAMES",
    "LISTED",
    "PLAYER_FIELDS",
    "SELDOM_NEEDED",
    "STARTING_VALUE",
    "Action",
    "Actor",
    "AddEffect",
    "Addition",
    "Allowance",
    "Amount",
    "ArmedSheet",
    "Ask",
    "AtCombatEnd",
    "AtTime",
    "AtTurn",
    "BaseOptions",
    "Breakdown",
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
    "DiceTotal",
    "Die",
    "DieCode",
    "DrainPool",
    "Drop",
    "Effect",
    "Facts",
    "Firing",
    "Form",
    "Formula",
    "FormulaText",
    "Game",
    "Gauge",
    "GiveCredits",
    "GmOnly",
    "Happening",
    "HealPool",
    "Hidden",
    "Item",
    "Line",
    "Minutes",
    "Move",
    "Name",
    "Note",
    "Odds",
    "Offer",
    "OwnSheetMove",
    "PackEffect",
    "PackTrigger",
    "PassTime",
    "Pay",
    "PersonalSheet",
    "Plan",
    "Play",
    "Point",
    "Pool",
    "PoolClosed",
    "PoolLimited",
    "PoolOpened",
    "Position",
    "PowerForm",
    "PowerInfo",
    "Problem",
    "PutDown",
    "Reading",
    "Reason",
    "RechargeTicked",
    "Refusal",
    "RequestForm",
    "RestRate",
    "Review",
    "Ring",
    "RollOdds",
    "Rolled",
    "Ruleset",
    "Seq",
    "Slug",
    "Spot",
    "SquadConsequence",
    "Stat",
    "StatBlock",
    "StatBlockReader",
    "TableRemembered",
    "TakeUp",
    "Template",
    "Term",
    "Throw",
    "Trial",
    "Until",
    "View",
    "aimed_at",
    "arm",
    "by_initiative",
    "choose",
    "distance_facts",
    "distance_terms",
    "equipment_choices",
    "farthest",
    "fire",
    "formula_problems",
    "in_metres",
    "limit_dice",
    "limits",
    "look_up",
    "match_name",
    "metres_to_farthest",
    "nearest",
    "quoted",
    "read_power_form",
    "read_templates",
    "release_target",
    "respelling",
    "set_order",
    "shove",
    "slug",
    "suggestion",
    "unknown_names",
    "unused",
    "within",
    "work_out",
]
