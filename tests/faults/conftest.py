import pytest

from tests.faults.capped import capped


@pytest.fixture
def db(either_db):
    return either_db


@pytest.fixture
async def server(tmp_path):
    async with capped(tmp_path, "--rate-limit", "0") as served:
        yield served
