"""Healing and draining a pool, as mechanics that any game's packs can offer."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from holotable.domain.plugin.formula import FormulaText
from holotable.domain.plugin.resolution import Play
from holotable.domain.plugin.ruleset import Form
from holotable.domain.validation.fields import Amount, Slug


class PackEffect(Form, frozen=True, kw_only=True, omit_defaults=True):
    """Something that a power does to a character."""

    on: Literal["user", "target"] = "target"
    only_if: Annotated[
        FormulaText | None, Meta(description="A condition, such as margin >= 20.")
    ] = None


class HealPool(PackEffect, frozen=True, kw_only=True, tag="heal"):
    """Gives points back, up to the pool's maximum."""

    amount: Amount | FormulaText
    pool: Slug = "health"

    def apply(self, play: Play[Any], user: str, bearer: str, amount: int, why: str) -> None:
        _move(play, bearer, self.pool, max(0, amount), why)


class DrainPool(PackEffect, frozen=True, kw_only=True, tag="drain"):
    """Takes points away."""

    amount: Amount | FormulaText
    pool: Slug = "health"
    feeds: Annotated[bool, Meta(description="The user gains what the target loses.")] = True

    def apply(self, play: Play[Any], user: str, bearer: str, amount: int, why: str) -> None:
        lost = -_move(play, bearer, self.pool, -max(0, amount), why)
        if self.feeds and bearer != user:
            _move(play, user, self.pool, lost, why)


def _move(play: Play[Any], who: str, pool: str, change: int, why: str) -> int:
    """Return how far the pool moved. For a character without it, the GM is left the figure."""
    character = play.character(who)
    if pool in character.pools:
        return play.change(who, pool, change, why)
    if change:
        what = f"{'regains' if change > 0 else 'loses'} {abs(change)} {pool.replace('_', ' ')}"
        text = f"{why}: {character.name} {what}, for the GM to apply."
        play.tell(who, text, {"pool": pool, "change": change})
    return change
