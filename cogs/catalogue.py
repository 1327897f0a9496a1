"""Every cog. Both front ends, the reference page and the tests of all commands start here."""

from discord import app_commands
from discord.ext.commands import Cog

from cogs.books.library import Books
from cogs.core.commands import AppCommand
from cogs.gamebook.attempts import Attempts
from cogs.gamebook.heroes import Heroes
from cogs.help import Help
from cogs.journal import Journal, Notes
from cogs.ozr.coins import Coins
from cogs.ozr.harm import Harms
from cogs.ozr.items import Items
from cogs.ozr.saves import Saves
from cogs.privacy import Privacy
from cogs.referee.calls import Calls
from cogs.referee.campaigns import Campaigns
from cogs.referee.encounters import Encounters
from cogs.referee.locations import Locations
from cogs.referee.npcs import Npcs
from cogs.referee.party import Party
from cogs.referee.recovery import Recovery
from cogs.referee.safety import Safety
from cogs.referee.sessions import Sessions
from cogs.referee.time import Time, Turns
from cogs.referee.waiting import Waiting
from cogs.rolls import Rolls
from cogs.sheets.characters import Characters
from cogs.sheets.show import Sheets
from cogs.undo import Undo

_COGS: list[type[Cog]] = [
    Saves,
    Rolls,
    Sheets,
    Characters,
    Items,
    Coins,
    Harms,
    Recovery,
    Party,
    Calls,
    Encounters,
    Turns,
    Time,
    Npcs,
    Locations,
    Sessions,
    Waiting,
    Safety,
    Campaigns,
    Undo,
    Journal,
    Notes,
    Privacy,
    Help,
    Attempts,
    Heroes,
    Books,
]


def all_cogs() -> list[Cog]:
    return [cog() for cog in _COGS]


def all_commands() -> dict[str, AppCommand]:
    """By full name, as in "item add"."""
    return {
        command.qualified_name: command
        for cog in all_cogs()
        for command in cog.walk_app_commands()
        if isinstance(command, app_commands.Command)
    }
