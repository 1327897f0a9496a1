"""/rest and /xp, for one adventurer or, at a referee's word, the whole party."""

from dataclasses import replace
from typing import Annotated, TypeAlias

from discord.ext.commands import Cog

from cogs.adventurers import sheet
from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.core.markup import arrow, icon, link, small
from cogs.encounters import fight
from cogs.heroes import commands as heroes
from cogs.players import actors, roster, words
from cogs.players.actors import Who
from cogs.time import camp
from data.records.characters import Character
from rules.gamebook import printed
from rules.gamebook.hero import Hero
from rules.language import tr
from rules.ozr import growth
from rules.ozr.adventurer import Adventurer, crossed_out
from rules.ozr.rest import Length
from rules.refusal import Refusal
from rules.text import shorten

Party: TypeAlias = Annotated[bool, Option("For the whole party; only a referee may")]


class RestAndXp(Cog):
    @command("Rest: a night gives 1 luck, and a week with care restores a trait")
    def rest(
        self,
        ctx: Context,
        length: Annotated[Length, Option("How long; a night if not given")] = "night",
        care: Annotated[
            bool, Option("Whether a week's rest has proper care; it does if not given")
        ] = True,
        party: Party = False,
        safe: Annotated[
            bool, Option("For a party: somewhere safe, with no check and no rations")
        ] = False,
        character: Who = "",
    ) -> Card:
        if _for_party(ctx, party, character):
            return camp.rest_party(ctx, length, care, safe)
        if _means_a_hero(ctx, character):
            raise Refusal(
                tr("Gamebook heroes do not rest; when your book gives Vigor, use \v/hero gain.")
            )
        return _rest(ctx, actors.acting(ctx, character, Adventurer), length, care)

    @command("Give xp; more xp than traits brings a new trait")
    def xp(
        self,
        ctx: Context,
        amount: Annotated[int, Option("How much; 1 if not given", least=1)] = 1,
        party: Party = False,
        character: Who = "",
    ) -> Card:
        if _for_party(ctx, party, character):
            title = icon("xp", tr("The party gains {n} xp", n=amount))
            return Card(title, give_xp(ctx, roster.all_groups(ctx), amount), tone="sheet")
        who = actors.seen(ctx, character) if character else actors.in_play(ctx)
        if isinstance(who.sheet, Hero):
            hero, _ = printed.gain(heroes.ready(ctx, who).hero, "XP", amount)
            ctx.put(who.with_sheet(hero))
            title = icon("xp", tr("{name} gains {n} XP", name=who.name, n=amount))
            return Card(title, [arrow(tr("XP"), who.sheet.xp, hero.xp)], tone="sheet")
        actors.require_playable(ctx, who)
        gain = who, growth.gain_xp(who.adventurer, amount)
        who, lines = words.update(ctx, *gain)
        lines += _why_xp_fell([gain])
        title = icon("xp", tr("{name} gains {n} xp", name=who.name, n=amount))
        return Card(title, lines, sheet.choice_rows(who), "sheet")


def _rest(ctx: Context, who: Character, length: Length, care: bool) -> Card:
    _require_quiet(ctx, who)
    who, lines = camp.rest_one(ctx, who, length, care)
    if who.party_rest_until == roster.clock(ctx).now:
        lines.append(
            small(tr("The party's rest gave you this night already; \v/undo if it was a mistake."))
        )
    rows = sheet.choice_rows(who)
    if length == "night" and crossed_out(who.adventurer.traits):
        lines.append(small(tr("A crossed-out trait takes a week: \v/rest length:week.")))
        rows.append([Button(tr("Rest for a week"), _rest_a_week.to(who.id, _wounds(who)))])
    title = (
        tr("{name} rests for a night", name=who.name)
        if length == "night"
        else tr("{name} rests for a week", name=who.name)
    )
    return Card(icon("exhaustion", title), lines, rows, "sheet")


@action("rest-week")
def _rest_a_week(ctx: Context, id: int, wounds: str) -> Card:
    who = actors.require_playable(ctx, actors.clicked(ctx, id, Adventurer))
    if wounds != _wounds(who):
        raise gone()
    return replace(_rest(ctx, who, "week", care=True), fresh=True)


def _wounds(who: Character) -> str:
    """A week's rest changes this, so a second press is not a second week."""
    return key(
        [each.label for each in crossed_out(who.adventurer.traits)], who.adventurer.recoveries_due
    )


def _why_xp_fell(gains: list[tuple[Character, Adventurer]]) -> list[str]:
    if any(len(after.traits) > len(who.adventurer.traits) for who, after in gains):
        return [small(tr("More xp than traits brings a new trait, and xp starts again."))]
    return []


def give_xp(ctx: Context, party: list[Character], amount: int) -> list[str]:
    gains = [(each, growth.gain_xp(each.adventurer, amount)) for each in party]
    lines = words.update_all(ctx, gains) + _why_xp_fell(gains)
    if any("trait" in sheet.due(each.adventurer) for each in roster.everyone(ctx)):
        ctx.posts.append(sheet.party_choices(ctx))
    return lines


def _for_party(ctx: Context, party: bool, character: str) -> bool:
    if party:
        ctx.require_referee()
        if character:
            raise Refusal(tr("“party” and “character” cannot go together; give only one of them."))
    return party


def _means_a_hero(ctx: Context, character: str) -> bool:
    if character:
        return isinstance(actors.named(ctx, character).sheet, Hero)
    if roster.active(ctx, Adventurer) or actors.borrowed(ctx):
        return False
    player = ctx.player(ctx.user)
    return bool(roster.active(ctx, Hero) or (player and player.last == "book"))


def _require_quiet(ctx: Context, who: Character) -> None:
    """Only a referee's word gives rest in the middle of danger."""
    if ctx.referee and not actors.plays(ctx, who):
        return
    in_party = roster.in_party(ctx, who)
    for encounter in camp.fights(ctx):
        if not in_party and who.id not in encounter.present:
            continue
        foes = shorten(fight.names([f for f in encounter.foes if f.fate == "standing"]), 100)
        # Another channel's foes may be its secret.
        if encounter.channel == ctx.caller.channel:
            raise Refusal(
                tr(
                    "The encounter with {foes} is under way; "
                    "rest once a referee has used \v/encounter end.",
                    foes=foes,
                )
            )
        raise Refusal(
            tr(
                "The encounter in {channel} is under way; "
                "rest once a referee has used \v/encounter end.",
                channel=link(ctx.caller.place.home, encounter.channel),
            )
        )
    if in_party and roster.clock(ctx).broken_rest:
        raise Refusal(
            tr(
                "The party's rest was disturbed; a referee says whether it counts, from \v/time "
                "show."
            )
        )
