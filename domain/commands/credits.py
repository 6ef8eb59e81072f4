"""Money, for a game whose sheet is a `PersonalSheet` and that lists these commands."""

from typing import Annotated, Any

from msgspec import Meta

from holotable.domain.commands.own_sheet import OwnSheetMove
from holotable.domain.events.sheet import PoolOpened
from holotable.domain.plugin.command import Consequence
from holotable.domain.plugin.personal_sheet import CREDITS
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.validation import limits
from holotable.domain.validation.fields import CharacterId, Note

Sum = Annotated[int, Meta(ge=1, le=limits.AMOUNT)]
Purpose = Annotated[Note, Meta(description="What it is for, as the ledger will show it.")]


class Pay(OwnSheetMove, frozen=True):
    """Spend credits, or hand them to another character."""

    amount: Sum
    to: Annotated[CharacterId | None, Meta(description="Leave it blank to spend them.")] = None
    reason: Purpose = ""

    def check(self, view: View[Any]) -> Plan:
        payer, *payees = view.characters((self.character, *filter(None, [self.to])))
        owned = payer.pools[CREDITS].value if CREDITS in payer.pools else 0
        if owned < self.amount:
            raise Refusal(
                "not_enough_credits",
                f"That takes {self.amount:,} credits, and {payer.name} has {owned:,}.",
            )
        purpose = f": {self.reason}" if self.reason else ""

        def resolve(play: Play[Any]) -> None:
            why = f"To {payees[0].name}{purpose}" if payees else self.reason or "Paid"
            play.spend(payer.id, CREDITS, self.amount, why)
            for payee in payees:
                _receive(play, payee.id, self.amount, f"From {payer.name}{purpose}")

        return resolve


class GiveCredits(Consequence, frozen=True):
    """Give a character credits, such as a reward or a wage."""

    amount: Sum
    reason: Purpose = ""

    def check(self, view: View[Any]) -> Plan:
        view.character(self.character)
        why = self.reason or "From the GM"
        return lambda play: _receive(play, self.character, self.amount, why)


def _receive(play: Play[Any], character: str, amount: int, why: str) -> None:
    if CREDITS in play.character(character).pools:
        play.change(character, CREDITS, amount, why)
    else:
        play.emit(PoolOpened(character, CREDITS, amount, None, why=why))
