"""What a verification found."""

from msgspec import Struct

UNCHECKED = {
    "entered_dice": "Physical dice that were entered",
    "hidden_dice": "Dice rolled in private, whose seed is never revealed",
    "unrevealed_dice": "Dice whose seed has not been revealed yet, or was lost",
    "unchained_seeds": "Seeds that were picked in mid-session, with no earlier promise",
    "hidden_commands": "Entries whose command is hidden from this seat",
    "hidden_inputs": "Entries that rest on something hidden from this seat",
    "other_rules": "Entries of a game that is not installed, or of a newer version of it",
}


class Failure(Struct, frozen=True):
    entry: int | None  # None when no entry is at fault, as when the wanted head never appears
    line: int | None
    cause: str


class Run(Struct, frozen=True):
    """Consecutive entries under one version of the rules."""

    rules: str
    first: int
    last: int


class Differing(Struct, frozen=True):
    """An entry of an older version that today's rules decide differently.

    The rules may have been corrected since, or the entry may be forged.
    """

    entry: int
    rules: str
    cause: str


class Verdict(Struct, frozen=True):
    ok: bool
    failure: Failure | None
    seat: str | None  # whose view was checked; None for the whole log
    entries: int
    head: str
    head_entry: int | None  # the entry whose hash is the head that the caller kept
    dice_checked: int
    rules_checked: int
    ids_checked: int | None  # of the seat's own entries; None if she gave no ids
    unchecked: dict[str, int]  # by the keys of UNCHECKED
    other_rules: list[Run]  # the entries that name a version other than the installed one
    differing: list[int]
    differences: list[Differing]  # for the same entries
    reworded: int  # of the entries checked, those that today's rules tell in other words
    rolled_back: list[int]  # entries that name an older version than the one before them
    unchecked_entries: dict[str, list[int]] = {}  # where each kind in `unchecked` is
