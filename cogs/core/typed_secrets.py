"""Anyone may tap a public reply to see the command behind it, with all that was typed."""

from cogs.core.cards import Card
from cogs.core.context import Context
from rules.language import tr


def post_apart(ctx: Context, card: Card) -> None:
    """Post a card apart from its command, whose own reply should then be private."""
    (ctx.posts if ctx.caller.lacks else ctx.announcements).append(card)


def hide_command(ctx: Context, reply: Card) -> Card:
    """The reply to a command, which is private if a secret was typed in its options."""
    if reply.private or not ctx.typed_a_secret:
        return reply
    ctx.posts.insert(0, reply)
    return Card("", [tr("Posted apart from your command, which holds a secret.")], private=True)
