"""A shared card ends up showing its newest state."""

from bot.discord.edits import Edits
from cogs.core.cards import Card


async def test_an_edit_that_comes_late_does_not_bring_back_an_older_card():
    edits, shown = Edits(), []

    async def send(card):
        shown.append(card.title)

    edits.offer(7, 1, Card("Older"))
    await edits.show(7, 2, Card("Newer"), send, owed=False)
    await edits.show(7, 1, Card("Older"), send, owed=False)
    assert set(shown) == {"Newer"}
