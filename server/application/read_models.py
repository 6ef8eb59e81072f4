"""The stored read models that a server keeps up, and that `holotable rebuild` mends."""

from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.read_models import Follower, ReadModel
from holotable.server.storage.search_index import SEARCH_INDEX

READ_MODELS: tuple[ReadModel, ...] = (SEARCH_INDEX,)


def followers(repository: TableRepository) -> dict[str, Follower]:
    """A table's follower of each read model, by the model's name."""
    return {each.name: Follower(repository.store, each, repository.id) for each in READ_MODELS}
