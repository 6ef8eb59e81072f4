"""The part of a sheet that is the same in any game: who the character is, and what she owns."""

from typing import Annotated

from msgspec import Meta

from holotable.domain.plugin.ruleset import Form
from holotable.domain.state.character import Pool
from holotable.domain.validation.fields import Amount, Name, Note

CREDITS = "credits"
PLAYER_FIELDS = frozenset({"description", "gear", "notes"})

# A pool begins with this value, and play then changes the pool and not the sheet.
STARTING_VALUE = Meta(extra_json_schema={"starting_value": True})
# A form may fold such a field away.
SELDOM_NEEDED = Meta(extra_json_schema={"seldom_needed": True})
# No `Stat` tells all of such a field, so a character sheet lists it beneath them.
LISTED = Meta(extra_json_schema={"listed": True})


class PersonalSheet(Form, frozen=True, kw_only=True):
    """A game's sheet may extend this. The page knows how to show each of its fields."""

    species: Name | None = None
    description: Note = ""
    gear: Annotated[
        tuple[Name, ...],
        Meta(max_length=300, description="Whatever has no figures of its own."),
        LISTED,
    ] = ()
    credits: Annotated[Amount, STARTING_VALUE] = 0
    notes: Annotated[
        Note, Meta(description="Special abilities, and whatever else the rules do not play.")
    ] = ""

    def purse(self) -> dict[str, Pool]:
        """For `Ruleset.pools`. One who starts with no credits gets the pool when first paid."""
        return {CREDITS: Pool(self.credits)} if self.credits else {}
