"""The commands with SQL of their own, and a whole evening, again on PostgreSQL."""

import pytest

from tests.cogs.referee.test_campaigns import (  # noqa: F401
    test_an_import_never_writes_over_play,
    test_deleting_is_confirmed_and_hands_back_the_latest_export,
)
from tests.cogs.referee.test_evening import test_an_evening  # noqa: F401
from tests.cogs.test_journal import (  # noqa: F401
    test_each_entry_has_its_audience,
    test_undo_walks_back_in_public,
)
from tests.cogs.test_privacy import (  # noqa: F401
    SECRETS,
    a_long_game,
    test_export_holds_ones_own_data_from_everywhere,
)
from tests.stored import contents


@pytest.fixture
def database(postgres):
    return postgres.new_database()


async def test_erased_text_is_gone_from_every_row(game, server, ref, bob):
    ann = await a_long_game(game, server, ref, bob)
    await ann.press(await ann.run("/privacy erase"), "Erase my data")
    stored = str(await contents(game.database))
    assert "Kept 59" in stored
    assert [secret for secret in [*SECRETS, str(ann.id)] if secret in stored] == []
