import asyncio

from bot.discord.edits import Edits
from cogs.core.cards import Card


async def test_edits_of_a_slow_message_do_not_queue_up():
    edits, sent, free = Edits(), [], asyncio.Event()

    async def send(card):
        sent.append(card.title)
        await free.wait()

    first = asyncio.create_task(edits.show(1, 0, Card("0"), send, owed=False))
    await asyncio.sleep(0)
    for order in range(1, 50):
        await edits.show(1, order, Card(str(order)), send, owed=False)
    free.set()
    await first
    assert sent == ["0", "49"]
