"""/party: who is in it, and a board that keeps itself up to date."""

from typing import Annotated

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs import actors, roster
from cogs.actors import Who
from cogs.core.actions import action, gone
from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.markup import bold, small
from cogs.core.table import Table
from cogs.ozr import followers, loot, words
from cogs.referee.encounters import scars
from cogs.referee.time.words import time_of
from data.files.preparation import monster
from data.records.base import EVERYONE, new_id
from data.records.campaign import Posted
from data.records.characters import Character
from data.records.things import Follower
from rules import limits
from rules.ozr import gear, monsters
from rules.ozr.adventurer import Adventurer, Trait
from rules.ozr.followers import UNTOLD
from rules.refusal import Refusal
from rules.text import count, find, listed


class Party(GroupCog, name="party", description="The adventurers who travel together"):
    @command("Show the party")
    def show(self, table: Table) -> Card:
        return board(table, False)

    @command("Post a board of the party that keeps itself up to date")
    def pin(self, table: Table) -> Card:
        table.require_posting()
        boards = [each for each in table.owned(Posted, EVERYONE) if each.view == board.to(True)]
        table.log("A board of the party is posted")
        table.make_room(boards, limits.BOARDS)
        return board(table, True)

    @command("See what the party holds in common, and take from it")
    def stash(self, table: Table) -> Card:
        return loot.show(table, loot.STASH)

    @command("Take on a hireling or a mule")
    def hire(
        self,
        table: Table,
        name: Annotated[str, Option("What they are called")],
        wage: Annotated[int, Option("Coins a day, paid at dawn", most=limits.NUMBER)] = 0,
        traits: Annotated[str, Option("Up to six, as in: Strong, Tough", most=limits.TEXT)] = "",
        eats: Annotated[bool, Option("False for one who grazes, or finds their own food")] = True,
    ) -> Card:
        followers.require_say(table)
        person = monsters.as_foe(monster({"name": name, "traits": traits}))
        if not traits and table.referee:  # a player could read any NPC's traits by hiring it
            person = replace(person, traits=_prepared_traits(table, name) or person.traits)
        now = roster.clock(table).now
        hired = Follower(id=new_id(), person=person, wage=wage, eats=eats, hired_at=now)
        for other in followers.everyone(table):
            if clash := other.rivalry(hired):
                raise Refusal(clash)
        table.log(news := f"{hired.name} joins the party as a follower", recap=True)
        return followers.draw(table.add(hired), news, small("\v/item give loads their pack."))

    @command("Let a hireling or a mule go; their pack goes to the stash")
    def dismiss(self, table: Table, name: Annotated[str, Option("Who", followers.names)]) -> Card:
        followers.require_say(table)
        missing = f"No follower is called “{name}”; see \v/party show."
        leaver = find(name, followers.everyone(table), missing, lambda each: each.name)
        table.delete(leaver)
        lines = [f"They are still owed {count(leaver.owed, 'coin')}."] if leaver.owed else []
        if pack := leaver.person.items:
            loot.stow(table, items=pack)
            lines.append(f"To the stash: {listed(list(map(words.stack_name, pack)))}")
        table.log(title := f"{leaver.name} leaves the party", *lines, recap=True)
        return Card(title, lines)

    @command("Rejoin the party")
    def join(self, table: Table, character: Who = "") -> Card:
        who = actors.acting(table, character, Adventurer)
        return _join(table, who)

    @command("Sit out: no calls, rations, loot or xp until you rejoin")
    def leave(self, table: Table, character: Who = "") -> Card:
        who = actors.acting(table, character, Adventurer)
        if who not in roster.party(table):
            raise Refusal(f"{who.name} is not in the party; \v/party join brings them in.")
        with roster.regrouping(table, who.owner):
            table.put(replace(who, sitting_out=True))
        return Card(f"{who.name} sits out", [small("\v/party join brings them back.")])


@action(followers.use_prepared_traits, referee=True)
def use_prepared_traits(table: Table, id: int) -> Card:
    if (follower := followers.by_id(table, id)).person.traits != UNTOLD:
        raise gone()
    if not (traits := _prepared_traits(table, follower.name)):
        raise Refusal(f"No NPC with traits is called {follower.name}; see \v/npc list.")
    follower = table.put(replace(follower, person=replace(follower.person, traits=traits)))
    table.log(f"The referee gives {follower.name} their traits")
    return followers.draw(follower)


def _prepared_traits(table: Table, name: str) -> tuple[Trait, ...]:
    """The traits of the NPC of that name, which a referee is making public."""
    table.require_referee()
    npc = scars.prepared(table, name)
    return monsters.as_foe(npc).traits if npc else ()


@action(roster.bring_back)
def bring_back(table: Table, id: int) -> Card:
    who = actors.require_playable(table, actors.clicked(table, id, Adventurer))
    return _join(table, who)


def _join(table: Table, who: Character) -> Card:
    if roster.in_party(table, who):
        raise Refusal(f"{who.name} is in the party already; see \v/party show.")
    before = roster.member(table, who.owner)
    roster.activate(table, replace(who, sitting_out=False))
    return roster.with_leaver(table, before, Card(f"{who.name} joins the party"))


def party_lines(table: Table) -> list[str]:
    lines = [line for each in roster.party(table) for line in _member(each)]
    lines += followers.lines(table)
    adventurers = roster.actives(table.all(Character), Adventurer).values()
    if resting := [each.name for each in adventurers if each.sitting_out and each.sheet.alive]:
        lines.append(small(f"Sitting out: {listed(resting)}"))
    return lines or ["Nobody yet. \v/character new makes an adventurer."]


@action("party")
def board(table: Table, live: bool) -> Card:
    note = time_of(roster.clock(table).now) + (" · keeps itself up to date" if live else "")
    return Card(
        "The party",
        [*party_lines(table), small(note)],
        followers.menu(table),
        view=board.to(live),
        live=live,
    )


def _member(character: Character) -> list[str]:
    sheet = character.adventurer
    supplies = f"lights {gear.lights(sheet):,}", f"food {count(gear.days_of_food(sheet), 'day')}"
    details = " · ".join([f"xp {sheet.xp}", f"coins {sheet.coins:,}", *supplies])
    return [f"{bold(character.name)}: {words.brief(sheet)}", small(details)]
