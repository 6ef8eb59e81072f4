"""Versions of the rules, and what each earlier version of the core could store."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

# Raised whenever the core would decide an old command differently, or an event gains a field.
CORE_VERSION = 3

Age = Literal["older", "same", "newer"]


class Version(NamedTuple):
    """An entry's stamp holds it as text: 2.1 is version 2 of the core, and 1 of the game."""

    core: int
    game: int

    @classmethod
    def parse(cls, text: str) -> "Version | None":
        found = re.fullmatch(r"([0-9]{1,9})\.([0-9]{1,9})", text)
        return cls(int(found[1]), int(found[2])) if found else None

    def __str__(self) -> str:
        return f"{self.core}.{self.game}"

    def compared_with(self, installed: "Version") -> Age:
        """It is newer if either part is, since the installed rules may then lack something."""
        if self.core > installed.core or self.game > installed.game:
            return "newer"
        return "same" if self == installed else "older"

    @property
    def stored_fields(self) -> Mapping[str, str] | None:
        """The classes and fields that its events could hold. None if they are today's."""
        return next((fields for core, fields in _STORED.items() if self.core <= core), None)


_CORE_1 = {
    "Add": "entry command",
    "Amended": "reason",
    "AtCombatEnd": "",
    "AtTime": "clock round_seconds",
    "AtTurn": "character edge",
    "ChannelBegan": "character effect why",
    "CharacterAdded": "character name scene npc hidden",
    "CharacterRevealed": "character name scene",
    "ClockAdvanced": "character seconds why",
    "CombatEnded": "scene",
    "CombatStarted": "scene",
    "ConditionGained": "character condition why",
    "ConditionLost": "character condition why",
    "ContestClosed": "contest entry upheld reason",
    "Contested": "contest",
    "Cooldown": "power name note",
    "CooldownBegan": "character cooldown why",
    "CooldownEnded": "character power why",
    "Die": "face sides kind index depth",
    "Dropped": "character effect name power releases why",
    "Edited": "edit",
    "Effect": "id name power note until parent holds droppable data",
    "EffectBegan": "character effect why",
    "EffectChanged": "character effect why",
    "EffectEnded": "character effect name power releases why",
    "Explained": "character why",
    "Lapsed": "reason",
    "Moved": "character scene",
    "Narrated": "character text",
    "Offer": "entry command label",
    "Offered": "character offer why",
    "OffersClosed": "character why",
    "OpenContest": "id entry seat reason audience",
    "OptionsSet": "options",
    "OrderSet": "scene order",
    "Overrule": "entry success roll character",
    "Pack": "name text",
    "PackLoaded": "pack",
    "PointsSpent": "character pool amount why",
    "PoolChanged": "character pool change why",
    "PoolClosed": "character pool why",
    "PoolLimited": "character pool max why",
    "PoolOpened": "character pool value max why",
    "PowerDeclared": "character power name targets manner points",
    "RechargeTicked": "character pool amount power ready why",
    "Remembered": "character key value secret why",
    "Renamed": "character name",
    "Replace": "entry command",
    "Reroll": "entry roll character",
    "Restore": "entry",
    "Retired": "character",
    "Revealed": "entry events",
    "RollExplained": "character roll target terms target_terms",
    "Rolled": (
        "character roll label faces total target success terms "
        "dice target_terms under flags entered overruled attempt"
    ),
    "RoundBegan": "scene round",
    "SceneClosed": "scene",
    "SceneOpened": "scene name entry",
    "SeatAssigned": "seat role characters",
    "SeatInvited": "seat role characters",
    "SeatRevoked": "seat",
    "SessionEnded": "session seed",
    "SessionStarted": "session seed_hash",
    "SheetSet": "character sheet why",
    "TableCreated": "table name ruleset options package",
    "TableRemembered": "key value",
    "Term": "source value",
    "Told": "character text data",
    "TurnBegan": "scene character",
    "TurnEnded": "scene character",
    "Undisclosed": "entry",
    "Veiled": "character key why",
    "Void": "entry",
    "Voided": "amendment seat reason",
}

_STORED = {1: _CORE_1}  # oldest first
