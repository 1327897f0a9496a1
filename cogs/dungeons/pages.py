"""A key's pages outside its rooms, such as its village, and the journeys from page to page."""

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card, Choice, Menu, Reply, Row, referee_card
from cogs.core.context import Context
from cogs.core.markup import bold, icon, sections, small
from cogs.dungeons import moves, page_lore, playing, reading_aloud, words
from cogs.lore.commands import finish
from cogs.players import roster
from cogs.prepared import tables
from cogs.prepared.preparation import LOCATIONS
from cogs.time import goals, places, travel
from cogs.world.tables import rolls
from data.records.base import new_id
from data.repositories import dungeons
from data.repositories.dungeons import Opened
from rules import limits
from rules.dungeon.cues import after_the_opening, cues, goal_of, read_journey, tellings, uncued
from rules.dungeon.key import Scene, opening, quotations, scenes
from rules.language import tr
from rules.ozr import clock as time
from rules.secrecy import Secret, public
from rules.text import find, fold, listed, shorten

_LABEL = 24  # letters of a name on a button
_AT_THE_DOOR = "door"  # `Delve.page`, once the last journey is over


def menu(dungeon: Opened) -> Menu[Secret]:
    later = scenes(dungeon.kept.story)[1:]
    choices: list[Choice[Secret]] = [Choice(each.name, str(at)) for at, each in enumerate(later, 1)]
    return Menu(tr("Read about…"), action_ids.dungeon_scenes.to(dungeon.id), choices)


def beginning(dungeon: Opened) -> list[Button]:
    """A key with a journey begins at the page that it sets out from."""
    if dungeon.progress.seen:
        return []
    later = list(enumerate(scenes(dungeon.kept.story)[1:], 1))
    if dungeon.delve.page:
        here = [at for at, page in later if key(page.name) == dungeon.delve.page]
        return [
            Button(tr("Carry on"), action_ids.dungeon_scene.to(dungeon.id, at, 0), "main")
            for at in here[:1]
        ]
    starts = [at for at, page in later if cues(page.notes).journey]
    return [Button(tr("Begin"), _arrive.to(dungeon.id, at, new_id()), "main") for at in starts[:1]]


def draw(ctx: Context, dungeon: Opened, at: int) -> Card:
    page, ids = _page(dungeon, at), (dungeon.id, at)
    cued, buttons = cues(page.notes), list[Button[Secret]]()
    if cued.treasure and key(page.name) not in dungeon.delve.given:
        label = tr("Show the treasure") + "…" * (not dungeon.shown(cued.treasure))
        buttons.append(Button(label, _show_treasure.to(*ids)))
    if cued.roll:
        roll = tr("Roll: {table}", table=shorten(cued.roll, _LABEL))
        buttons.append(Button(roll, _roll.to(*ids, new_id())))
    if not cued.journey and not dungeon.delve.page:
        buttons += beginning(dungeon)
    if cued.journey and not dungeon.progress.here:
        buttons.append(Button(tr("Set out"), _set_out.to(*ids, new_id()), "main"))
    untold = page_lore.untold(ctx, page.notes)
    for each in untold:
        label = tr("Tell of: {name}", name=shorten(each.name, _LABEL))
        buttons.append(Button(label, _tell.to(*ids, key(each.line))))
    for quest, name in page_lore.to_finish(ctx, page.notes):
        label = tr("Finish: {quest}", quest=shorten(name, _LABEL))
        buttons.append(Button(label, _finish.to(*ids, quest)))
    told = [each.line for each in tellings(page.notes) if each not in untold]
    notes, lines = page.notes, list[Secret]()
    if key(page.name) == dungeon.delve.page and dungeon.shown(opening(notes)):
        notes, lines = after_the_opening(notes), [small(tr("Its opening has been read aloud."))]
    lines += words.prose(uncued(notes, told))
    held = [
        cued.treasure and icon("coins", f"{bold(tr('Treasure'))} {cued.treasure}"),
        cued.journey and icon("time", f"{bold(tr('Journey'))} {cued.journey}"),
    ]
    rows: list[Row[Secret]] = [
        reading_aloud.menu(
            ctx, quotations(page.notes), action_ids.dungeon_scene.to(*ids, new_id())
        ),
        [*buttons, Button(tr("Dungeon"), action_ids.dungeon.to(dungeon.id))],
    ]
    return referee_card(
        page.name, sections(lines, held), rows, view=action_ids.dungeon_scene.to(*ids, 0)
    )


@action("page-arrive", referee=True)
def _arrive(ctx: Context, id: int, at: int, nonce: int) -> Card:
    dungeon = moves.opened(ctx, id)
    ctx.once(nonce)
    _come_to(ctx, dungeon, at)
    return _behind(dungeon, dungeon.kept.name)


@action("page-roll", referee=True)
def _roll(ctx: Context, id: int, at: int, nonce: int) -> Card:
    dungeon = moves.opened(ctx, id)
    if name := public(cues(_page(dungeon, at).notes).roll):
        ctx.once(nonce)
        ctx.posts.append(rolls.roll(ctx, tables.find(ctx, name), 1, private=True))
    return draw(ctx, dungeon, at)


