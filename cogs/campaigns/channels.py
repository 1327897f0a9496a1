"""Which campaign a channel plays, and who may change that."""

from msgspec.structs import replace

from cogs.core.context import Context
from cogs.core.markup import bold, mention
from cogs.core.referees import on_a_server
from data.records.campaign import Campaign
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.text import fold, listed


def require_organiser(ctx: Context) -> None:
    """Those who manage the server can always arrange its campaigns, even if no longer referees."""
    if not ctx.caller.manager:
        ctx.require_referee()


def referees_line(ctx: Context) -> str:
    if referees := ctx.campaign.referees or ctx.campaign.preparers:
        ctx.read_players(referees)
        names = listed([_name(ctx, id) for id in referees])
    elif not on_a_server(ctx.caller.place):
        names = tr("whoever set up the game")
    elif ctx.campaign.vacant:
        names = tr("nobody, until a server manager names one with \v/campaign referee")
    else:
        names = tr("members with Manage Server, until one of them prepares something secret")
    return f"{bold(tr('Referees'))} {names}"


def _name(ctx: Context, user: int) -> str:
    """Discord knows the name of a referee who has yet to play in this campaign."""
    name = ctx.name_of(user)
    return name if user == ctx.user or ctx.player(user) else mention(user, name)


def name_taken(ctx: Context, campaign: Campaign) -> bool:
    others = (each for each in ctx.ledger.campaigns() if each.id != campaign.id)
    return any(fold(each.name) == fold(campaign.name) for each in others)


def require_free_name(ctx: Context, campaign: Campaign) -> None:
    if name_taken(ctx, campaign):
        raise Refusal(
            tr("A campaign here is called {name} already; pick another name.", name=campaign.name)
        )


def require_room(ctx: Context) -> None:
    count = len(ctx.ledger.campaigns())
    limits.up_to(
        count + 1, limits.CAMPAIGNS, "The limit is {limit} campaigns on a server; delete one first."
    )


def found(ctx: Context, campaign: Campaign) -> None:
    require_free_name(ctx, campaign)
    require_room(ctx)
    play_here(ctx, campaign)


def play_here(ctx: Context, campaign: Campaign, everywhere: bool = False) -> None:
    """Bind this channel. The rest of the command, its journal entry too, is in that campaign."""
    here = ctx.caller.place.channel
    others = [each for each in ctx.ledger.campaigns() if each.id != campaign.id]
    for other in others:
        channels = tuple(each for each in other.channels if each != here)
        ctx.put(replace(other, channels=channels, default=other.default and not everywhere))
    channels = tuple(dict.fromkeys((*campaign.channels, here)))
    bound = len(channels) + sum(len(other.channels) for other in others)
    limits.up_to(
        bound,
        limits.CHANNELS,
        "The limit is {limit} bound channels; use “everywhere” for one campaign.",
    )
    campaign = replace(campaign, channels=channels, default=campaign.default or everywhere)
    ctx.ledger.campaign = ctx.put(campaign)
