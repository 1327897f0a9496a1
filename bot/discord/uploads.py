"""Keeping a picture that a message already holds, in place of uploading it again."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

import discord

from cogs.core.cards import Card


class Kept(NamedTuple):
    """An entry for an edit's `attachments`. Without the name, `attachment://` cannot find it."""

    id: str
    filename: str

    def to_dict(self) -> dict[str, object]:
        return self._asdict()


def named(card: Card) -> Card:
    """The card with its painted picture named after its bytes, so that it can be known again."""
    if not (picture := card.picture):
        return card
    path, mark = PurePosixPath(picture.name), f"-{hashlib.sha256(picture.png).hexdigest()[:16]}"
    name = path.with_stem(path.stem.removesuffix(mark) + mark).name
    return replace(card, picture=picture._replace(name=name))


def kept(shown: discord.Message | None, card: Card) -> Kept | None:
    """The upload on a message that is all that a `named` card needs."""
    if not (shown and card.picture) or card.files:
        return None
    # An upload that a component uses is not among the message's attachments.
    for media in _media(shown.components):
        if media.attachment_id and f"/{card.picture.name}" in media.url:
            return Kept(str(media.attachment_id), card.picture.name)
    return None


def _media(parts: Iterable[discord.Component]) -> Iterator[discord.UnfurledMediaItem]:
    """Not by way of a View, whose thumbnails forget their attachments."""
    for part in parts:
        if isinstance(part, discord.Container):
            yield from _media(part.children)
        elif isinstance(part, discord.SectionComponent):
            yield from _media([part.accessory])
        elif isinstance(part, discord.ThumbnailComponent):
            yield part.media
        elif isinstance(part, discord.MediaGalleryComponent):
            yield from (item.media for item in part.items)
