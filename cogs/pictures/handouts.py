"""/show: a picture for the party, or for one player."""

from typing import Annotated

from discord.ext.commands import Cog

from cogs.core import action_ids
from cogs.core.actions import action
from cogs.core.cards import Button, Card, Choice, Detour, Menu, Picture, referee_card
from cogs.core.commands import Option, command
from cogs.core.context import Context, Person, Upload
from cogs.core.markup import small
from cogs.core.places import place_of
from cogs.core.typed_secrets import post_apart
from cogs.pictures import blobs
from cogs.players import lore, roster
from data.formats import pictures
from data.records.base import Blob, made_at, new_id
from data.records.pictures import Handout
from rules import limits
from rules.language import tr, trn
from rules.refusal import Refusal
from rules.text import shorten


class Handouts(Cog):
    @command("Show a picture to the party, or to one player", referee=True)
    def show(
        self,
        ctx: Context,
        picture: Annotated[Upload, Option("A letter, a scene, a face")],
        caption: Annotated[
            str, Option("What it shows, also for those who cannot see it", most=limits.LINE)
        ] = "",
        to: Annotated[Person | None, Option("The one player who may see it")] = None,
    ) -> Card:
        (blob,) = blobs.keep(ctx, ctx.read_file(pictures.shrunk, picture, limits.PICTURE_UPLOAD))
        # The reply is private, as anyone can tap a public one to see the command and its file.
        listing = [Button(tr("All handouts"), action_ids.handouts.to())]
        if not to:
            hand_out(ctx, blob, caption)
            return referee_card(tr("The party has your handout"), [], [listing])
        ctx.remember(to)
        handout = _add(ctx, blob, caption, to.id)
        ctx.log(tr("{name} is given a handout", name=ctx.name_of(to.id)))
        ctx.log_secret(caption)
        line = tr("For {player} alone.", player=roster.mentions(ctx, to.id))
        button = Button(tr("Open"), unseal.to(handout.id), "main")
        post_apart(ctx, Card(tr("A handout"), [line], [[button]], pings=[to.id]))
        title = tr("Sealed for {name}", name=to.name)
        return referee_card(title, [caption], [listing], picture=picture_of(ctx, handout))


def hand_out(ctx: Context, blob: Blob, caption: str) -> None:
    """Post a picture for everyone, and keep it among the handouts."""
    ctx.posts.append(card(ctx, _add(ctx, blob, caption)))
    ctx.log(tr("A handout: {caption}", caption=caption) if caption else tr("A handout is shown"))


def card(ctx: Context, handout: Handout) -> Card:
    return Card(
        "" if handout.caption else tr("A handout"),
        [handout.caption] if handout.caption else [],
        private=handout.sealed,
        fresh=True,
        picture=picture_of(ctx, handout),
    )


def picture_of(ctx: Context, handout: Handout) -> Picture:
    alt = handout.caption or tr("A handout from the referee, with no caption.")
    return blobs.picture(ctx, handout.picture, "handout.webp", alt)


@action("handout")
def unseal(ctx: Context, id: int) -> Card:
    handout = ctx.get(Handout, id)
    if not handout or not handout.sealed:
        raise Refusal(tr("That handout was taken back; ask the referee."))
    if ctx.user != handout.to and not ctx.referee:
        name = ctx.name_of(handout.to)
        raise Refusal(tr("That is sealed for {name}; ask them what it shows.", name=name))
    return card(ctx, handout)


@action(action_ids.handouts, referee=True)
def _listing(ctx: Context) -> Card:
    handouts = ctx.all(Handout)
    choices = [
        Choice(
            shorten(each.caption, limits.NAME) or tr("No caption"),
            str(each.id),
            tr(
                "{date} · {n} KiB",
                date=str(made_at(each.id).date()),
                n=-(-each.picture.size // 1024),
            ),
        )
        for each in handouts
    ]
    return referee_card(
        trn("{n} handout", "{n} handouts", len(handouts)),
        [small(tr("Removing one makes room, and \v/undo brings it back. What is posted stays."))],
        [Menu(tr("Remove…"), _remove.to(), choices, most=25)],
        view=_listing.to(),
    )


@action("handouts-remove", referee=True)
def _remove(ctx: Context) -> Card:
    if picked := [each for each in ctx.all(Handout) if str(each.id) in ctx.picked]:
        ctx.delete(*picked)
        ctx.log_secret(trn("{n} handout is removed", "{n} handouts are removed", len(picked)))
    return _listing(ctx)


def _add(ctx: Context, blob: Blob, caption: str, to: int = 0) -> Handout:
    if ctx.ledger.count(Handout) >= limits.HANDOUTS:
        raise Detour(
            tr("The limit is {n} handouts in a campaign; remove some first.", n=limits.HANDOUTS),
            Button(tr("Handouts"), action_ids.handouts.to()),
        )
    place = place_of(ctx.caller)
    return ctx.add(
        Handout(
            id=new_id(),
            picture=blob,
            caption=caption,
            place=place,
            sealed=bool(to),
            to=to,
            heard=lore.now(ctx),
        )
    )
