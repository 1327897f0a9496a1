"""Storing bytes from a handler, and putting a stored picture on a card."""

import asyncio
from collections.abc import Sequence
from functools import partial

from cogs.core import action_ids
from cogs.core.cards import Button, Detour, Picture
from cogs.core.context import Context
from cogs.core.slow import SlowWork
from data.records.base import NOBODY, PART, Blob, Record
from data.records.blobs import PersonalPart, SharedPart
from data.store import blobs
from data.store.batch import Batch, Shelf
from data.store.blobs import Span
from rules.language import tr
from rules.refusal import Refusal


def keep(ctx: Context, *contents: bytes, owner: int = NOBODY) -> list[Blob]:
    """Store bytes, as a slow step. They last while a record gives them among its `blobs`."""
    return ctx.step(_keep, ctx.caller.place.home, ctx.campaign.id, owner, contents)


def read(ctx: Context, blob: Blob) -> bytes:
    """A slow step. It gives nothing if the bytes are gone."""
    return ctx.long_read(blobs.read, Span(ctx.campaign.id, blob, 0, blob.size))


def read_all(ctx: Context, some: Sequence[Blob]) -> list[bytes]:
    """The same, for several in one step."""
    spans = [Span(ctx.campaign.id, each, 0, each.size) for each in some]
    return ctx.long_read(lambda ledger: [blobs.read(ledger, each) for each in spans])


def picture(ctx: Context, blob: Blob, name: str, alt: str, thumbnail: bool = False) -> Picture:
    stored = Span(ctx.campaign.id, blob, 0, blob.size)
    return Picture(name, alt, blob, _as_stored, no_sketch, thumbnail=thumbnail, stored=stored)


def no_sketch(subject: object, columns: int) -> Sequence[str]:
    return ()


def _as_stored(loaded: tuple[Blob, bytes]) -> bytes:
    return loaded[1]


async def _keep(
    work: SlowWork, home: int, campaign: int, owner: int, contents: Sequence[bytes]
) -> list[Blob]:
    # No record uses these parts until the command ends. Till then no other may clear them away.
    await work.queue_up()
    new = [await asyncio.to_thread(blobs.describe, each, owner) for each in contents]
    kind = PersonalPart if owner > 0 else SharedPart
    await _make_room(work, Shelf(home, campaign, kind.kind), kind, new)
    for blob, content in zip(new, contents, strict=True):
        for write in blobs.writes(home, campaign, owner, blob, content):
            await work.store.execute(home, write)
    return new


async def _make_room(work: SlowWork, shelf: Shelf, kind: type[Record], new: list[Blob]) -> None:
    """What no record uses is kept for /undo, until its room is needed."""
    assert kind.most
    wanted = {id for blob in new for id in blob.parts}
    held = await work.long_read(blobs.held, kind)
    if len(held | wanted) <= kind.most:
        return
    wanted |= await work.long_read(blobs.in_use, kind) & held
    if len(wanted) > kind.most:
        raise _full(kind, kind.most * PART // 2**20)
    unused = sorted(held - wanted)
    for at in range(0, len(unused), blobs.AT_ONCE):
        some = unused[at : at + blobs.AT_ONCE]
        await work.store.execute(shelf.home, partial(Batch.discard, shelf=shelf, ids=some))


def _full(kind: type[Record], mib: int) -> Refusal:
    if kind is PersonalPart:
        return Refusal(
            tr("The limit is {n} MiB of portraits in a campaign; remove some first.", n=mib)
        )
    return Detour(
        tr(
            "The limit is {n} MiB of pictures and documents in a campaign; "
            "remove a handout, a map or a dungeon first.",
            n=mib,
        ),
        Button(tr("Handouts"), action_ids.handouts.to()),
    )
