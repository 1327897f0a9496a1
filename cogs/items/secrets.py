"""The referee's secrets of items. Each is a record of its own, whose id the item carries."""

from collections.abc import Sequence

from msgspec.structs import replace

from cogs.core.context import Context
from cogs.core.markup import bold
from data.records.base import new_id
from data.records.characters import Character
from data.records.things import Follower, ItemSecret, Loot
from rules import limits
from rules.language import tr
from rules.ozr import gear, loot_line
from rules.ozr.adventurer import Adventurer, Item, Items
from rules.ozr.loot_line import Haul
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, hidden, public


def read(ctx: Context, typed: Barred) -> tuple[str, Secret]:
    """What was typed about an item: the part for everyone, and a referee's secret."""
    if (secret := hidden(typed)) and not ctx.referee:
        raise Refusal(tr("Only a referee gives an item a secret; leave out the || marks."))
    loot_line.require_short(secret)
    return public(typed), secret


def keep(ctx: Context, name: str, text: Secret) -> int:
    """The id for an item to carry."""
    _make_room(ctx, 1)
    return _stored(ctx, name, text)


def keep_all(ctx: Context, haul: Haul) -> Items:
    """A haul's items, each with the id of its secret in place of its number in the haul."""
    ctx.log_secret(*haul.asides)
    if not haul.secrets:
        return haul.items
    secretive = [item for item in haul.items if item.secret]
    _make_room(ctx, len(secretive))
    names = {item.name: haul.secrets[item.secret - 1] for item in secretive}
    ids = {name: _stored(ctx, name, text) for name, text in names.items()}
    return tuple(replace(item, secret=ids.get(item.name, 0)) for item in haul.items)


def clear(ctx: Context, sheet: Adventurer, name: str) -> Adventurer:
    ctx.delete(*_by_name(ctx, name))
    ctx.log_secret(tr("{item} has no secret now", item=name))
    return gear.with_secret(sheet, name, 0)


def lines(ctx: Context, item: Item) -> list[Secret]:
    """For a referee's card."""
    if own := item.secret and ctx.get(ItemSecret, item.secret):
        return [line(item.name, own.text)]
    return [
        f"{bold(tr('Secret of any {item}:', item=e.item))} {e.text}"
        for e in _by_name(ctx, item.name)
    ]


def line(name: str, text: Secret) -> Secret:
    return f"{bold(tr('Secret of {item}:', item=name))} {text}"


def _stored(ctx: Context, name: str, text: Secret) -> int:
    ctx.log_secret(tr("The secret of {item}: {text}", item=name, text=text))
    return ctx.add(ItemSecret(id=new_id(), item=name, text=text, by_name=False)).id


def _by_name(ctx: Context, name: str) -> list[ItemSecret]:
    return [e for e in ctx.all(ItemSecret) if e.by_name and gear.same_thing(e.item, name)]


def _make_room(ctx: Context, wanted: int) -> None:
    """At the limit, forget the oldest secrets of things that are gone."""
    if (over := ctx.ledger.count(ItemSecret) + wanted - limits.SECRETS) <= 0:
        return
    holdings: list[Sequence[Item]] = [
        *(each.sheet.items for each in ctx.all(Character) if isinstance(each.sheet, Adventurer)),
        *(each.items for each in ctx.all(Loot)),
        *(each.person.items for each in ctx.all(Follower)),
    ]
    carried = {item.secret for items in holdings for item in items}
    spare = [each for each in ctx.all(ItemSecret) if not each.by_name and each.id not in carried]
    ctx.delete(*spare[:over])
