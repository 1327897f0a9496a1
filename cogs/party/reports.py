"""Lore stays in the channel where it came up, so the referee is asked when play leaves it."""

from collections import Counter

from msgspec.structs import replace

from cogs.core import places
from cogs.core.actions import action
from cogs.core.cards import Button, Card, referee_card
from cogs.core.context import Context
from data.records.entry import EVERYWHERE
from data.records.lore import Lore
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.text import listed, shorten

_CHANNELS = 3


@action("lore-elsewhere", referee=True)
def from_elsewhere(ctx: Context) -> Card:
    """On another server, nobody new can read the channels that the campaign was played in."""
    heard = Counter(each.place for entry in ctx.all(Lore) for each in entry.heard)
    others = [place for place, _ in heard.most_common() if place not in places.around(ctx.caller)]
    if not (cards := [card for channel in others[:_CHANNELS] for card in offer(ctx, channel)]):
        raise _known_already()
    ctx.posts += cards[1:]
    return cards[0]


def offer(ctx: Context, channel: int) -> list[Card]:
    if not (entries := _only_in(ctx, channel)):
        return []
    buttons = [Button(tr("Tell the whole party"), _tell.to(channel, entries[-1].id), "main")]
    return [referee_card(tr("Known in only one channel"), [_names(entries)], [buttons])]


@action("lore-tell-all", referee=True)
def _tell(ctx: Context, channel: int, newest: int) -> Card:
    if not (entries := [each for each in _only_in(ctx, channel) if each.id <= newest]):
        raise _known_already()
    for entry in entries:
        heard = (replace(e, place=EVERYWHERE) if e.place == channel else e for e in entry.heard)
        ctx.put(replace(entry, heard=tuple(heard)))
    ctx.log(title := tr("The whole party now knows"), names := _names(entries))
    ctx.posts.append(Card(title, [names], tone="story"))
    return referee_card(title, [names])


def _only_in(ctx: Context, channel: int) -> list[Lore]:
    looked_at = {channel, *places.around(ctx.caller)}
    return [e for e in ctx.all(Lore) if {each.place for each in e.heard} & looked_at == {channel}]


def _known_already() -> Refusal:
    return Refusal(tr("The whole party knows that already; see \v/lore show."))


def _names(entries: list[Lore]) -> str:
    return shorten(listed([each.name for each in entries]), limits.TEXT)
