"""A table's secrets: its seeds, and the hashes of its tokens. No export holds them."""

import hashlib
import hmac
import secrets

from msgspec import Struct

from holotable.domain.state.dice import Seeds


class TableSecrets(Struct, frozen=True, omit_defaults=True):
    """All the secrets in force, or the ones that a single entry brought."""

    seeds: Seeds | None = None
    tokens: dict[str, str] = {}  # by seat

    def __or__(self, later: "TableSecrets") -> "TableSecrets":
        return TableSecrets(later.seeds or self.seeds, {**self.tokens, **later.tokens})

    def seat_of(self, token_hash: str) -> str | None:
        matches = (
            seat for seat, each in self.tokens.items() if hmac.compare_digest(each, token_hash)
        )
        return next(matches, None)


def new_token() -> str:
    return secrets.token_urlsafe(24)


def hash_token(token: str) -> str:
    # A token is 192 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()
