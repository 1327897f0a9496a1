"""The room card, which everyone sees, and the presses that move the party."""

import dataclasses
from collections.abc import Sequence

from cogs.core import action_ids, deadlines
from cogs.core.actions import action, gone, key
from cogs.core.cards import IN_A_MENU, Button, Card, Choice, Detour, Menu
from cogs.core.context import Context
from cogs.core.hooks import Undone, after_undo
from cogs.core.markup import bold, small
from cogs.dungeons import atlas, moves, side, words
from cogs.players import roster
from cogs.saves import fights
from cogs.time import light
from cogs.time.words import hour_of
from data.records.characters import Character
from data.records.dungeons import Delve, Proposals
from data.repositories import dungeons
from data.repositories.dungeons import Opened
from rules import limits
from rules.dungeon import clearance, delve
from rules.dungeon.key import joined
from rules.dungeon.plan import OUTSIDE, Exit
from rules.language import tr, trn
from rules.text import listed, shorten


def draw(ctx: Context, dungeon: Opened, *news: str) -> Card:
    plan, progress, step = dungeon.told, dungeon.progress, moves.step(dungeon)
    if not progress.here:
        again = Button(tr("Go in again"), action_ids.dungeon_enter.to(dungeon.id), icon="referee")
        title = tr("The party has left {dungeon}", dungeon=dungeon.name)
        return Card(title, [], [[again]], tone="place")
    labels = words.labels(plan, progress, delve.ways(plan, progress))
    buttons = [Button(label, go.to(dungeon.id, step, at)) for at, label in enumerate(labels)]
    if atlas.illustration(ctx, dungeon):
        buttons.append(Button(tr("Picture"), _look.to(dungeon.id, step)))
    buttons.append(Button(tr("Referee"), side.here.to(dungeon.id), icon="referee"))
    names = delve.names(plan, progress)
    back = [Choice(names[room], str(at)) for at, room in _ways_back(dungeon).items()]
    wishes = proposed(ctx, dungeon)
    lines = [*_description(ctx, dungeon), *map(bold, news), *wishes, light.line(ctx)]
    return Card(
        names[progress.here],
        [*filter(None, lines)],
        [buttons, Menu(tr("Go back to…"), go_back.to(dungeon.id, step), back)],
        tone="place",
        view=show.to(dungeon.id),
        picture=atlas.party_map(ctx, dungeon, close=True),
        above=f"{words.title(dungeon)} · {hour_of(roster.clock(ctx).now)}",
    )


def _arrived(ctx: Context, dungeon: Opened) -> Card:
    """The room's card. A referee is also sent their side of it."""
    if ctx.referee and dungeon.progress.here:
        ctx.posts.append(side.present(ctx, dungeon))
    return dataclasses.replace(draw(ctx, dungeon), fresh=True)


@action(action_ids.room)
def show(ctx: Context, id: int) -> Card:
    return draw(ctx, _seen(ctx, id))


@action("room-look")
def _look(ctx: Context, id: int, step: str) -> Card:
    dungeon = _seen(ctx, id)
    if step == moves.step(dungeon) and (card := atlas.illustration(ctx, dungeon)):
        return dataclasses.replace(card, private=True)
    return draw(ctx, dungeon)


@action(action_ids.dungeon_enter, referee=True)
def enter(ctx: Context, id: int) -> Card:
    dungeon = moves.opened(ctx, id)
    if dungeon.progress.here:
        return dataclasses.replace(draw(ctx, dungeon), fresh=True)
    card = _arrived(ctx, moves.enter(ctx, dungeon))
    if dungeon.progress.seen or not (aloud := dungeon.shown(dungeon.kept.aloud)):
        return card
    ctx.posts.insert(0, card)
    return Card(words.title(dungeon), [words.read_aloud(aloud)], tone="story", fresh=True)


