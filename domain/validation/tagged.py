"""The base of every value that is told apart by its `type`."""

import re

from msgspec import Struct


def _snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name.rpartition(".")[2]).lower()


class Tagged(Struct, frozen=True, tag=_snake_case):
    """`UsePower` is stored and sent as `{"type": "use_power", …}`, so its name is permanent."""

    @classmethod
    def tag(cls) -> str:
        return str(cls.__struct_config__.tag)
