"""The cogs of play, on which /screen and /help are built."""

from discord.ext.commands import Cog

from cogs.books.library import Books
from cogs.campaigns.catching_up import CatchingUp
from cogs.campaigns.commands import Campaigns
from cogs.campaigns.journal import Journal, Notes
from cogs.campaigns.privacy import Privacy
from cogs.campaigns.questions import Questions
from cogs.campaigns.safety import Safety
from cogs.campaigns.sessions import Sessions
from cogs.campaigns.undo import Undo
from cogs.campaigns.voices import Voices
from cogs.campaigns.waiting import Waiting
from cogs.characters.commands import Characters
from cogs.characters.show import Sheets
from cogs.dice.commands import Rolls
from cogs.dungeons.commands import Dungeons
from cogs.encounters.commands import Encounters
from cogs.heroes.commands import Heroes
from cogs.hit_dex_wit.commands import HitDexWit
from cogs.items.coins import Coins
from cogs.items.commands import Items
from cogs.lore.commands import Lores
from cogs.party.commands import Party
from cogs.pictures.handouts import Handouts
from cogs.rest_and_xp.commands import RestAndXp
from cogs.saves.calls import Calls
from cogs.saves.harm import Harms
from cogs.saves.saves import Saves
from cogs.solo.commands import Solo
from cogs.solo.oracle import Oracle
from cogs.time.clock_panel import Clocks
from cogs.time.commands import Time, Turns
from cogs.world.locations import Locations
from cogs.world.npcs import Npcs
from cogs.world.random_tables import Tables
from cogs.world.treasure import Treasure

COGS: list[type[Cog]] = [
    Saves,
    Rolls,
    Sheets,
    Characters,
    Items,
    Coins,
    Treasure,
    Harms,
    RestAndXp,
    Party,
    Calls,
    Encounters,
    Turns,
    Time,
    Clocks,
    Npcs,
    Locations,
    Lores,
    Tables,
    Dungeons,
    Solo,
    Oracle,
    Sessions,
    Questions,
    Waiting,
    CatchingUp,
    Safety,
    Campaigns,
    Undo,
    Journal,
    Notes,
    Voices,
    Handouts,
    Privacy,
    HitDexWit,
    Heroes,
    Books,
]