@action("room-go")
def go(ctx: Context, id: int, step: str, at: int) -> Card:
    dungeon = _seen(ctx, id)
    ways = delve.ways(dungeon.plan, dungeon.progress)
    if _is_stale(dungeon, step) or not 0 <= at < len(ways):
        return draw(ctx, dungeon)
    label = words.labels(dungeon.told, dungeon.progress, ways)[at]
    if not ctx.referee:
        _require_member(ctx)
        if not _is_free(ctx, dungeon, ways[at]):
            return _propose(ctx, dungeon, label)
    return _left_behind(ctx, dungeon, moves.go(ctx, dungeon, ways[at].number), label)


@action("room-back")
def go_back(ctx: Context, id: int, step: str) -> Card:
    dungeon = _seen(ctx, id)
    picked = [room for at, room in _ways_back(dungeon).items() if str(at) in ctx.picked]
    if _is_stale(dungeon, step) or not picked:
        return draw(ctx, dungeon)
    label = tr("Back to {room}", room=words.name(dungeon, picked[0]))
    if not ctx.referee:
        _require_member(ctx)
        return _propose(ctx, dungeon, label)
    return _left_behind(ctx, dungeon, moves.place(ctx, dungeon, picked[0]), label)


@action(action_ids.room_reveal, referee=True)
def _reveal(ctx: Context, id: int, room: int, exit: int) -> Card:
    dungeon = moves.opened(ctx, id)
    hidden = delve.hidden(dungeon.plan, dungeon.progress, room)
    if room and room == dungeon.progress.here:
        for way in (each for each in hidden if each.number == exit):
            dungeon = moves.reveal(ctx, dungeon, way)
            news = tr("You find a secret way.") if way.secret else tr("There is another way.")
            ctx.posts.append(draw(ctx, dungeon, news))
    return side.draw(ctx, dungeon, room)


@action(action_ids.room_name, referee=True)
def _tell_name(ctx: Context, id: int, room: int, name: str) -> Card:
    dungeon = moves.opened(ctx, id)
    found = dungeon.plan.room(room)
    if (
        found
        and key(found.as_keyed) == name
        and not clearance.allows(dungeon.named, found.as_keyed)
    ):
        dungeon = dungeons.put_plan(ctx.ledger, dungeon, dungeon.plan, [found.title])
        ctx.log_secret(tr("Players may know the name of {room}", room=found.title))
        ctx.posts += [draw(ctx, dungeon)] if room == dungeon.progress.here else []
    return side.draw(ctx, dungeon, room)


@after_undo(Delve)
def _undone(ctx: Context, before: Delve | None, after: Delve | None) -> Undone | None:
    """Post the room again, as its old card lost its buttons when the party left."""
    if before and after and after.progress.here not in (OUTSIDE, before.progress.here):
        dungeon = dungeons.opened(ctx.ledger, after.dungeon)
        if dungeon and dungeon.delve.id == after.id:
            return Undone(reopened=draw(ctx, dungeon))
    return None


def _seen(ctx: Context, id: int) -> Opened:
    roster.require_own_channel(ctx)
    dungeon = moves.opened(ctx, id)
    if not dungeon.progress.seen:
        raise gone()
    return dungeon


def _is_stale(dungeon: Opened, step: str) -> bool:
    """A button names an exit by its place in the row.

    An earlier release's row also had the exits with notes, so its buttons act only if none is here.
    """
    hidden = delve.hidden(dungeon.plan, dungeon.progress, dungeon.progress.here)
    earlier = step == key(*moves.position(dungeon)) and all(way.secret for way in hidden)
    return step != moves.step(dungeon) and not earlier


def _description(ctx: Context, dungeon: Opened) -> list[str]:
    here = dungeon.progress.here
    kept = moves.keyed(ctx, dungeon, here)
    texts = kept.key.aloud, *delve.signs(kept.key, dungeon.progress, here)
    said = joined(clearance.shown(kept.cleared, text) for text in texts)
    return [words.read_aloud(said)] if said else []


def _ways_back(dungeon: Opened) -> dict[int, int]:
    """Rooms for “Go back to…”, by their place among those seen: the nearest, and the first."""
    plan, progress = dungeon.plan, dungeon.progress
    beside = {way.end for way in delve.ways(plan, progress) if way.number in progress.passed}
    rooms = [room for room in delve.retraceable(plan, progress) if room not in beside]
    first = [room for room in rooms[IN_A_MENU - 1 :] if room == plan.rooms[0].number]
    shown = (room for room in rooms[: IN_A_MENU - len(first)] + first if room in progress.seen)
    return {progress.seen.index(room): room for room in shown}


