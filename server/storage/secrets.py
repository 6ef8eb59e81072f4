"""A table's secrets: its seeds, and the hashes of its tokens. No export holds them."""

import hashlib
import hmac
import secrets

from msgspec import Struct

from holotable.domain.state.dice import Seeds

ADDED_LINKS = 100  # a seat's latest, which are the ones that work


class TableSecrets(Struct, frozen=True, omit_defaults=True):
    """All the secrets in force, or the ones that a single entry brought."""

    seeds: Seeds | None = None
    tokens: dict[str, str] = {}  # by seat
    added: dict[str, tuple[str, ...]] = {}  # a seat's further tokens, until its own is replaced

    def __or__(self, later: "TableSecrets") -> "TableSecrets":
        added = {seat: each for seat, each in self.added.items() if seat not in later.tokens}
        for seat, more in later.added.items():
            added[seat] = (*added.get(seat, ()), *more)[-ADDED_LINKS:]
        return TableSecrets(later.seeds or self.seeds, {**self.tokens, **later.tokens}, added)

    def seat_of(self, token_hash: str) -> str | None:
        added = ((seat, each) for seat, hashes in self.added.items() for each in hashes)
        known = (*self.tokens.items(), *added)
        return next((seat for seat, each in known if hmac.compare_digest(each, token_hash)), None)


def new_token() -> str:
    return secrets.token_urlsafe(24)


def hash_token(token: str) -> str:
    # A token is 192 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()
