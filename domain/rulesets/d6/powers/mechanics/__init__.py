"""The mechanics that packs make powers from, one to a module.

To add one, declare its fields in `model/mechanics.py`, subclass `Handler` here, and list it below.
"""

from collections.abc import Iterable
from typing import Any

from holotable.domain.rulesets.d6.model.mechanics import Instant, Mechanic
from holotable.domain.rulesets.d6.powers.formula_words import spoken
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.powers.mechanics.absorb import AbsorbHandler
from holotable.domain.rulesets.d6.powers.mechanics.act_at_will import ActAtWillHandler
from holotable.domain.rulesets.d6.powers.mechanics.change_points import ChangePointsHandler
from holotable.domain.rulesets.d6.powers.mechanics.condition import ConditionHandler
from holotable.domain.rulesets.d6.powers.mechanics.damage import DamageHandler
from holotable.domain.rulesets.d6.powers.mechanics.detect_life import DetectLifeHandler
from holotable.domain.rulesets.d6.powers.mechanics.displace import DisplaceHandler
from holotable.domain.rulesets.d6.powers.mechanics.end import EndHandler
from holotable.domain.rulesets.d6.powers.mechanics.follow_up import FollowUpHandler
from holotable.domain.rulesets.d6.powers.mechanics.forewarn import ForewarnHandler
from holotable.domain.rulesets.d6.powers.mechanics.heal import HealHandler
from holotable.domain.rulesets.d6.powers.mechanics.healing_rolls import HealingRollsHandler
from holotable.domain.rulesets.d6.powers.mechanics.helpless import HelplessHandler
from holotable.domain.rulesets.d6.powers.mechanics.hibernate import HibernateHandler
from holotable.domain.rulesets.d6.powers.mechanics.ignore_pain import IgnorePainHandler
from holotable.domain.rulesets.d6.powers.mechanics.inflict import InflictHandler
from holotable.domain.rulesets.d6.powers.mechanics.modify import ModifyHandler
from holotable.domain.rulesets.d6.powers.mechanics.move import MoveHandler
from holotable.domain.rulesets.d6.powers.mechanics.parry_bolts import ParryBoltsHandler
from holotable.domain.rulesets.d6.powers.mechanics.pass_out import PassOutHandler
from holotable.domain.rulesets.d6.powers.mechanics.reach import LongReachHandler
from holotable.domain.rulesets.d6.powers.mechanics.report import ReportHandler
from holotable.domain.rulesets.d6.powers.mechanics.resist_stun import ResistStunHandler
from holotable.domain.rulesets.d6.powers.mechanics.side_effect import SideEffectHandler
from holotable.domain.rulesets.d6.powers.mechanics.stasis import StasisHandler
from holotable.domain.rulesets.d6.powers.mechanics.stay_awake import StayAwakeHandler
from holotable.domain.rulesets.d6.powers.mechanics.track import TrackHandler
from holotable.domain.rulesets.d6.powers.mechanics.trance import TranceHandler
from holotable.domain.rulesets.d6.powers.mechanics.trigger import TriggerHandler
from holotable.domain.rulesets.d6.powers.mechanics.ward import WardHandler
from holotable.domain.rulesets.d6.state.effects import Trait

# Occasions reach them in this order, which is therefore the order of their events.
HANDLERS: tuple[Handler[Any], ...] = (
    TranceHandler(),
    HealingRollsHandler(),
    ActAtWillHandler(),
    DamageHandler(),
    DetectLifeHandler(),
    AbsorbHandler(),
    ChangePointsHandler(),
    ConditionHandler(),
    ForewarnHandler(),
    HealHandler(),
    HelplessHandler(),
    HibernateHandler(),
    IgnorePainHandler(),
    ModifyHandler(),
    ParryBoltsHandler(),
    PassOutHandler(),
    ReportHandler(),
    ResistStunHandler(),
    StasisHandler(),
    StayAwakeHandler(),
    EndHandler(),
    InflictHandler(),
    SideEffectHandler(),
    TriggerHandler(),
    WardHandler(),
    FollowUpHandler(),
    MoveHandler(),
    TrackHandler(),
    DisplaceHandler(),
    LongReachHandler(),
)
_BY_KIND = {kind: handler for handler in HANDLERS for kind in handler.kinds}
_INERT: Handler[Any] = Handler()


def handler_of(rule: Mechanic | Trait) -> Handler[Any]:
    """A trait that belongs to the general rules, such as `Fading`, has one that does nothing."""
    return _BY_KIND.get(type(rule), _INERT)


def phrase(rule: Trait | Instant) -> str:
    """A mechanic in words, for the sheet and for the reference of powers."""
    if isinstance(rule, Mechanic) and rule.says:
        return rule.says
    handler = handler_of(rule)
    parts = ", ".join(filter(None, map(phrase, handler.parts(rule).values())))
    return f"{spoken(handler.phrase(rule))} {parts}".strip(" :")


def note_on(traits: Iterable[Trait]) -> str:
    note = "; ".join(filter(None, map(phrase, traits)))
    return note[:1].upper() + note[1:]
