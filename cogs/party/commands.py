"""/party: who is in it, and a board that keeps itself up to date."""

from typing import Annotated

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.core.markup import RULE, bold, icon, link, sections, small
from cogs.encounters import scars
from cogs.items import followers, loot
from cogs.party import printing, splitting
from cogs.players import actors, roster, words
from cogs.players.actors import Who
from cogs.time.words import time_of
from data.formats.preparation import monster
from data.records.base import EVERYONE, new_id
from data.records.campaign import Posted
from data.records.characters import Character
from data.records.things import Follower
from data.repositories import groups
from rules import limits
from rules.language import tr, trn
from rules.ozr import gear, monsters
from rules.ozr.adventurer import Adventurer, Trait
from rules.ozr.followers import UNTOLD
from rules.refusal import Refusal
from rules.text import find, labelled, listed


class Party(GroupCog, name="party", description="The adventurers who travel together"):
    @command("Show the party")
    def show(self, ctx: Context) -> Card:
        return board(ctx, False)

    @command("Post a board of the party that keeps itself up to date")
    def pin(self, ctx: Context) -> Card:
        ctx.require_posting()
        boards = [each for each in ctx.owned(Posted, EVERYONE) if each.view == board.to(True)]
        ctx.log(tr("A board of the party is posted"))
        ctx.make_room(boards, limits.BOARDS)
        return board(ctx, True)

    @command("Get the party's sheets as a PDF, for an evening round a table", name="print")
    def print_sheets(self, ctx: Context) -> Card:
        return printing.card(ctx)

    @command("See what the party holds in common, and take from it")
    def stash(self, ctx: Context) -> Card:
        return loot.show(ctx, loot.STASH)

    @command("Take on a hireling or a mule")
    def hire(
        self,
        ctx: Context,
        name: Annotated[str, Option("What they are called")],
        wage: Annotated[int, Option("Coins a day, paid at dawn", most=limits.NUMBER)] = 0,
        traits: Annotated[str, Option("Up to six, as in: Strong, Tough", most=limits.TEXT)] = "",
        eats: Annotated[bool, Option("False for one who grazes, or finds their own food")] = True,
    ) -> Card:
        followers.require_say(ctx)
        person = monsters.as_foe(monster({"name": name, "traits": traits}))
        if not traits and ctx.referee:  # a player could read any NPC's traits by hiring it
            person = replace(person, traits=_prepared_traits(ctx, name) or person.traits)
        now = roster.clock(ctx).now
        hired = Follower(id=new_id(), person=person, wage=wage, eats=eats, hired_at=now)
        hired = replace(hired, group=groups.id_here(ctx.ledger))
        for other in ctx.owned(Follower, EVERYONE):
            if clash := other.rivalry(hired):
                raise Refusal(clash)
        ctx.log(news := tr("{name} joins the party as a follower", name=hired.name), recap=True)
        return followers.draw(ctx.add(hired), news, small(tr("\v/item give loads their pack.")))

    @command("Let a hireling or a mule go; their pack goes to the stash")
    def dismiss(self, ctx: Context, name: Annotated[str, Option("Who", followers.names)]) -> Card:
        followers.require_say(ctx)
        missing = tr("No follower is called “{name}”; see \v/party show.", name=name)
        leaver = find(name, followers.everyone(ctx), missing, lambda each: each.name)
        ctx.delete(leaver)
        owed = trn("They are still owed {n} coin.", "They are still owed {n} coins.", leaver.owed)
        lines = [owed] if leaver.owed else []
        if pack := leaver.person.items:
            loot.stow(ctx, items=pack)
            lines.append(
                tr("To the stash: {things}", things=listed([*map(words.stack_name, pack)]))
            )
        ctx.log(title := tr("{name} leaves the party", name=leaver.name), *lines, recap=True)
        return Card(title, lines, tone="sheet")

    @command("Rejoin the party")
    def join(self, ctx: Context, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        return _join(ctx, who)

    @command("Sit out: no calls, rations, loot or xp until you rejoin")
    def leave(self, ctx: Context, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        if not roster.in_party(ctx, who):
            raise Refusal(
                tr("{name} is not in the party; \v/party join brings them in.", name=who.name)
            )
        with roster.regrouping(ctx, who.owner):
            ctx.put(replace(who, sitting_out=True))
        lines = [small(tr("\v/party join brings them back."))]
        return Card(tr("{name} sits out", name=who.name), lines, tone="sheet")


@action(action_ids.follower_traits, referee=True)
def use_prepared_traits(ctx: Context, id: int) -> Card:
    if (follower := followers.by_id(ctx, id)).person.traits != UNTOLD:
        raise gone()
    if not (traits := _prepared_traits(ctx, follower.name)):
        raise Refusal(
            tr("No NPC with traits is called {name}; see \v/npc list.", name=follower.name)
        )
    follower = ctx.put(replace(follower, person=replace(follower.person, traits=traits)))
    ctx.log(tr("The referee gives {name} their traits", name=follower.name))
    return followers.draw(follower)


def _prepared_traits(ctx: Context, name: str) -> tuple[Trait, ...]:
    """The traits of the NPC of that name, which a referee is making public."""
    ctx.require_referee()
    npc = scars.prepared(ctx, name)
    return monsters.as_foe(npc).traits if npc else ()


@action(action_ids.party_back)
def bring_back(ctx: Context, id: int) -> Card:
    who = actors.require_playable(ctx, actors.clicked(ctx, id, Adventurer))
    return _join(ctx, who)


def _join(ctx: Context, who: Character) -> Card:
    if roster.in_party(ctx, who):
        raise Refusal(tr("{name} is in the party already; see \v/party show.", name=who.name))
    before = roster.member(ctx, who.owner)
    roster.activate(ctx, replace(who, sitting_out=False))
    return roster.with_leaver(
        ctx, before, Card(tr("{name} joins the party", name=who.name), tone="sheet")
    )


def party_lines(ctx: Context) -> list[str]:
    lines, here = [], groups.here(ctx.ledger)
    for group in groups.in_turn(ctx.ledger):
        if group:
            there = link(ctx.caller.place.home, group.channel)
            lines += [RULE, f"{bold(tr('Apart from the rest'))} {there}"]
        lines += [line for each in roster.party(ctx) for line in _member(each)]
        if group in (None, here):  # whom another group has hired is its own news
            lines += followers.lines(ctx)
    adventurers = roster.actives(ctx.all(Character), Adventurer).values()
    if resting := [each.name for each in adventurers if each.sitting_out and each.sheet.alive]:
        lines.append(small(tr("Sitting out: {names}", names=listed(resting))))
    return lines or [tr("Nobody yet. \v/character new makes an adventurer.")]


@action("party")
def board(ctx: Context, live: bool) -> Card:
    now = icon("time", time_of(roster.clock(ctx).now))
    note = words.dotted(now, tr("keeps itself up to date") if live else "")
    return Card(
        tr("The party"),
        sections([small(note)], party_lines(ctx)),
        [*followers.menu(ctx), *splitting.rows(ctx)],
        "sheet",
        view=board.to(live),
        live=live,
    )


def _member(character: Character) -> list[str]:
    sheet = character.adventurer
    details = words.dotted(
        tr("xp {n}", n=sheet.xp),
        tr("coins {n}", n=sheet.coins),
        tr("lights {n}", n=gear.lights(sheet)),
        trn("food {n} day", "food {n} days", gear.days_of_food(sheet)),
    )
    return [labelled(bold(character.name), words.brief(sheet)), small(details)]
