from contextlib import aclosing

import pytest

from bot.hosting import tuning
from tests.direct import Direct
from tests.stored import open_quickly


@pytest.fixture
async def direct(database):
    async with aclosing(await open_quickly(database)) as store:
        yield Direct(store)


def pytest_asyncio_loop_factories():
    """The bot's own loop, which is also the quicker."""
    return {"tuned": tuning.new_loop}
