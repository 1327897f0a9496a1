"""Splitting the party and rejoining it. Either is done in the channel where play goes on."""

import dataclasses

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, key, perform
from cogs.core.cards import Button, Card, Choice, Menu, Row, referee_card
from cogs.core.context import Context
from cogs.core.markup import small
from cogs.items import followers
from cogs.party import reports
from cogs.players import roster
from cogs.time import upkeep
from data.records.characters import Character
from data.records.referee import Group
from data.records.things import Follower
from data.repositories import dungeons, groups, regrouping
from rules import limits
from rules.language import tr, trn
from rules.refusal import Refusal
from rules.text import listed


def buttons(ctx: Context) -> list[Button]:
    apart, here = groups.every(ctx.ledger), groups.here(ctx.ledger)
    found = []
    if apart:
        found.append(Button(tr("Rejoin here"), _rejoin.to(_step(ctx)), icon="referee"))
    if not here and (apart or roster.everyone(ctx)[1:]):
        found.append(Button(tr("Split the party"), ask.to(), icon="referee"))
    return found


def rows(ctx: Context) -> list[Row]:
    """For the party's board."""
    some = Button(tr("Bring only some here"), _ask_who_comes.to(), icon="referee")
    return [buttons(ctx) + [some] * bool(groups.every(ctx.ledger))]


@action("rejoin-ask", referee=True)
def _ask_who_comes(ctx: Context) -> Card:
    """In private, as another group's followers may be its secret."""
    _require_step(ctx, step := _step(ctx))
    here = groups.here(ctx.ledger)
    others = [e for group in groups.in_turn(ctx.ledger) if group != here for e in _choices(ctx)]
    menu = Menu(tr("Who plays here?"), _bring_some.to(step), others, len(others))
    return referee_card(tr("Bring only some here"), [], [menu])


def _choices(ctx: Context) -> list[Choice]:
    return [
        *(Choice(e.name, str(e.id), ctx.name_of(e.owner)) for e in roster.shown_party(ctx)),
        *(Choice(e.name, str(e.id), tr("follower")) for e in followers.everyone(ctx)),
    ]


@action("split-ask", referee=True)
def ask(ctx: Context) -> Card:
    _require_no_group_here(ctx)
    choices = [choice for _ in groups.in_turn(ctx.ledger) for choice in _choices(ctx)]
    lines = [
        tr("Those you pick play here, and the rest in any other channel or thread."),
        small(tr("To keep what they find from the rest, do this in a private thread.")),
    ]
    menu = Menu(tr("Who plays here?"), _split.to(), choices, len(choices))
    return referee_card(tr("Split the party"), lines, [menu])


@action("split", referee=True)
def _split(ctx: Context) -> Card:
    _require_no_group_here(ctx)
    source, leavers, hired, everyone_goes = _picked(ctx)
    if not everyone_goes:
        limits.up_to(len(leavers), limits.PARTY, "The limit is {limit} in a group; pick fewer.")
        regrouping.split_off(ctx.ledger, source, [each.owner for each in leavers], hired)
    elif source:  # as when its thread is gone, or the campaign has moved to another server
        ctx.put(replace(source, channel=ctx.caller.channel))
    else:
        raise Refusal(tr("That would leave nobody behind; pick only those who go their own way."))
    names = [each.name for each in leavers] + [each.name for each in hired]
    title = trn(
        "{names} goes on alone", "{names} go their own way", len(names), names=listed(names)
    )
    ctx.log(title, recap=True)
    players = _let_in(ctx, leavers)
    lines = [
        roster.mentions(ctx, *players),
        small(tr("Moves, calls, fights and loot here are theirs alone. Time and xp are shared.")),
    ]
    rejoin = Button(tr("Rejoin here"), _rejoin.to(_step(ctx)), icon="referee")
    ctx.posts += [Card(title, lines, [[rejoin]], "sheet", pings=players), *_room(ctx)]
    note = tr("When they meet again, use \v/party show in the channel of those who wait.")
    return referee_card(tr("The party is split"), [note])


@action("rejoin", referee=True)
def _rejoin(ctx: Context, step: str) -> Card:
    _require_step(ctx, step)
    called = [_settle(ctx) for _ in groups.in_turn(ctx.ledger)]
    channels = [each.channel for each in groups.every(ctx.ledger)]
    while apart := groups.every(ctx.ledger):
        here = groups.here(ctx.ledger)
        regrouping.bring(ctx.ledger, None if here else apart[0], here)
    card = _together(ctx, tr("The party is together again"), called)
    ctx.posts += [offer for channel in channels for offer in reports.offer(ctx, channel)]
    return card


