"""The small picture of a character or an NPC."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Picture, referee_card
from cogs.core.commands import Option
from cogs.core.context import Context, Upload
from cogs.core.markup import small
from cogs.pictures import blobs
from cogs.players import actors
from data.formats import pictures
from data.records.characters import Character
from data.records.pictures import NpcPortrait, Portrait
from data.records.referee import Npc
from rules import limits
from rules.language import tr
from rules.text import fold

PortraitFile: TypeAlias = Annotated[Upload | None, Option("A picture of them")]


def attach(ctx: Context, who: Character | Npc, upload: Upload) -> None:
    content = ctx.read_file(pictures.portrait, upload, limits.PICTURE_UPLOAD)
    (blob,) = blobs.keep(ctx, content, owner=who.owner)
    if isinstance(who, Character):
        ctx.put(Portrait(id=who.id, owner=who.owner, character=who.id, picture=blob))
    else:
        ctx.put(NpcPortrait(id=who.id, npc=who.id, picture=blob))


def of(ctx: Context, who: Character | Npc | None) -> Picture | None:
    if not who or not (kept := _kept(ctx, who)):
        return None
    name = who.name if isinstance(who, Character) else who.entry.name
    alt = tr("A portrait of {name}.", name=name)
    return blobs.picture(ctx, kept.picture, "portrait.webp", alt, thumbnail=True)


def contents(ctx: Context, party: Sequence[Character]) -> list[bytes]:
    """A slow step. There is nothing for someone with no portrait."""
    kept = [_kept(ctx, each) for each in party]
    read = iter(blobs.read_all(ctx, [each.picture for each in kept if each]))
    return [next(read) if each else b"" for each in kept]


def of_speaker(ctx: Context, name: str) -> Picture | None:
    """Only a referee speaks with an NPC's face, or with that of another player's character."""
    if not name:
        return None
    namesakes = [each for each in ctx.all(Character) if each.name == name]
    own = [each for each in namesakes if actors.plays(ctx, each)]
    if not ctx.referee or namesakes:
        speakers = own or (namesakes if ctx.referee else [])
        return of(ctx, max(speakers, key=lambda each: each.chosen, default=None))
    return of(ctx, npc_called(ctx, name))


def npc_called(ctx: Context, name: str) -> Npc | None:
    return next((each for each in ctx.all(Npc) if fold(each.entry.name) == fold(name)), None)


def remove(ctx: Context, who: Character) -> bool:
    """Returns whether there was one."""
    ctx.require_owner(who.owner)
    if kept := _kept(ctx, who):
        ctx.delete(kept)
    return bool(kept)


def removal(ctx: Context, who: Npc | None) -> list[Button]:
    if not who or not _kept(ctx, who):
        return []
    return [Button(tr("Remove the portrait"), _remove_npcs.to(who.id))]


@action("npc-portrait-remove", referee=True)
def _remove_npcs(ctx: Context, id: int) -> Card:
    if not (who := ctx.get(Npc, id)) or not (kept := _kept(ctx, who)):
        raise gone()
    ctx.delete(kept)
    title = tr("The portrait of {name} is removed", name=who.entry.name)
    ctx.log_secret(title)
    return referee_card(title, [small(tr("\v/undo brings it back."))], fresh=True)


def _kept(ctx: Context, who: Character | Npc) -> Portrait | NpcPortrait | None:
    if isinstance(who, Npc):
        return ctx.get(NpcPortrait, who.id)
    ctx.ledger.read_owners(who.owner)
    return ctx.ledger.known(Portrait, who.id)
