"""holotable rulesets and schema."""

from holotable.domain.plugin.ruleset import rules_version
from holotable.domain.refusal import Refusal
from holotable.server import protocol
from holotable.server.cli.console import AsJson, say, say_json
from holotable.server.plugins import installed, load_plugin


def rulesets(as_json: AsJson = False) -> None:
    """List the installed games."""
    games = []
    for key in installed():
        try:
            ruleset, _, package = load_plugin(key)
            version = rules_version(ruleset)
            games.append(
                {"id": key, "title": ruleset.title, "version": version, "package": package}
            )
        except Refusal as refusal:
            games.append({"id": key, "error": refusal.message})
    if as_json:
        say_json(games)
    else:
        width = max(map(len, installed()), default=0)
        for game in games:
            about = game.get("error") or "{title} (rules {version}, from {package})".format(**game)
            say([f"{game['id']:<{width}}  {about}"])


def schema() -> None:
    """Print the JSON Schema of the websocket protocol."""
    say_json(protocol.schema())
