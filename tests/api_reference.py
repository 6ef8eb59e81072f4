"""`python -m tests.api_reference` writes docs/api.md from the public Python names."""

import ast
import inspect
import sys
from functools import cache
from pathlib import Path

from holotable import testing
from holotable.clients import python
from holotable.domain import api
from tests.public_names import FOLDING

PAGE = Path(__file__).parent.parent / "docs/api.md"
INTRODUCTION = """\
# Python reference

Every name that a [ruleset](plugins.md) or a [bot](bots.md) may import, with its signature. A class
also has all that its bases have. `python -m tests.api_reference` makes this page from the source.
"""
BASES = "## Bases\n\nThese are not for importing. Their members are public on the classes above.\n"


@cache
def source_of(module):
    text = inspect.getsource(module)
    return ast.parse(text).body, text.splitlines()


def definition(module, name):
    """The module and statement that define a name, followed through imports."""
    for node in source_of(module)[0]:
        match node:
            case ast.ImportFrom(origin, names) if name in [each.name for each in names]:
                if submodule := sys.modules.get(f"{origin}.{name}"):
                    return submodule, None
                return definition(sys.modules[origin], name)
            case _ if name_of(node) == name:
                return module, node
    raise LookupError(name)


def name_of(node):
    match node:
        case ast.ClassDef(name) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
            return name
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return None


def public(nodes):
    named = ((name_of(node), node) for node in nodes)
    return [
        node
        for name, node in named
        if name and name not in FOLDING and (name == "__init__" or not name.startswith("_"))
    ]


def first_line(node):
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def outline(node, lines):
    """A definition as it is written, with its docstrings and comments and without its code."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return lines[node.lineno - 1 : node.end_lineno]
    members = public(node.body) if isinstance(node, ast.ClassDef) else []
    if ast.get_docstring(node):
        told = lines[first_line(node) - 1 : node.body[0].end_lineno]
    else:
        told = lines[first_line(node) - 1 : max(first_line(node.body[0]) - 1, node.lineno)]
        while not told[-1].strip() or told[-1].lstrip().startswith("#"):
            told.pop()
        if not members and told[-1].endswith(":"):
            told[-1] += " ..."
    return told + [line for each in members for line in outline(each, lines)]


def hidden_bases(kind, listed):
    """Our own bases that cannot be imported, and so have no section."""
    for base in kind.__mro__[1:]:
        if base in listed:
            return
        if base.__module__.startswith("holotable"):
            yield base


def page():
    modules = (api, testing, python)
    listed = [getattr(module, name) for module in modules for name in module.__all__]
    parts, bases = [INTRODUCTION], {}
    for module in modules:
        parts.append(f"## {module.__name__}\n")
        for name in sorted(module.__all__, key=str.lower):
            parts.append(section(name, *definition(module, name)))
            if inspect.isclass(kind := getattr(module, name)):
                bases.update(dict.fromkeys(hidden_bases(kind, listed)))
    parts.append(BASES)
    for base in sorted(bases, key=lambda each: each.__name__):
        parts.append(section(base.__name__, *definition(inspect.getmodule(base), base.__name__)))
    return "\n".join(parts)


def section(name, module, node):
    nodes, lines = source_of(module)
    code = [line for each in ([node] if node else public(nodes)) for line in outline(each, lines)]
    return "\n".join([f"### {name}\n", "```py", *code, "```\n"])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
