"""A local stand-in for Discord, which real discord.py logs in to over loopback.

It imports nothing from the product. It answers as Discord's documentation says Discord does,
and lists every broken limit or rule in `discord.breaches`.

    discord = StandIn()
    await discord.start()
    discord.point_here()                    # or BotProcess, for a bot in another process
    ...                                     # start a client with discord.token
    await discord.connected()
    ann = discord.server().member("Ann")
    card = await ann.run("/save luck:3")
    await ann.press(card, "Spend 1 luck")
    await discord.stop()

Where to look: `members` for what a player can do, `messages` for what they see, `places` for
servers and channels, `faults` and `gateway` for what can go wrong, `limits` for what is checked.
"""

from tests.standin.exchanges import NoAnswer
from tests.standin.members import Member
from tests.standin.messages import File, Form, Message
from tests.standin.places import Channel, Role, Server
from tests.standin.process import BotProcess
from tests.standin.service import StandIn

__all__ = [
    "BotProcess",
    "Channel",
    "File",
    "Form",
    "Member",
    "Message",
    "NoAnswer",
    "Role",
    "Server",
    "StandIn",
]
