"""Anyone may tap a public reply to see the command behind it, with all that was typed."""

from cogs.core.cards import Card
from cogs.core.table import Table


def unsigned(table: Table, card: Card) -> None:
    """Post a card apart from its command, whose own reply should then be private."""
    (table.posts if table.caller.lacks else table.announcements).append(card)
