import pytest

from tests.standin import BotProcess


@pytest.fixture
async def process(discord, tmp_path):
    """Makes real processes, not yet started, and kills those that are left."""
    made = []
    discord.deadline = 30  # a busy machine is no fault of the bot's

    def process(**options):
        made.append(BotProcess(discord, tmp_path, **{"RATE_LIMIT": 0} | options))
        return made[-1]

    yield process
    for bot in made:
        if bot.process:
            await bot.kill()
    assert not discord.breaches
