"""/rest and /xp, for one adventurer or, at a referee's word, the whole party."""

from typing import Annotated, TypeAlias

from discord.ext.commands import Cog
from msgspec.structs import replace

from cogs import roster
from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.markup import arrow, bold, small
from cogs.core.table import Table
from cogs.ozr import sheet, words
from cogs.ozr.harm import lapse_offers
from cogs.referee.time import checks, upkeep
from cogs.roster import Who
from data.records.characters import Character
from rules.gamebook import effects
from rules.gamebook.hero import Hero
from rules.ozr import clock as time
from rules.ozr import fatigue, growth, rest
from rules.ozr.adventurer import Adventurer
from rules.ozr.rest import Length
from rules.refusal import Refusal

Party: TypeAlias = Annotated[bool, Option("For the whole party; only a referee may")]


class Recovery(Cog):
    @command("Rest: a night gives 1 luck, and a week with care restores a trait")
    def rest(
        self,
        table: Table,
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
        if _for_party(table, party, character):
            return _party_rest(table, length, care, safe)
        who = roster.acting(table, character, Adventurer)
        who, lines = _rest(table, who, length, care)
        if who.party_rest_until == roster.clock(table).now:
            lines.append(
                small("The party's rest gave you this night already; /undo if it was a mistake.")
            )
        return Card(f"{who.name} rests for a {length}", lines, sheet.choice_rows(who))

    @command("Give xp; more xp than traits brings a new trait")
    def xp(
        self,
        table: Table,
        amount: Annotated[int, Option("How much; 1 if not given", least=1)] = 1,
        party: Party = False,
        character: Who = "",
    ) -> Card:
        if _for_party(table, party, character):
            return Card(
                f"The party gains {amount} xp", give_xp(table, roster.whole_party(table), amount)
            )
        hero_only = not roster.active(table, Adventurer) and roster.active(table, Hero)
        who = roster.acting(table, character, None if character or hero_only else Adventurer)
        if isinstance(who.sheet, Hero):
            hero, _ = effects.gain(who.sheet, "XP", amount)
            table.put(who.with_sheet(hero))
            return Card(f"{who.name} gains {amount} XP", [arrow("XP", who.sheet.xp, hero.xp)])
        who, lines = words.update(table, who, growth.gain_xp(who.adventurer, amount))
        return Card(f"{who.name} gains {amount} xp", lines, sheet.choice_rows(who))


def give_xp(table: Table, party: list[Character], amount: int) -> list[str]:
    lines = words.update_all(table, [(e, growth.gain_xp(e.adventurer, amount)) for e in party])
    _offer_choices(table, "trait")
    return lines


def _for_party(table: Table, party: bool, character: str) -> bool:
    if party:
        table.require_referee()
        if character:
            raise Refusal("“party” and “character” cannot go together; give only one of them.")
    return party


def _offer_choices(table: Table, what: str) -> None:
    if any(what in sheet.due(each.adventurer) for each in roster.party(table)):
        table.posts.append(sheet.party_choices(table))


def _rest(table: Table, who: Character, length: Length, care: bool) -> tuple[Character, list[str]]:
    house = table.campaign.rules
    rested = rest.rest(who.adventurer, length, care, house)
    lapse_offers(table, who)
    who, lines = words.update(table, fatigue.rested(who, roster.clock(table).now), rested)
    if rest.recoveries(rested):
        lines.append("A crossed-out trait comes back")
    return who, lines or [f"Luck stays {rested.luck} (full)"]


def _party_rest(table: Table, length: Length, care: bool, safe: bool) -> Card:
    until = time.next_dawn(roster.clock(table).now, rest.NIGHTS[length])
    lines = []
    for each in roster.whole_party(table):
        if each.adventurer.harms:
            notes = ["has harm to settle first (/waiting), and can then /rest"]
        else:
            _, notes = _rest(table, replace(each, party_rest_until=until), length, care)
        lines.append(f"{bold(each.name)}: {', '.join(notes)}")
    news, called = upkeep.advance(table, until, sleeping=True, fed=safe)
    title = f"The party rests for a {length}"
    table.log(title, *lines, *news)
    table.posts += called
    if called and length == "week":
        news.append(small("If someone feeds them, /undo and add safe:true."))
    _offer_choices(table, "recovery")
    if not safe:
        table.posts.append(checks.record(table, [time.check(table.dice, until)]))
    return Card(title, [*lines, *news, small(upkeep.time_of(until))])
