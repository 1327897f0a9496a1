"""/rest and /xp, for one adventurer or, at a referee's word, the whole party."""

from typing import Annotated, TypeAlias

from discord.ext.commands import Cog

from cogs import actors, roster
from cogs.actors import Who
from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.markup import arrow, link, small
from cogs.core.table import Table
from cogs.gamebook import heroes
from cogs.ozr import sheet, words
from cogs.referee.encounters import fight
from cogs.referee.time import camp
from data.records.characters import Character
from rules.gamebook import printed
from rules.gamebook.hero import Hero
from rules.ozr import growth
from rules.ozr.adventurer import Adventurer, crossed_out
from rules.ozr.rest import Length
from rules.refusal import Refusal
from rules.text import shorten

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
            return camp.rest_party(table, length, care, safe)
        if _means_a_hero(table, character):
            raise Refusal(
                "Gamebook heroes do not rest; when your book gives Vigor, use \v/hero gain."
            )
        who = actors.acting(table, character, Adventurer)
        _require_quiet(table, who)
        who, lines = camp.rest_one(table, who, length, care)
        if who.party_rest_until == roster.clock(table).now:
            lines.append(
                small("The party's rest gave you this night already; \v/undo if it was a mistake.")
            )
        if length == "night" and crossed_out(who.adventurer.traits):
            lines.append(small("A crossed-out trait takes a week: \v/rest length:week."))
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
        who = actors.seen(table, character) if character else actors.in_play(table)
        if isinstance(who.sheet, Hero):
            hero, _ = printed.gain(heroes.ready(table, who).hero, "XP", amount)
            table.put(who.with_sheet(hero))
            return Card(f"{who.name} gains {amount} XP", [arrow("XP", who.sheet.xp, hero.xp)])
        actors.require_playable(table, who)
        who, lines = words.update(table, who, growth.gain_xp(who.adventurer, amount))
        return Card(f"{who.name} gains {amount} xp", lines, sheet.choice_rows(who))


def give_xp(table: Table, party: list[Character], amount: int) -> list[str]:
    lines = words.update_all(table, [(e, growth.gain_xp(e.adventurer, amount)) for e in party])
    if any("trait" in sheet.due(each.adventurer) for each in roster.party(table)):
        table.posts.append(sheet.party_choices(table))
    return lines


def _for_party(table: Table, party: bool, character: str) -> bool:
    if party:
        table.require_referee()
        if character:
            raise Refusal("“party” and “character” cannot go together; give only one of them.")
    return party


def _means_a_hero(table: Table, character: str) -> bool:
    if character:
        return isinstance(actors.named(table, character).sheet, Hero)
    if roster.active(table, Adventurer) or actors.borrowed(table):
        return False
    player = table.player(table.user)
    return bool(roster.active(table, Hero) or (player and player.last == "book"))


def _require_quiet(table: Table, who: Character) -> None:
    """Only a referee's word gives rest in the middle of danger."""
    if table.referee and not actors.plays(table, who):
        return
    in_party = roster.in_party(table, who)
    for encounter in camp.fights(table):
        if not in_party and who.id not in encounter.present:
            continue
        foes = shorten(fight.names([f for f in encounter.foes if f.fate == "standing"]), 100)
        # Another channel's foes may be its secret.
        which = (
            f"with {foes}"
            if encounter.channel == table.caller.channel
            else f"in {link(table.caller.place.home, encounter.channel)}"
        )
        raise Refusal(
            f"The encounter {which} is under way; rest once a referee has used \v/encounter end."
        )
    if in_party and roster.clock(table).broken_rest:
        raise Refusal(
            "The party's rest was disturbed; a referee says whether it counts, from \v/time show."
        )
