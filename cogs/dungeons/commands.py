"""/dungeon."""

import dataclasses
from typing import Annotated, TypeAlias

from discord.ext.commands import GroupCog

from cogs.core import action_ids
from cogs.core.actions import action
from cogs.core.cards import Button, Card, Reply, referee_card
from cogs.core.commands import Option, command, for_referees
from cogs.core.context import Context, Upload
from cogs.core.markup import small
from cogs.dungeons import (
    atlas,
    editing,
    finding,
    illustrations,
    importing,
    library,
    moves,
    own_map,
    room_card,
    side,
    ticking,
    words,
)
from cogs.players import roster
from data.formats import own_maps
from data.repositories import dungeons, groups
from data.repositories.dungeons import Opened
from rules import limits
from rules.dungeon.plan import Room
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret
from rules.text import find, fold, shorten

_ROOMS = 12

Which: TypeAlias = Annotated[Barred, Option("Which dungeon", for_referees(finding.names))]


def _titles(ctx: Context) -> list[Secret]:
    rooms = finding.called(ctx, ctx.typed.get("dungeon", "")).plan.rooms
    return [shorten(room.title, limits.NAME) for room in rooms]


class Dungeons(GroupCog, name="dungeon", description="Keyed dungeons, and the party's map"):
    @command("Draw and stock a new dungeon", referee=True)
    def new(
        self,
        ctx: Context,
        name: Annotated[str, Option("Its name")] = "",
        rooms: Annotated[
            int, Option(f"How many; {_ROOMS} if not given", least=2, most=limits.ROOMS)
        ] = _ROOMS,
    ) -> Card:
        return library.draw(ctx, importing.generate(ctx, name, rooms))

    @command("Add a module or a dungeon from a file", name="import", referee=True)
    def import_file(
        self,
        ctx: Context,
        file: Annotated[
            Upload,
            Option(
                "A PDF, Word, HTML, Markdown or text file, a zip of them, or a generator's JSON"
            ),
        ],
    ) -> Card:
        return ticking.take_file(ctx, file)

    @command("Take the party in, or post its room again", referee=True)
    def enter(self, ctx: Context, name: Which = "") -> Card:
        dungeon = finding.called(ctx, name)
        # Anyone can tap a public reply to see the command that it answers.
        ctx.typed_a_secret |= bool(name) and not dungeon.shown(dungeon.kept.name)
        return room_card.enter(ctx, dungeon.id)

    @command("Take the party out; the dungeon remembers", referee=True)
    def leave(self, ctx: Context) -> Card:
        return room_card.draw(ctx, moves.leave(ctx, _occupied(ctx)))

    @command("Show the party's map; for a referee, the whole dungeon in private")
    def map(
        self,
        ctx: Context,
        picture: Annotated[
            Upload | None, Option("For a referee: the module's own map, to uncover in play")
        ] = None,
        name: Annotated[
            Barred, Option("Which dungeon", for_referees(finding.names), name="dungeon")
        ] = "",
    ) -> Card:
        if not (ctx.referee or picture or name):
            return _party_map(ctx)
        ctx.require_referee()
        dungeon = finding.called(ctx, name)
        if picture:
            cut = ctx.read_file(own_maps.cut, picture, limits.PICTURE_UPLOAD)
            return own_map.add(ctx, dungeon, cut)
        if own := atlas.likeliest(atlas.of(ctx, dungeon), dungeon):
            return own_map.draw(ctx, dungeon, own)
        buttons = (
            [Button(tr("Post the party's map"), _party_map.to())] if dungeon.progress.here else []
        )
        buttons.append(Button(tr("Dungeon"), action_ids.dungeon.to(dungeon.id)))
        ours = atlas.referee_map(ctx, dungeon)
        return referee_card(dungeon.kept.name, [], [buttons], picture=ours)

    @command("Read or change a room", referee=True)
    def room(
        self,
        ctx: Context,
        room: Annotated[
            Secret, Option("Its number or name; else the party's", for_referees(_titles))
        ] = "",
        dungeon: Which = "",
        edit: Annotated[bool, Option("Open its form at once")] = False,
        picture: Annotated[Upload | None, Option("Shown to the party as it comes in")] = None,
        caption: Annotated[
            str,
            Option("What the picture shows, also for those who cannot see it", most=limits.LINE),
        ] = "",
    ) -> Reply:
        found = finding.called(ctx, dungeon)
        number = _room(ctx, found, room).number if room else found.progress.here
        number = number or found.plan.rooms[0].number
        if picture:
            (pictured,) = (each for each in found.plan.rooms if each.number == number)
            return illustrations.attach(ctx, found, pictured, picture, caption)
        if caption:
            raise Refusal(tr("A caption goes with a picture; attach one too."))
        return editing.edit(ctx, found.id, number) if edit else side.draw(ctx, found, number)

    @command("List your dungeons", name="list", referee=True)
    def list_all(self, ctx: Context) -> Card:
        return library.listing(ctx)

    @command("Get a dungeon as a Markdown key, which imports again", referee=True)
    def export(self, ctx: Context, name: Which = "") -> Card:
        return importing.export(ctx, finding.called(ctx, name))

    @command("Delete a dungeon", referee=True)
    def delete(self, ctx: Context, name: Which) -> Card:
        kept = finding.kept_called(ctx, name)
        for _ in groups.in_turn(ctx.ledger):
            record = dungeons.delve_of(ctx.ledger, kept.id, groups.id_here(ctx.ledger))
            if record.progress.here:
                moves.step_outside(ctx, record)
        ctx.delete(kept)
        ctx.log_secret(tr("The dungeon {name} is deleted", name=kept.name))
        return referee_card(
            tr("{name} is deleted", name=kept.name), [small(tr("\v/undo brings it back."))]
        )


@action(action_ids.party_map)
def _party_map(ctx: Context) -> Card:
    dungeon = _occupied(ctx)
    button = Button(tr("Show the room"), _show_room.to(dungeon.id))
    picture = atlas.party_map(ctx, dungeon)
    return Card(words.title(dungeon), [], [[button]], fresh=True, picture=picture)


@action("room-again")
def _show_room(ctx: Context, id: int) -> Card:
    return dataclasses.replace(room_card.show(ctx, id), fresh=True)


def _occupied(ctx: Context) -> Opened:
    roster.require_own_channel(ctx)
    if not (dungeon := dungeons.occupied(ctx.ledger)):
        raise Refusal(
            tr("The party is in no dungeon; a referee takes it in with \v/dungeon enter.")
        )
    return dungeon


def _room(ctx: Context, dungeon: Opened, typed: Secret) -> Room:
    rooms = dungeon.plan.rooms
    for room in rooms:
        if fold(typed) in (
            fold(room.ref),
            fold(f"Room {room.ref}"),
            fold(tr("Room {number}", number=room.ref)),
            fold(shorten(room.title, limits.NAME)),
        ):
            return room
    missing = tr("That dungeon has no room “{typed}”; see \v/dungeon map.", typed=ctx.reveal(typed))
    return find(ctx.reveal(typed), rooms, missing, lambda room: ctx.reveal(room.title))
