"""Every name that docs/compatibility.md calls public.

`python -m tests.public_names` adds the new ones to the record. It never takes one away.
"""

import ast
import inspect
from pathlib import Path
from textwrap import dedent

import msgspec
from typer.main import get_command

from holotable import testing
from holotable.clients import python
from holotable.domain import api, edits, refusal
from holotable.projections import audit, export
from holotable.server import plugins, protocol
from holotable.server.cli import app

RECORD = Path(__file__).with_suffix(".txt")

MODULES = {
    api: api.__all__,
    testing: testing.__all__,
    python: python.__all__,
    refusal: ["Refusal"],
    audit: ["audit"],
    export: ["Export"],
    plugins: ["load_plugin"],
    edits: ["Void", "Restore", "Reroll", "Replace", "Overrule"],
}
FOLDING = {"apply", "evolve", "evolve_record"}  # a game emits events, and only the core folds them


def command_line(command=None, path="holotable"):
    command = command or get_command(app)
    flags = [flag for each in command.params for flag in each.opts if flag.startswith("-")]
    yield path, flags
    for name, child in getattr(command, "commands", {}).items():
        yield from command_line(child, f"{path} {name}")


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name not in ("self", "cls")]


def members_of(kind):
    """What a class declares, and the attributes that its constructor sets, such as `view.rules`."""
    yield from (*vars(kind), *inspect.get_annotations(kind))
    if inspect.isfunction(constructor := vars(kind).get("__init__")):
        for node in ast.walk(ast.parse(dedent(inspect.getsource(constructor)))):
            match node:
                case ast.Attribute(ast.Name("self"), name, ast.Store()):
                    yield name


def python_names():
    for module, names in MODULES.items():
        for name in names:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if not inspect.isclass(value):
                yield path, parameters(value) if inspect.isfunction(value) else []
                continue
            ours = [each for each in value.__mro__ if each.__module__.startswith("holotable")]
            members = {key for each in ours for key in members_of(each)}
            members = sorted(key for key in members - FOLDING if not key.startswith("_"))
            yield path, members
            for member in ["__init__", *members]:
                if inspect.isfunction(method := getattr(value, member, None)):
                    yield f"{path}.{member}", parameters(method)


def shapes(prefix, definitions):
    """Messages, commands and events go by their `type`, and all else by its title."""
    for name, definition in definitions.items():
        fields = dict(definition.get("properties", {}))
        tag = fields.pop("type", {}).get("enum")
        yield f"{prefix} {tag[0] if tag else name.rpartition('__')[2]}", list(fields)


def wire():
    yield from shapes("wire", protocol.schema()["$defs"])
    for game in ("age", "d100", "d6"):
        ruleset = plugins.load_plugin(game).ruleset
        kinds = [ruleset.sheet_type, ruleset.options_type, ruleset.content_type, *ruleset.commands]
        yield from shapes(game, msgspec.json.schema_components(kinds)[1])


def current():
    """Pairs of an owner and one of its names. The owner itself is paired with an empty name."""
    groups = [*command_line(), *python_names(), *wire()]
    return {(owner, name) for owner, names in groups for name in ["", *names]}


def recorded():
    lines = (line.partition(":") for line in RECORD.read_text().splitlines())
    return {(owner, name) for owner, _, names in lines for name in ["", *names.split()]}


if __name__ == "__main__":
    owners = {}
    for owner, name in sorted(recorded() | current()):
        owners.setdefault(owner, []).append(name)
    RECORD.write_text("".join(f"{owner}:{' '.join(names)}\n" for owner, names in owners.items()))
