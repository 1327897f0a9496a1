"""Every cog. Both front ends, the reference page and the tests of all commands start here."""

from discord.ext.commands import Cog

from cogs import games
from cogs.core.commands import AppCommand, commands_of
from cogs.find.commands import Find
from cogs.help import Help
from cogs.screen.commands import Screen

_COGS: list[type[Cog]] = [*games.COGS, Find, Screen, Help]


def all_cogs() -> list[Cog]:
    return [cog() for cog in _COGS]


def all_commands() -> dict[str, AppCommand]:
    return commands_of(_COGS)