@action("page-tell", referee=True)
def _tell(ctx: Context, id: int, at: int, line: str) -> Card:
    dungeon = moves.opened(ctx, id)
    for each in page_lore.untold(ctx, _page(dungeon, at).notes):
        if key(each.line) == line:
            ctx.log(tr("The party learns of {name}", name=each.name))
            page_lore.tell(ctx, each)
    return draw(ctx, dungeon, at)


@action("page-finish", referee=True)
def _finish(ctx: Context, id: int, at: int, quest: int) -> Card:
    finish(ctx, quest, True)
    return draw(ctx, moves.opened(ctx, id), at)


@action("page-treasure", referee=True)
def _show_treasure(ctx: Context, id: int, at: int) -> Reply:
    dungeon = moves.opened(ctx, id)
    page = _page(dungeon, at)
    if (line := cues(page.notes).treasure) and key(page.name) not in dungeon.delve.given:
        if "treasure" in ctx.typed:
            line = playing.typed_treasure(ctx)
        elif not dungeon.shown(line):
            return playing.treasure_form(ctx, _show_treasure.to(id, at), line)
        given = (*dungeon.delve.given, key(page.name))[-limits.PAGE_TREASURES :]
        dungeon = dungeon._replace(
            delve=dungeons.put_delve(ctx.ledger, replace(dungeon.delve, given=given))
        )
        ctx.posts.append(moves.lay_out(ctx, line))
    return draw(ctx, dungeon, at)


@action("page-journey", referee=True)
def _set_out(ctx: Context, id: int, at: int, nonce: int) -> Card:
    dungeon = moves.opened(ctx, id)
    page = _page(dungeon, at)
    if dungeon.progress.here or not (line := cues(page.notes).journey):
        return draw(ctx, dungeon, at)
    ctx.once(nonce)
    way, lands = read_journey(line), ctx.campaign.rules.terrains
    limits.up_to(
        len(way.goal),
        limits.NAME,
        "The limit is {limit} characters in a journey's goal; shorten it.",
    )
    known = listed([each.name for each in lands], "or")
    missing = tr(
        "No terrain is called “{name}”; in the key, write {known}.", name=way.terrain, known=known
    )
    land = find(way.terrain, lands, missing, lambda each: each.name)
    if way.location:
        missing = tr(
            "No location is called “{name}”; add it, or name another in the key.", name=way.location
        )
        place = find(way.location, LOCATIONS.names(ctx), missing)
        ctx.put(replace(roster.clock(ctx), location=place))
    far = time.distance(land, "normal") * way.hours * time.HOUR // time.TRAVEL_TURN
    far = min(max(far, 1), limits.JOURNEY)
    goals.set_new(ctx, land, "normal", dungeon.shown(way.goal), far, keyed=True)
    check = travel.set_out(ctx, land, "normal", time.TRAVEL_TURN)
    delayed = bool(roster.clock(ctx).route or moves.unsettled_check(ctx))
    ctx.posts += [check] * delayed
    ends = fold(way.goal) == fold(public(dungeon.kept.name)) or at + 1 == len(
        scenes(dungeon.kept.story)
    )
    if ends:
        _place(ctx, dungeon, _AT_THE_DOOR)
    if ends or delayed:
        onward = action_ids.dungeon_enter.to(id) if ends else _arrive.to(id, at + 1, new_id())
        button = Button(tr("Enter") if ends else tr("Arrive"), onward, "main")
        line = tr("First play out the card above.") if delayed else tr("The road was quiet.")
        ctx.posts.append(referee_card(tr("Next: {goal}", goal=way.goal), [line], [[button]]))
    else:
        _come_to(ctx, dungeon, at + 1)
    return _behind(dungeon, page.name)


def _come_to(ctx: Context, dungeon: Opened, at: int) -> None:
    """As in a room, a cleared opening is read aloud, and the rest goes to the referee."""
    page = _page(dungeon, at)
    # A page that a journey leads to is on the map under that journey's goal.
    name = goal_of(cues(scenes(dungeon.kept.story)[at - 1].notes).journey)
    name, known = name or public(page.name), bool(dungeon.shown(name or page.name))
    places.come_to_key(ctx, shorten(name, limits.NAME), known, dungeon.id, key(page.name))
    ctx.log()
    if aloud := dungeon.shown(opening(page.notes)):
        ctx.posts.append(reading_aloud.told(ctx, dungeon.shown(page.name), aloud))
    page_lore.arrive(ctx, dungeon, page.notes)
    if not roster.party(ctx):
        lines = [tr("Each player needs an adventurer. One press makes one.")]
        ctx.posts.append(Card(tr("Who is coming?"), lines, [roster.new_adventurer()]))
    ctx.posts.append(draw(ctx, _place(ctx, dungeon, key(page.name)), at))


def _place(ctx: Context, dungeon: Opened, page: str) -> Opened:
    return dungeon._replace(delve=dungeons.put_delve(ctx.ledger, replace(dungeon.delve, page=page)))


def _behind(dungeon: Opened, title: Secret) -> Card:
    """What a card becomes when play has moved on below it."""
    return referee_card(title, [], [[Button(tr("Dungeon"), action_ids.dungeon.to(dungeon.id))]])


def _page(dungeon: Opened, at: int) -> Scene:
    if not 0 < at < len(every := scenes(dungeon.kept.story)):
        raise gone()
    return every[at]
