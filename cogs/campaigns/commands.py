"""/campaign: several games on one server, their referees and their house rules."""

from typing import Annotated, Literal

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs.campaigns import archive, deletion
from cogs.campaigns.channels import (
    found,
    play_here,
    referees_line,
    require_free_name,
    require_organiser,
)
from cogs.core import deadlines, speech
from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.context import Context, Person, Upload
from cogs.core.markup import bold, link, small
from cogs.core.referees import founded_by
from cogs.time import terrains
from cogs.time.words import span
from data import languages
from data.records.base import new_id
from data.records.campaign import Campaign
from rules import limits
from rules.language import tr, trc, trn
from rules.ozr.house import HouseRules, with_terrain
from rules.refusal import Refusal
from rules.text import find, listed


def _names(ctx: Context) -> list[str]:
    return [campaign.name for campaign in ctx.ledger.campaigns()]


def _languages(_: Context) -> list[str]:
    return languages.names()


class Campaigns(GroupCog, name="campaign", description="Games, referees and house rules"):
    @command("Begin another campaign, played in this channel")
    def new(self, ctx: Context, name: Annotated[str, Option("Its name")]) -> Card:
        require_organiser(ctx)
        before = ctx.campaign.name
        campaign = Campaign(id=new_id(), name=name, language=ctx.reader.code)
        found(ctx, founded_by(campaign, ctx.caller.place, ctx.caller.manager))
        ctx.log(tr("The campaign {name} begins", name=name), kind="final")
        back = small(tr("{name} is kept as it was; \v/campaign use brings it back.", name=before))
        return Card(tr("This channel now plays {name}", name=name), [referees_line(ctx), back])

    @command("Play another of this server's campaigns in this channel")
    def use(
        self,
        ctx: Context,
        name: Annotated[str, Option("Which campaign", _names)],
        everywhere: Annotated[
            bool, Option("Also in every channel that has no campaign of its own")
        ] = False,
    ) -> Card:
        require_organiser(ctx)
        missing = tr("No campaign is called “{name}”; see \v/campaign show.", name=name)
        campaign = find(name, ctx.ledger.campaigns(), missing, lambda each: each.name)
        if not ctx.caller.manager and (everywhere or not ctx.referees(campaign)):
            raise Refusal(
                tr("That affects a campaign that you do not referee; ask a server manager.")
            )
        play_here(ctx, campaign, everywhere)
        title = (
            tr("This server now plays {name}", name=campaign.name)
            if everywhere
            else tr("This channel now plays {name}", name=campaign.name)
        )
        ctx.log(title, kind="final")
        return Card(title)

    @command("Name a referee; once any is named, only those named are referees")
    def referee(
        self,
        ctx: Context,
        member: Annotated[Person | None, Option("Who; yourself, if left out")] = None,
        remove: Annotated[bool, Option("Take them off the list")] = False,
    ) -> Card:
        require_organiser(ctx)
        member, named = member or ctx.person, ctx.campaign.referees
        if (member.id in named) != remove:
            raise Refusal(
                tr("{name} is not a named referee; see \v/campaign show.", name=member.name)
                if remove
                else tr("{name} is a referee already; see \v/campaign show.", name=member.name)
            )
        named = tuple(id for id in named if id != member.id) + ((member.id,) if not remove else ())
        limits.up_to(
            len(named), limits.REFEREES, "The limit is {limit} referees; remove one first."
        )
        player = ctx.remember(member)
        if remove:  # or they would go on reading the referees' own channel
            ctx.put(replace(player, places=()))
        _keep(ctx, ctx.campaign.with_referees(named))
        title = (
            tr("{name} is no longer a referee", name=member.name)
            if remove
            else tr("{name} is now a referee", name=member.name)
        )
        # The command may be given where nobody looks, so the next recap tells of it too.
        ctx.log(title, kind="final", recap=True)
        return Card(title, [referees_line(ctx)])

    @command("Change the house rules or the name; with no options, show them", referee=True)
    def rules(
        self,
        ctx: Context,
        useful: Annotated[
            bool | None,
            Option("Rest raises luck only to the number of useful traits", name="useful-traits"),
        ] = None,
        units: Annotated[Literal["miles", "km"] | None, Option("What distances are in")] = None,
        terrain: Annotated[str, Option("A terrain to add or change", terrains.names)] = "",
        distance: Annotated[
            int | None, Option("Its distance in a travel turn; 0 removes it")
        ] = None,
        name: Annotated[str, Option("A new name for the campaign")] = "",
        due: deadlines.Due = "",
        language: Annotated[
            str, Option("The language of the cards that everyone sees", _languages)
        ] = "",
        notify: Annotated[
            bool | None, Option("A deadline's reminder notifies those who have not answered")
        ] = None,
    ) -> Card:
        if bool(terrain) != (distance is not None):
            raise Refusal(tr("“terrain” and “distance” go together; give both."))
        house = ctx.campaign.rules
        if distance is not None:
            house = with_terrain(house, terrains.as_stored(ctx, terrain), distance)
        house = replace(house, units=units or house.units, due=deadlines.allowed(ctx, due))
        house = house if useful is None else replace(house, only_useful_traits=useful)
        house = house if notify is None else replace(house, notify=notify)
        changed = replace(ctx.campaign, rules=house, name=name or ctx.campaign.name)
        if language:
            changed = replace(changed, language=_language_called(language))
        if changed != ctx.campaign:
            require_free_name(ctx, changed)
            _keep(ctx, changed)
        speech.follow_the_campaign(ctx)
        lines = [*_house(house), *_language_line(changed, always=bool(language))]
        if due and house.due:
            deadlines.warn(ctx)
            lines.append(small(tr("This starts with the next call, harm or vote.")))
        elif due:
            lifted = deadlines.lift_all(ctx)
            none = (
                trn("none; {n} lifted", "none; {n} lifted", lifted)
                if lifted
                else trc("deadlines", "none")
            )
            lines.append(f"{bold(tr('Deadlines'))} {none}")
        return Card(tr("House rules of {name}", name=changed.name), lines)

    @command("Show this channel's campaign, its referees and its house rules")
    def show(self, ctx: Context) -> Card:
        campaign, home = ctx.campaign, ctx.caller.place.home
        channels = [link(home, each) for each in campaign.channels[:20] if home > 0]
        where = (
            [tr("every channel with no campaign of its own")] if campaign.default else []
        ) + channels
        others = [name for name in _names(ctx) if name != campaign.name]
        lines = [referees_line(ctx), *_house(campaign.rules), *_language_line(campaign)]
        if where and others:
            lines.append(f"{bold(tr('Played in'))} {listed(where)}")
        if others:
            lines.append(f"{bold(tr('Other campaigns'))} {listed(others)}")
        return Card(tr("Campaign: {name}", name=campaign.name), lines, private=True)

    @command("Get the whole campaign as a file", referee=True)
    def export(self, ctx: Context) -> Card:
        return archive.export(ctx)

    @command("Add a campaign from an exported file, and play it in this channel", name="import")
    def import_file(
        self, ctx: Context, file: Annotated[Upload, Option("A file from /campaign export")]
    ) -> Card:
        return archive.take_in(ctx, file)

    @command("Delete this channel's campaign, after confirming", referee=True)
    def delete(self, ctx: Context) -> Card:
        return deletion.confirm_deletion(ctx)