def _left_behind(ctx: Context, was: Opened, now: Opened, label: str) -> Card:
    """The pressed card keeps only its text, and the new room is posted below."""
    ctx.posts.insert(0, _arrived(ctx, now))
    lines = [*_description(ctx, was), small(f"→ {label}")]
    return Card(words.name(was, was.progress.here), lines, tone="place")


def _require_member(ctx: Context) -> None:
    roster.require_in_this_group(ctx)
    if not roster.member(ctx, ctx.user):
        raise Detour(
            tr(
                "Only the party says where it goes; "
                "join it with \v/party join, or make an adventurer."
            ),
            *roster.new_adventurer(),
        )


def _is_free(ctx: Context, dungeon: Opened, way: Exit) -> bool:
    """Whether a player may take an exit: nothing here or on the way waits for a referee."""
    progress, here = dungeon.progress, dungeon.progress.here
    held = moves.keyed(ctx, dungeon, here).key
    waiting: Sequence[object] = (
        way.end == OUTSIDE,
        way.note and (way.number not in progress.passed or way.is_one_way),
        held.foes and here not in progress.slain,
        delve.armed(held, progress, here),
        moves.unsettled_check(ctx),
        fights.here(ctx),
    )
    return dungeon.delve.free and not any(waiting)


def _propose(ctx: Context, dungeon: Opened, label: str) -> Card:
    who, step = roster.member(ctx, ctx.user), moves.step(dungeon)
    assert who
    before = _proposals(ctx, dungeon)
    ways = dict(list(before.items())[1 - limits.PARTY :]) | {who.id: shorten(label, limits.NAME)}
    id, channel = dungeon.delve.id, ctx.caller.channel
    ctx.put(Proposals(id=id, dungeon=dungeon.id, step=step, channel=channel, ways=ways))
    ctx.log()
    if (due := ctx.campaign.rules.due) and who.id not in before:
        if not undecided(ctx, dungeon):
            title = tr("Everyone has said which way")
            ctx.posts.append(for_the_referees(ctx, dungeon, title))
        elif not before:
            deadlines.start(ctx, "way", id, due)
    return draw(ctx, dungeon)


def for_the_referees(ctx: Context, dungeon: Opened, title: str, *news: str) -> Card:
    """In play by post they would miss a proposal, as an edit does not mark the channel unread."""
    referees = ctx.campaign.referees
    lines = [*proposed(ctx, dungeon), *news, roster.mentions(ctx, *referees)]
    buttons = [Button(tr("Referee"), side.here.to(dungeon.id), icon="referee")]
    wakes = ctx.campaign.rules.notify
    return Card(title, [*filter(None, lines)], [buttons], "call", pings=referees, wakes=wakes)


def proposed(ctx: Context, dungeon: Opened) -> list[str]:
    """Who would take which exit from here."""
    return [
        trn(
            "{who} would go: {way}",
            "{who} would go: {way}",
            len(who),
            who=bold(listed(who)),
            way=way,
        )
        for way, who in _wishes(ctx, dungeon).items()
    ]


def undecided(ctx: Context, dungeon: Opened) -> list[Character]:
    """Nobody, until someone has proposed a way."""
    decided = _proposals(ctx, dungeon)
    return [each for each in roster.shown_party(ctx) if decided and each.id not in decided]


def _proposals(ctx: Context, dungeon: Opened) -> dict[int, str]:
    kept = ctx.get(Proposals, dungeon.delve.id)
    return kept.ways if kept and kept.step == moves.step(dungeon) else {}


def _wishes(ctx: Context, dungeon: Opened) -> dict[str, list[str]]:
    ways, wishes = _proposals(ctx, dungeon), dict[str, list[str]]()
    for each in roster.shown_party(ctx) if ways else ():
        if each.id in ways:
            wishes.setdefault(ways[each.id], []).append(each.name)
    return wishes
