"""The referee gives a room a picture, which the party is shown as it comes in."""

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, referee_card
from cogs.core.context import Context, Upload
from cogs.core.markup import small
from cogs.core.typed_secrets import post_apart
from cogs.dungeons import atlas, moves, side
from cogs.pictures import blobs
from data.formats import pictures
from data.records.atlases import Illustration
from data.repositories.dungeons import Opened
from rules import limits
from rules.dungeon.plan import Room
from rules.language import tr


def attach(ctx: Context, dungeon: Opened, room: Room, upload: Upload, caption: str) -> Card:
    (blob,) = blobs.keep(ctx, ctx.read_file(pictures.shrunk, upload, limits.PICTURE_UPLOAD))
    kept = atlas.of(ctx, dungeon)
    every = kept.illustrations | {room.ref: Illustration(blob, caption)}
    ctx.put(replace(kept, illustrations=every))
    ctx.log_secret(tr("{room} is given a picture", room=room.title))
    if room.number == dungeon.progress.here and (card := atlas.illustration(ctx, dungeon)):
        post_apart(ctx, card)
    return _show(ctx, dungeon.id, room.number)


@action(action_ids.room_picture, referee=True)
def _show(ctx: Context, id: int, number: int) -> Card:
    dungeon = moves.opened(ctx, id)
    room = dungeon.plan.room(number)
    if not room or not (kept := atlas.of(ctx, dungeon).illustrations.get(room.ref)):
        raise gone()
    note = small(tr("Players see it while the party is in this room."))
    buttons = [
        Button(tr("The room"), side.show.to(id, number)),
        Button(tr("Remove the picture"), _remove.to(id, number), "danger"),
    ]
    alt = kept.caption or tr("A picture of this room.")
    picture = blobs.picture(ctx, kept.picture, "room.webp", alt)
    return referee_card(
        room.title, [*filter(None, (kept.caption, note))], [buttons], picture=picture
    )


@action("room-picture-remove", referee=True)
def _remove(ctx: Context, id: int, number: int) -> Card:
    dungeon = moves.opened(ctx, id)
    kept, room = atlas.of(ctx, dungeon), dungeon.plan.room(number)
    if not room or room.ref not in kept.illustrations:
        raise gone()
    left = {ref: each for ref, each in kept.illustrations.items() if ref != room.ref}
    ctx.put(replace(kept, illustrations=left))
    ctx.log_secret(tr("The picture of {room} is removed", room=room.title))
    return side.draw(ctx, dungeon, number, small(tr("\v/undo brings it back.")))
