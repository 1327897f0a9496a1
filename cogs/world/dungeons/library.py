"""A campaign's dungeons: their list, and each one's own card."""

from collections.abc import Sequence

from msgspec.structs import replace

from cogs.core.actions import action, declare, key
from cogs.core.cards import Button, Card, Choice, Menu, Row, referee_card
from cogs.core.markup import bold, small
from cogs.core.table import Table
from cogs.maps.pictures import referee_map
from cogs.world.dungeons import moves, pages, reading_aloud, room_card, side, words
from data import dungeons, stocking
from data.dungeons import Opened
from data.records.base import new_id
from data.records.dungeons import KeptDungeon
from rules.dungeon import clearance, delve
from rules.dungeon.delve import Progress
from rules.dungeon.key import quotations, scenes
from rules.secrecy import Secret, public
from rules.text import count

_ROOMS_OFFERED = 25


@declare("dungeon-edit")
def edit(table: Table, id: int) -> None: ...


@declare("starter")
def starter(table: Table) -> None: ...


def draw(table: Table, dungeon: Opened, news: Sequence[Secret] = ()) -> Card:
    kept, plan, progress, id = dungeon.kept, dungeon.plan, dungeon.progress, dungeon.id
    keyed = dungeons.keys_of(table.ledger, id)
    keys, untold = [each.key for each in keyed.values()], reading_aloud.untold(dungeon, keyed)
    counts = {
        "room": len(plan.rooms),
        "lair": sum(bool(each.foes) for each in keys),
        "trap": sum(len(each.traps) for each in keys),
        "hoard": sum(bool(each.treasure) for each in keys),
        "secret door": sum(each.secret for each in plan.exits),
        "empty room": len(plan.rooms) - len(keys),
    }
    first = scenes(kept.story)[0]
    lines: list[Secret] = [
        bold(" · ".join(count(n, noun) for noun, n in counts.items() if n)),
        *news,
    ]
    lines += [small(f"Wandering: {kept.wandering}")] if kept.wandering else []
    if progress.seen:
        lines.append(small(f"The party has seen {count(len(progress.seen), 'room')}."))
    if untold:
        lines += [*reading_aloud.preview(untold), *[bold("Your notes")] * bool(first.notes)]
    lines += words.prose(first.notes)
    buttons = pages.beginning(dungeon)
    label = "Show the room" if progress.here else "Enter"
    buttons.append(Button(label, side.enter.to(id), "plain" if buttons else "main"))
    if len(keys) < len(plan.rooms):
        buttons.append(Button("Stock it", _stock.to(id)))
    buttons.append(Button("Edit", edit.to(id)))
    if progress.here:
        label = "Only I move the party" if dungeon.delve.free else "Let players move"
        buttons += [Button(label, _free.to(id, not dungeon.delve.free))]
        buttons += [Button("Leave", side.bring.to(id, 0))]
    elif progress.seen:
        buttons.append(Button("Start afresh", _forget.to(id), "danger"))
    rooms = [Choice(each.title, str(each.number)) for each in plan.rooms[:_ROOMS_OFFERED]]
    asks = [Button("Read aloud as they enter", _trust.to(id, key(untold)))] if untold else []
    if public(kept.name) and not clearance.allows(kept.cleared, kept.name):
        asks.append(Button("Tell its name", _tell_name.to(id, key(kept.name))))
    rows: list[Row[Secret]] = [
        asks,
        buttons,
        reading_aloud.menu(table, _to_read(dungeon, 0), _scene.to(id, 0, new_id())),
        pages.menu(dungeon),
        Menu("Look at a room", _pick_room.to(id), rooms),
    ]
    picture = referee_map(delve.whole(dungeon.plan, dungeon.progress))
    return referee_card(kept.name, lines, rows, view=side.overview.to(id), picture=picture)


@action(side.overview, referee=True)
def show(table: Table, id: int) -> Card:
    return draw(table, moves.opened(table, id))


@action("dungeon-trust", referee=True)
def _trust(table: Table, id: int, previewed: str) -> Card:
    dungeon, keyed = moves.opened(table, id), dungeons.keys_of(table.ledger, id)
    if not (untold := reading_aloud.untold(dungeon, keyed)):
        return draw(table, dungeon)
    if key(untold) != previewed:
        return draw(table, dungeon, ["The preview had changed, so look it over and press again."])
    dungeon = reading_aloud.trust(table, dungeon, keyed)
    table.log_secret(f"{dungeon.kept.name}: names and openings are read aloud")
    table.posts += [room_card.draw(table, dungeon)] if dungeon.progress.here else []
    return draw(table, dungeon, ["Names and openings are read aloud, unless you \v/undo."])


