"""The referee's part of an item's note."""

from collections.abc import Iterable

from cogs.core.markup import bold
from cogs.core.table import Table
from data.records.base import new_id
from data.records.things import ItemSecret
from rules.ozr import gear
from rules.ozr.adventurer import Item


def keep(table: Table, name: str, text: str) -> None:
    """In place of any secret that items of this name had. With no text, they have none."""
    table.delete(*(each for each in table.all(ItemSecret) if gear.same_thing(each.item, name)))
    if text:
        table.add(ItemSecret(id=new_id(), item=name, text=text))
    table.log_secret(f"The secret of {name}: {text or 'none'}")


def lines(table: Table, items: Iterable[Item]) -> list[str]:
    """For a private card. They are empty unless a referee is asking."""
    names = {item.name for item in items}
    return [
        f"{bold(f'Secret of {each.item}:')} {each.text}"
        for each in (table.all(ItemSecret) if table.referee else ())
        if any(gear.same_thing(each.item, name) for name in names)
    ]
