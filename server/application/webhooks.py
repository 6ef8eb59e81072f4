"""The host's webhooks: setting, removing and listing them."""

from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import ONLOOKER
from holotable.domain.validation.names import slug, unknown
from holotable.projections.transcript.phrases import count
from holotable.projections.views.state import table_state
from holotable.server.addresses import is_local
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.rows import WEBHOOKS_STREAM, Row
from holotable.server.storage.store import Conflict, Store
from holotable.server.storage.webhooks import Delivery, Webhook

WEBHOOKS_OF_A_TABLE = 50
ADDRESS_LENGTH = 500

Source = tuple[str, str | None]  # a table, and one of its scenes or all of them


class Setting(NamedTuple):
    webhook: Webhook
    version: int  # its row in the webhooks' stream

    def own(self, delivery: Delivery) -> Delivery:
        """A delivery without what is left over from an earlier address."""
        if delivery.after < self.webhook.after:
            return Delivery(self.webhook.after, setting=self.version)
        if delivery.setting < self.version:
            return Delivery(delivery.after, delivery.messages, setting=self.version)
        return delivery


class WebhookStatus(Struct, frozen=True):
    """All that anyone is told of a webhook, the host included."""

    table: str
    scene: str | None
    waiting: int  # entries that it has not got to yet
    problem: str | None
    stopped: bool  # until it is given an address again
    summary: str


class TableWebhooks(Struct, frozen=True):
    webhooks: list[WebhookStatus]
    scenes: dict[str, str]  # the name of each that could have one, by its id


class Webhooks:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._settings: dict[Source, Setting] = {}
        self._version = 0

    def current(self) -> dict[Source, Setting]:
        """It reads only what is new since the last call."""
        for version, webhook in self._store.webhooks(self._version):
            self._settings[webhook.table, webhook.scene] = Setting(webhook, version)
            self._version = version
        return {source: each for source, each in self._settings.items() if each.webhook.address}

    def statuses(self) -> list[WebhookStatus]:
        return [self._status(each) for each in self.current().values()]

    def of_table(self, repository: TableRepository) -> TableWebhooks:
        own = (each for (table, _), each in self.current().items() if table == repository.id)
        return TableWebhooks([*map(self._status, own)], _public_scenes(repository))

    def set(self, repository: TableRepository, scene: str | None, address: str, page: str) -> None:
        """A new webhook starts with the next entry. A new address goes on where the old one was."""
        address = _checked(address.strip())
        scene = scene and _scene_id(repository, scene, self.current())
        mine = {s: each for (t, s), each in self.current().items() if t == repository.id}
        if scene not in mine and len(mine) >= WEBHOOKS_OF_A_TABLE:
            raise Refusal("too_many", f"A table can have {WEBHOOKS_OF_A_TABLE} webhooks.")
        after = mine[scene].webhook.after if scene in mine else repository.table.seq
        self._append(Webhook(repository.id, scene, address, f"{page.rstrip('/')}/", after))

    def remove(self, repository: TableRepository, scene: str | None) -> None:
        scene = scene and _scene_id(repository, scene, self.current())
        if not (setting := self.current().get((repository.id, scene))):
            raise Refusal("no_webhook", f"That {'scene' if scene else 'table'} has no webhook.")
        self._append(replace(setting.webhook, address=None))

    def _append(self, webhook: Webhook) -> None:
        while True:
            with suppress(Conflict):
                version = self._store.last_seq(WEBHOOKS_STREAM) + 1
                return self._store.write([Row(WEBHOOKS_STREAM, version, webhook)])

    def _status(self, setting: Setting) -> WebhookStatus:
        table, scene = setting.webhook.table, setting.webhook.scene
        delivery = setting.own(self._store.delivery(table, scene)[1])
        waiting = self._store.last_seq(table) - delivery.after
        summary = _summary(delivery, waiting)
        return WebhookStatus(table, scene, waiting, delivery.problem, delivery.stopped, summary)


def _summary(delivery: Delivery, waiting: int) -> str:
    said = f"{count(waiting, 'entry', 'entries')} to go." if waiting else "Up to date."
    if delivery.stopped:
        return f"Stopped. {delivery.problem} Set its address again. {said}"
    return f"{delivery.problem} It will be tried again. {said}" if delivery.problem else said


def _public_scenes(repository: TableRepository) -> dict[str, str]:
    return {key: each.name for key, each in table_state(repository.table, ONLOOKER).scenes.items()}


def _scene_id(repository: TableRepository, word: str, settings: dict[Source, Setting]) -> str:
    """A scene that has closed keeps its webhook until the host removes it."""
    scenes = _public_scenes(repository)
    if word in scenes or (repository.id, word) in settings:
        return word
    for key, name in scenes.items():
        if slug(name) == (slug(word) or None):
            return key
    raise unknown("scene", word, scenes.values())


def _checked(address: str) -> str:
    """No refusal quotes the address."""
    with suppress(ValueError):
        parts = urlsplit(address)
        private = parts.scheme == "https" or (parts.scheme == "http" and is_local(address))
        plain = address.isascii() and address.isprintable() and " " not in address
        reachable = parts.hostname and parts.port != 0
        if private and plain and reachable and len(address) <= ADDRESS_LENGTH:
            return address
    raise Refusal(
        "bad_field",
        f"A webhook's address starts with https://, has no spaces, and is at most {ADDRESS_LENGTH} "
        "characters long. In Discord, use Copy Webhook URL.",
    )