@action("rejoin-one", referee=True)
def _bring_some(ctx: Context, step: str) -> Card:
    _require_step(ctx, step)
    source, comers, hired, everyone_goes = _picked(ctx)
    if source == (here := groups.here(ctx.ledger)):
        raise _changed()
    players = [each.owner for each in comers]
    if here:
        size = len(here.players) + len(source.players if source and everyone_goes else players)
        limits.up_to(size, limits.PARTY, "The limit is {limit} in a group; pick fewer.")
    meeting = _id(source), _id(here)
    called = [_settle(ctx) for group in groups.in_turn(ctx.ledger) if _id(group) in meeting]
    source, here = ctx.get(Group, _id(source)), groups.here(ctx.ledger)
    if everyone_goes:
        regrouping.bring(ctx.ledger, source, here)
    else:
        regrouping.move(ctx.ledger, source, here, players, [each.id for each in hired])
    names = [each.name for each in comers] + [each.name for each in hired]
    title = trn("{names} joins them", "{names} join them", len(names), names=listed(names))
    card = _together(ctx, title, called)
    if everyone_goes and (ended := source or here):
        ctx.posts += reports.offer(ctx, ended.channel)
    welcome = _let_in(ctx, comers)
    lines = [*card.lines, roster.mentions(ctx, *welcome)]
    ctx.posts.insert(0, dataclasses.replace(card, lines=lines, pings=welcome))
    return referee_card(title)


def _let_in(ctx: Context, members: list[Character]) -> list[int]:
    """Whom to mention. That adds them to a private thread, so they may catch up on it."""
    players = [each.player for each in members]
    for player in filter(None, map(ctx.player, players if ctx.caller.private_thread else ())):
        ctx.put(player.acting_in([ctx.caller.channel]))
    return players


def _picked(ctx: Context) -> tuple[Group | None, list[Character], list[Follower], bool]:
    """The group that they leave, who they are, and whether they are all its adventurers."""
    found = []
    for group in groups.in_turn(ctx.ledger):
        party = roster.party(ctx)
        leavers = [each for each in party if str(each.id) in ctx.picked]
        hired = [each for each in followers.everyone(ctx) if str(each.id) in ctx.picked]
        if leavers or hired:
            found.append((group, leavers, hired, leavers == party))
    if sum(len(each[1]) + len(each[2]) for each in found) != len(set(ctx.picked)) or not found:
        raise _changed()
    if found[1:]:
        raise Refusal(tr("Those are in different groups; pick from one, or rejoin them first."))
    if not found[0][1]:
        raise Refusal(tr("Followers do not go off alone; pick an adventurer too."))
    return found[0]


def _settle(ctx: Context) -> tuple[list[str], list[Card]]:
    """Bring a group through the dawns that passed while it waited."""
    return upkeep.advance(ctx, roster.clock(ctx).now)


def _together(ctx: Context, title: str, settled: list[tuple[list[str], list[Card]]]) -> Card:
    news = dict.fromkeys(line for lines, _ in settled for line in lines)
    lines = [_names(roster.party(ctx)), *news]
    ctx.log(title, *lines, recap=True)
    ctx.posts += [*_room(ctx), *(card for _, cards in settled for card in cards)]
    return Card(title, lines, tone="good", fresh=True)


def _room(ctx: Context) -> list[Card]:
    if not (dungeon := dungeons.occupied(ctx.ledger)):
        return []
    card = perform(ctx, action_ids.room.to(dungeon.id))
    assert isinstance(card, Card)
    return [card]


def _require_no_group_here(ctx: Context) -> None:
    if groups.here(ctx.ledger):
        raise Refusal(tr("A group plays here already; split the next off in another thread."))


def _step(ctx: Context) -> str:
    """A button rejoins only the groups that it was drawn for."""
    return key(*(each.id for each in groups.every(ctx.ledger)))


def _require_step(ctx: Context, step: str) -> None:
    if not groups.every(ctx.ledger):
        raise Refusal(tr("The party is together already; see \v/party show."))
    if step != _step(ctx):
        raise _changed()


def _changed() -> Refusal:
    return Refusal(tr("The party has changed since that card; see \v/party show."))


def _id(group: Group | None) -> int:
    return group.id if group else groups.REST


def _names(party: list[Character]) -> str:
    return listed([each.name for each in party])