def _keep(ctx: Context, campaign: Campaign) -> None:
    ctx.ledger.campaign = ctx.put(campaign)


def _language_called(typed: str) -> str:
    if code := languages.code_called(typed):
        return code
    offered = listed(languages.names(), "or")
    raise Refusal(tr("I do not speak “{typed}”; pick {offered}.", typed=typed, offered=offered))


def _language_line(campaign: Campaign, always: bool = False) -> list[str]:
    code = languages.language_for(campaign.language).code
    if code == languages.ENGLISH.code and not always:
        return []
    return [f"{bold(tr('Language'))} {languages.name_of(code)}"]


def _house(house: HouseRules) -> list[str]:
    rest = (
        tr("raises luck up to the number of useful traits")
        if house.only_useful_traits
        else tr("raises luck up to the number of traits, crossed-out ones too")
    )
    distances = ", ".join(
        f"{terrains.called(each.name)} {each.distance}" for each in house.terrains
    )
    travel = (
        tr("in miles a turn: {distances}", distances=distances)
        if house.units == "miles"
        else tr("in km a turn: {distances}", distances=distances)
    )
    due = tr("{time} for each answer", time=span(house.due)) if house.due else ""
    return [
        f"{bold(tr('Rest'))} {rest}",
        f"{bold(tr('Travel'))} {travel}",
        small(tr("The distances are ours, not OZR's.")),
        *([f"{bold(tr('Deadlines'))} {due}"] if due else []),
        *([tr("A deadline's reminder notifies those who allow it.")] if house.notify else []),
    ]
