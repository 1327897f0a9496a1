from contextlib import aclosing

import pytest

from data.store.store import Store
from tests.direct import Direct


@pytest.fixture
async def direct(database):
    async with aclosing(await Store.open(database)) as store:
        yield Direct(store)
