"""holotable webhook: set, remove and list."""

import sys
from typing import Annotated

import typer

from holotable.server.application.webhooks import Webhooks, WebhookStatus
from holotable.server.cli.console import AsJson, BaseUrl, Database, say, say_json
from holotable.server.cli.tables import TableName, find_table
from holotable.server.storage.open import open_store
from holotable.server.transport.config import DEFAULT_URL, checked_url

Scene = Annotated[
    str | None, typer.Option(help="A scene's name or id.", show_default="the whole table")
]

app = typer.Typer(help="Post a table's public log to Discord.", no_args_is_help=True)


@app.command("set")
def set_webhook(
    table: TableName, scene: Scene = None, db: Database = None, url: BaseUrl = DEFAULT_URL
) -> None:
    """Give a table a webhook. Its address is a secret, so it is read from standard input."""
    page = checked_url(url, "--url")
    with open_store(db, create=False) as store:
        repository = find_table(store, table)
        Webhooks(store).set(repository, scene, _read_address(), page)
    say(["The webhook is set. A running server posts each public entry to it from now on."])


@app.command()
def remove(table: TableName, scene: Scene = None, db: Database = None) -> None:
    """Stop posting to a webhook."""
    with open_store(db, create=False) as store:
        Webhooks(store).remove(find_table(store, table), scene)
    say(["The webhook is removed."])


@app.command("list")
def list_webhooks(db: Database = None, as_json: AsJson = False) -> None:
    """Show how each webhook is doing. Addresses are never shown."""
    with open_store(db, create=False) as store:
        statuses = Webhooks(store).statuses()
    if as_json:
        say_json(statuses)
    else:
        say([*map(_line_for, statuses)] or ["No webhooks."])


def _read_address() -> str:
    if sys.stdin.isatty():
        return str(typer.prompt("The webhook's address", hide_input=True))
    return sys.stdin.readline()


def _line_for(status: WebhookStatus) -> str:
    return f"{status.table}  {status.scene or '(whole table)':<20}  {status.summary}"