@action("dungeon-name", referee=True)
def _tell_name(table: Table, id: int, name: str) -> Card:
    dungeon = moves.opened(table, id)
    if key(dungeon.kept.name) == name and not dungeon.shown(dungeon.kept.name):
        dungeon = dungeons.clear_cover(table.ledger, dungeon, [dungeon.kept.name])
        table.log(news := f"The party learns the name of {dungeon.name}")
        table.posts.append(Card("", [news]))
    return draw(table, dungeon)


STARTER = Button("Run the starter adventure", starter.to(), "main")


@action("dungeons", referee=True)
def listing(table: Table) -> Card:
    every = table.all(KeptDungeon)
    if picked := [each for each in every if str(each.id) in table.picked]:
        return show(table, picked[0].id)
    inside = dungeons.occupied(table.ledger)
    lines = [
        bold(e.name) + (" · the party is here" if inside and inside.id == e.id else "")
        for e in every
    ]
    menu = Menu("Open one", listing.to(), [Choice(each.name, str(each.id)) for each in every])
    empty = "There is none yet. \v/dungeon new digs one, and \v/dungeon import reads yours."
    return referee_card("Dungeons", lines or [empty], [menu, [STARTER] * (not every)])


@action("dungeon-room", referee=True)
def _pick_room(table: Table, id: int) -> Card:
    dungeon = moves.opened(table, id)
    room = next((each for each in dungeon.plan.rooms if str(each.number) in table.picked), None)
    return side.draw(table, dungeon, room.number) if room else draw(table, dungeon)


@action(pages.pick, referee=True)
def _pick_scene(table: Table, id: int) -> Card:
    parts = range(len(scenes(moves.opened(table, id).kept.story)))
    return _scene(table, id, next((at for at in parts if str(at) in table.picked), 0), 0)


@action(pages.show, referee=True)
def _scene(table: Table, id: int, at: int, nonce: int) -> Card:
    """A part of the story, such as its village."""
    dungeon = moves.opened(table, id)
    parts = scenes(dungeon.kept.story)
    if nonce and 0 <= at < len(parts):
        reading_aloud.post(table, _to_read(dungeon, at), nonce)
    return pages.draw(table, dungeon, at) if 0 < at < len(parts) else draw(table, dungeon)


def _to_read(dungeon: Opened, at: int) -> list[Secret]:
    """A page's quotations. The dungeon's own card, which is page 0, also has the entrance's."""
    kept = dungeon.kept
    waits = not at and not clearance.allows(kept.cleared, kept.aloud)
    return [*[kept.aloud] * waits, *quotations(scenes(kept.story)[at].notes)]


@action("dungeon-stock", referee=True)
def _stock(table: Table, id: int) -> Card:
    dungeon = moves.opened(table, id)
    kept, keyed = dungeon.kept, dungeons.keys_of(table.ledger, id)
    if not (empty := tuple(each.number for each in dungeon.plan.rooms if each.number not in keyed)):
        return draw(table, dungeon)
    seed = table.dice(stocking.SEEDS)
    work = table.brief if len(dungeon.plan.rooms) <= stocking.BRIEF_ROOMS else table.in_worker
    keys, wandering = work(stocking.stocked, seed, public(kept.name), dungeon.plan, empty)
    for room, held in keys.items():
        stocked = replace(moves.keyed(table, dungeon, room), key=held)
        dungeons.clear_key(table.ledger, stocked, clearance.in_key(held))
    if not kept.wandering:
        dungeon = dungeon._replace(kept=table.put(replace(kept, wandering=wandering)))
        moves.follow_wandering(table, dungeon)
    table.log(kind="change")
    table.log_secret(news := f"Stocked {count(len(empty), 'room')} of {kept.name}.")
    return draw(table, dungeon, [news])


@action("dungeon-free", referee=True)
def _free(table: Table, id: int, free: bool) -> Card:
    dungeon = moves.opened(table, id)
    dungeon = dungeon._replace(delve=table.put(replace(dungeon.delve, free=free)))
    news = (
        "A player's press moves the party, unless something is waiting for you."
        if free
        else "A player's press only proposes."
    )
    table.log_secret(news)
    return draw(table, dungeon, [news])


@action("dungeon-afresh", referee=True)
def _forget(table: Table, id: int) -> Card:
    dungeon = moves.opened(table, id)
    if dungeon.progress.here or not dungeon.progress.seen:
        return draw(table, dungeon)
    for each in dungeons.keys_of(table.ledger, id).values():
        table.put(replace(each, survivors="", wounded=()))
    dungeon = dungeon._replace(delve=replace(dungeon.delve, page="", given=()))
    table.log_secret(f"{dungeon.kept.name} forgets the party")
    news = "It is as if the party had never come, unless you \v/undo."
    return draw(table, moves.remember(table, dungeon, Progress()), [news])
