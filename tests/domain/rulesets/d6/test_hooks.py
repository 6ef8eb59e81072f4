"""The general rules name no power, and each mechanic has one module."""

import ast
from pathlib import Path
from typing import get_args

from holotable.domain.rulesets import d6
from holotable.domain.rulesets.d6.model.mechanics import Instant, Lasting
from holotable.domain.rulesets.d6.powers.mechanics import HANDLERS

MECHANICS = (*get_args(Lasting), *get_args(Instant))
# Wounds, first aid and the GM's own effects give these too.
SHARED = {"Modify", "Condition", "Helpless", "Stasis", "Heal"}


def test_each_mechanic_has_one_handler_in_a_module_of_its_name():
    for kind in MECHANICS:
        [handler] = [each for each in HANDLERS if kind in each.kinds]
        assert type(handler).__module__.endswith(f".mechanics.{kind.__struct_config__.tag}")


def test_the_general_rules_import_no_mechanic_that_only_powers_have():
    particular = {kind.__name__ for kind in MECHANICS} - SHARED | {"Entranced", "Berserk"}
    folders = ("rolls", "health", "combat", "commands", "ui")
    paths = [path for each in folders for path in Path(d6.__file__).parent.glob(f"{each}/*.py")]
    imported = {
        alias.name
        for path in paths
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    assert "Modify" in imported
    assert imported & particular == set()
