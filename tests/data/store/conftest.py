from contextlib import aclosing

import pytest

from data.store.store import Store


@pytest.fixture
async def store(any_database):
    """A store on SQLite, and then on PostgreSQL."""
    async with aclosing(await Store.open(any_database)) as store:
        yield store


@pytest.fixture
async def sqlite(database):
    async with aclosing(await Store.open(database)) as store:
        yield store
