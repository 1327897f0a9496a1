"""/dungeon."""

import dataclasses
from typing import Annotated, TypeAlias

from discord.ext.commands import GroupCog

from cogs.core.actions import action
from cogs.core.cards import Button, Card, Reply, referee_card
from cogs.core.commands import Option, command, for_referees
from cogs.core.markup import small
from cogs.core.table import Table, Upload
from cogs.maps.pictures import party_map, referee_map
from cogs.world.dungeons import editing, finding, importing, library, moves, room_card, side, words
from data import dungeons
from data.dungeons import Opened
from data.records.dungeons import Delve
from rules import limits
from rules.dungeon import delve
from rules.dungeon.plan import Room
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret
from rules.text import find, fold, shorten

_ROOMS = 12

Which: TypeAlias = Annotated[Barred, Option("Which dungeon", for_referees(finding.names))]


def _titles(table: Table) -> list[Secret]:
    rooms = finding.called(table, table.typed.get("dungeon", "")).plan.rooms
    return [shorten(room.title, limits.NAME) for room in rooms]


class Dungeons(GroupCog, name="dungeon", description="Keyed dungeons, and the party's map"):
    @command("Draw and stock a new dungeon", referee=True)
    def new(
        self,
        table: Table,
        name: Annotated[str, Option("Its name")] = "",
        rooms: Annotated[
            int, Option(f"How many; {_ROOMS} if not given", least=2, most=limits.ROOMS)
        ] = _ROOMS,
    ) -> Card:
        return library.draw(table, importing.generate(table, name, rooms))

    @command("Add a dungeon from a file", name="import", referee=True)
    def import_file(
        self,
        table: Table,
        file: Annotated[Upload, Option("A Markdown key, or One Page Dungeon's JSON")],
    ) -> Card:
        return importing.take_file(table, file)

    @command("Take the party in, or post its room again", referee=True)
    def enter(self, table: Table, name: Which = "") -> Card:
        dungeon = finding.called(table, name)
        # Anyone can tap a public reply to see the command that it answers.
        table.typed_a_secret |= bool(name) and not dungeon.shown(dungeon.kept.name)
        return room_card.enter(table, dungeon.id)

    @command("Take the party out; the dungeon remembers", referee=True)
    def leave(self, table: Table) -> Card:
        return room_card.draw(table, moves.leave(table, _occupied(table)))

    @command("Show the party's map; for a referee, the whole dungeon in private")
    def map(self, table: Table) -> Card:
        if not table.referee:
            return _party_map(table)
        dungeon = finding.called(table, "")
        buttons = [Button("Post the party's map", _party_map.to())] * bool(dungeon.progress.here)
        buttons.append(Button("Dungeon", side.overview.to(dungeon.id)))
        picture = referee_map(delve.whole(dungeon.plan, dungeon.progress))
        return referee_card(dungeon.kept.name, [], [buttons], picture=picture)

    @command("Read or change a room", referee=True)
    def room(
        self,
        table: Table,
        room: Annotated[
            Secret, Option("Its number or name; else the party's", for_referees(_titles))
        ] = "",
        dungeon: Which = "",
        edit: Annotated[bool, Option("Open its form at once")] = False,
    ) -> Reply:
        found = finding.called(table, dungeon)
        number = _room(table, found, room).number if room else found.progress.here
        number = number or found.plan.rooms[0].number
        return editing.edit(table, found.id, number) if edit else side.draw(table, found, number)

    @command("List your dungeons", name="list", referee=True)
    def list_all(self, table: Table) -> Card:
        return library.listing(table)

    @command("Get a dungeon as a Markdown key, which imports again", referee=True)
    def export(self, table: Table, name: Which = "") -> Card:
        return importing.export(table, finding.called(table, name))

    @command("Delete a dungeon", referee=True)
    def delete(self, table: Table, name: Which) -> Card:
        kept = finding.kept_called(table, name)
        if (record := table.get(Delve, kept.id)) and record.progress.here:
            moves.step_outside(table, record)
        table.delete(kept)
        table.log_secret(f"The dungeon {kept.name} is deleted")
        return referee_card(f"{kept.name} is deleted", [small("\v/undo brings it back.")])


@action("dungeon-map")
def _party_map(table: Table) -> Card:
    dungeon = _occupied(table)
    button = Button("Show the room", _show_room.to(dungeon.id))
    picture = party_map(delve.known(dungeon.told, dungeon.progress))
    return Card(words.title(dungeon), [], [[button]], fresh=True, picture=picture)


@action("room-again")
def _show_room(table: Table, id: int) -> Card:
    return dataclasses.replace(room_card.show(table, id), fresh=True)


def _occupied(table: Table) -> Opened:
    if not (dungeon := dungeons.occupied(table.ledger)):
        raise Refusal("The party is in no dungeon; a referee takes it in with \v/dungeon enter.")
    return dungeon


def _room(table: Table, dungeon: Opened, typed: Secret) -> Room:
    rooms = dungeon.plan.rooms
    for room in rooms:
        if fold(typed) in (
            fold(room.ref),
            fold(f"Room {room.ref}"),
            fold(shorten(room.title, limits.NAME)),
        ):
            return room
    missing = f"That dungeon has no room “{table.reveal(typed)}”; see \v/dungeon map."
    return find(table.reveal(typed), rooms, missing, lambda room: table.reveal(room.title))
