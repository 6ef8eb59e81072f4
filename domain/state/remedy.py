"""What a contest asks the GM to do."""

from typing import Any, Literal

from msgspec import Struct

from holotable.domain.validation.fields import CharacterId, Name

_FIELDS = {
    "reroll": ("roll", "character"),
    "overrule": ("roll", "character", "success"),
    "replace": ("changes",),
}


class Remedy(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """An edit to the contested entry. A correction gives only the fields that should change."""

    type: Literal["void", "restore", "reroll", "overrule", "replace"]
    roll: Name | None = None
    character: CharacterId | None = None
    success: bool | None = None
    changes: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        for field in ("roll", "character", "success", "changes"):
            if getattr(self, field) is not None and field not in _FIELDS.get(self.type, ()):
                raise ValueError(f"a remedy of type {self.type} takes no `{field}`")
        if self.type == "replace" and not self.changes:
            raise ValueError("a remedy of type replace needs `changes`")
