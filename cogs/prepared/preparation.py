"""What /npc and /location share: a referee's own entries, which come before shipped namesakes.

All of it is secret, so every card is private and every entry in the journal is for referees.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from cogs.core.actions import key
from cogs.core.cards import Card, referee_card
from cogs.core.context import Context
from cogs.core.markup import bold, sections, small
from data import content
from data.records.base import new_id
from data.records.referee import Npc, Site
from rules import limits
from rules.language import Marked, later, tr
from rules.ozr.locations import Location
from rules.ozr.monsters import Monster
from rules.refusal import Refusal
from rules.secrecy import Secret
from rules.text import find, fold

E = TypeVar("E", Monster, Location)


@dataclass(frozen=True)
class Preparation(Generic[E]):
    record: type[Any]  # Npc or Site, whichever holds an E
    shipped: Callable[[], Sequence[E]]
    missing: Marked
    taken: Marked
    prepared: Marked
    changed: Marked
    deleted: Marked

    def own(self, ctx: Context) -> dict[str, Any]:
        return {fold(each.entry.name): each for each in ctx.all(self.record)}

    def known(self, ctx: Context) -> dict[str, E]:
        """By folded name, the referee's own first."""
        own: dict[str, E] = {name: each.entry for name, each in self.own(ctx).items()}
        return own | {fold(e.name): e for e in self.shipped() if fold(e.name) not in own}

    def names(self, ctx: Context) -> list[str]:
        return [entry.name for entry in self.known(ctx).values()]

    def find(self, ctx: Context, typed: str) -> E:
        missing = tr(self.missing, name=typed)
        return self.known(ctx)[fold(find(typed, self.names(ctx), missing))]

    def by_key(self, ctx: Context, name_key: str) -> str:
        """The name that a form was opened on, if any."""
        return next((name for name in self.names(ctx) if key(name) == name_key), "")

    def keep(self, ctx: Context, entry: E, was: str = "") -> None:
        """Store an entry: a new one, or in place of the one that had the name `was`."""
        own = self.own(ctx)
        if fold(entry.name) in own and fold(entry.name) != fold(was):
            raise Refusal(tr(self.taken, name=entry.name))
        self._store(ctx, {fold(was or entry.name): entry}, own)
        ctx.log_secret(
            tr(self.changed, name=entry.name) if was else tr(self.prepared, name=entry.name)
        )

    def store(self, ctx: Context, entries: Sequence[E]) -> None:
        """Each in place of any of its name."""
        self._store(ctx, {fold(entry.name): entry for entry in entries}, self.own(ctx))

    def remove(self, ctx: Context, typed: str) -> Card:
        name = self.find(ctx, typed).name
        if not (record := self.own(ctx).get(fold(name))):
            raise Refusal(
                tr("{name} is built in and cannot be deleted; you can just ignore it.", name=name)
            )
        ctx.delete(record)
        ctx.log_secret(tr(self.deleted, name=name))
        return referee_card(
            tr("{name} is deleted", name=name), [small(tr("\v/undo brings it back."))]
        )

    def lines(self, ctx: Context, line: Callable[[E], Secret]) -> list[Secret]:
        every: list[Secret] = [line(entry) for entry in self.known(ctx).values()]
        own: int = len(self.own(ctx))
        shipped = small(tr("Shipped with Rushlight, and ours rather than OZR's"))
        return sections(every[:own], [shipped, *every[own:]])

    def _store(self, ctx: Context, entries: dict[str, E], own: dict[str, Any]) -> None:
        limits.up_to(len(own.keys() | entries), self.record.most, self.record.too_many)
        for name, entry in entries.items():
            write = ctx.put if name in own else ctx.add
            write(self.record(id=own[name].id if name in own else new_id(), entry=entry))


NPCS = Preparation(
    Npc,
    content.monsters,
    missing=later("No NPC is called “{name}”; see /npc list."),
    taken=later("You have prepared {name} already; use /npc edit."),
    prepared=later("The NPC {name} is prepared"),
    changed=later("The NPC {name} is changed"),
    deleted=later("The NPC {name} is deleted"),
)
LOCATIONS = Preparation(
    Site,
    content.locations,
    missing=later("No location is called “{name}”; see /location list."),
    taken=later("You have prepared {name} already; use /location edit."),
    prepared=later("The location {name} is prepared"),
    changed=later("The location {name} is changed"),
    deleted=later("The location {name} is deleted"),
)


def nature(monster: Monster) -> list[Secret]:
    wants = monster.wants and f"{bold(tr('Wants'))} {monster.wants}"
    return [line for line in (monster.description, wants) if line]
