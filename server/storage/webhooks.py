"""What is stored about webhooks. No export or backup holds any of it."""

from msgspec import Struct


class Webhook(Struct, frozen=True):
    """The host's latest word on where a table, or one of its scenes, is posted."""

    table: str
    scene: str | None
    address: str | None  # None once it has been removed
    page: str  # where the browser table is served, for links
    after: int  # it posts only later entries

    def __repr__(self) -> str:
        """Without the address, which is a secret."""
        return f"Webhook({self.table!r}, {self.scene!r})"


class Delivery(Struct, frozen=True, omit_defaults=True):
    """How far a webhook has got. Of servers that write the next one at once, one succeeds."""

    after: int = 0  # the last entry that has been posted whole
    messages: int = 0  # how many of the next entry's have been posted
    sender: str | None = None  # the server that is posting the next message
    not_before: float = 0  # seconds since 1970
    # The rest is about the address in this row of the webhooks' stream, and no later one.
    setting: int = 0
    problem: str | None = None
    failures: int = 0
    stopped: bool = False
