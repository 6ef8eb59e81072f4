"""What a seat can ask, with a module for each subject.

To add a query, write a `TableQuery` with a `tag` in any module of this package. Its fields are the
request, and its `answer` method's return type is the result. The protocol's union, the schema and
dispatch all follow from that class.
"""

import pkgutil
from importlib import import_module
from typing import get_type_hints

from holotable.server.application.queries.base import PresenceQuery, TableQuery


def _declared() -> list[type[TableQuery | PresenceQuery]]:
    for found in pkgutil.iter_modules(__path__, f"{__name__}."):
        import_module(found.name)
    queries = TableQuery.__subclasses__() + PresenceQuery.__subclasses__()
    return sorted(queries, key=lambda query: query.tag())


RESULTS: dict[type[TableQuery | PresenceQuery], type] = {
    query: get_type_hints(query.answer)["return"] for query in _declared()
}
