"""Keeping the NPCs, locations and tables of a file, without overwriting any of the campaign's.

One that differs from its namesake arrives beside it, as “Dab #2”, until a referee says to replace.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count as counting
from typing import Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card, referee_card
from cogs.core.context import Context
from cogs.core.markup import sections, small
from cogs.prepared import previews, tables
from cogs.prepared.preparation import LOCATIONS, NPCS
from data.formats.preparation import Imported
from data.repositories import tables as stored
from rules import limits
from rules.language import tr, trn
from rules.ozr.locations import Location
from rules.ozr.monsters import Monster
from rules.ozr.renaming import Renames
from rules.refusal import Refusal
from rules.secrecy import Barred
from rules.tables.building import Draft
from rules.text import fold, shorten

Kind: TypeAlias = Literal["npc", "location", "table"]

_NUMBER = re.compile(r" #(\d{1,4})$")


class Brought(NamedTuple):
    names: tuple[tuple[Kind, str], ...]  # as they are kept
    notes: list[str]
    buttons: list[Button]  # to replace the namesakes after all
    renames: Renames

    def in_text(self, text: Barred) -> Barred:
        return self.renames.in_text(text)

    def in_foes(self, line: Barred) -> Barred:
        return self.renames.in_foes(line)

    def called(self, name: str) -> str:
        """A location's or a table's name as it is kept."""
        return self.renames.locations.get(fold(name)) or self.renames.tables.get(fold(name), name)


def bring(
    ctx: Context,
    npcs: Sequence[Monster],
    locations: Sequence[Location],
    drafts: Sequence[Draft],
    replacing: Collection[tuple[Kind, str]] = (),
) -> Brought:
    """Only those in `replacing` are overwritten. Tables arrive unshared."""
    own, given = _own(ctx), _names(npcs, locations, drafts)
    new: dict[Kind, dict[str, str]] = {"npc": {}, "location": {}, "table": {}}
    renames = Renames(new["npc"], new["location"], new["table"])
    free = {(kind, fold(name)) for kind, name in replacing}
    for kind, name in replacing:  # an earlier import may have numbered it
        if (plain := (kind, fold(_NUMBER.sub("", name)))) not in free and plain in given:
            new[kind][plain[1]] = name
    clashes = [e for e in given if e in own and e not in free and e[1] not in new[e[0]]]
    used = {int(found[1]) for name in (own | given).values() if (found := _NUMBER.search(name))}
    number = next(n for n in counting(2) if n not in used)
    same = _unchanged(ctx, clashes, npcs, locations, drafts)
    while True:  # one that names a renamed one is no longer the same as its namesake
        for kind, name in set(clashes) - same:
            new[kind][name] = _numbered(given[kind, name], number)
        changed = _changed(renames, locations, drafts)
        if not same & changed:
            break
        same -= changed
    _store(
        ctx,
        renames,
        [each for each in npcs if ("npc", fold(each.name)) not in same],
        [each for each in locations if ("location", fold(each.name)) not in same],
        [each for each in drafts if ("table", fold(each.table.name)) not in same],
    )
    beside = [new[kind][name] for kind, name in clashes if (kind, name) not in same]
    notes, buttons = [], []
    if beside:
        notes.append(
            tr(
                "Yours are kept, and their namesakes have come beside them: {names}",
                names=_some(beside),
            )
        )
        buttons.append(
            Button(tr("Replace mine"), replace_mine.to(number, key(sorted(beside))), "danger")
        )
    if same:
        notes.append(
            tr(
                "You have these already, just so: {names}",
                names=_some(own[e] for e in clashes if e in same),
            )
        )
    names = tuple((kind, new[kind].get(name, typed)) for (kind, name), typed in given.items())
    return Brought(names, notes, buttons, renames)


def entries_card(
    ctx: Context, read: Imported[Monster] | Imported[Location], unseen: bool = False
) -> Card:
    """Bring what /npc import or /location import has read. If `unseen`, it is shown in full."""
    npcs = [each for each in read.entries if isinstance(each, Monster)]
    places = [each for each in read.entries if isinstance(each, Location)]
    for each in places:
        if each.rolls_on and not tables.named(ctx, each.rolls_on):
            raise Refusal(
                tr(
                    "{place} rolls on {table}, which is not here; import that table first.",
                    place=each.name,
                    table=each.rolls_on,
                )
            )
    brought = bring(ctx, npcs, places, ())
    title = trn("Imported {n} entry", "Imported {n} entries", len(read.entries))
    command = "/npc import" if npcs else "/location import"
    ctx.log_secret(tr("{imported} with {command}", imported=title, command=command))
    notes = [*previews.left_out(read), *brought.notes]
    first = [small(previews.figures(each)) for each in read.entries[:3]]
    lines = sections([_some(name for _, name in brought.names), *first], notes)
    if unseen:
        shown = sections(previews.of_reading(read)[1], brought.notes)
        return referee_card(title, shown, [brought.buttons])
    return referee_card(title, lines, [brought.buttons])


@action("import-replace", referee=True)
def replace_mine(ctx: Context, number: int, which: str) -> Card:
    """Each that an import numbered takes its namesake's place and name."""
    if not 2 <= number < 10_000:
        raise gone()
    own = _own(ctx)
    copies = {(kind, fold(_numbered(name, number))): name for (kind, _), name in own.items()}
    copies = {copy: name for copy, name in copies.items() if copy in own and own[copy] != name}
    if key(sorted(own[copy] for copy in copies)) != which:
        raise gone()
    renames = Renames(
        *(
            {copy: name for (kind, copy), name in copies.items() if kind == wanted}
            for wanted in ("npc", "location", "table")
        )
    )
    npcs = [each for name, each in NPCS.own(ctx).items() if name in renames.npcs]
    sites = [each for name, each in LOCATIONS.own(ctx).items() if name in renames.locations]
    users = [
        each.entry
        for name, each in LOCATIONS.own(ctx).items()
        if name not in renames.locations
        and fold(_numbered(each.entry.name, number)) not in renames.locations
        and renames.tables.keys() & map(fold, each.entry.tables)
    ]
    drafts, sharing = [], []
    for name, found in stored.every(ctx.ledger).items():
        old = (
            fold(_numbered(found.table.name, number)) in renames.tables
            and name not in renames.tables
        )
        if (
            found.kept
            and not old
            and renames.tables.keys() & {name, *map(fold, found.table.nested)}
        ):
            drafts.append(Draft(stored.whole(ctx.ledger, found), {}))
            if name in renames.tables:
                stored.remove(ctx.ledger, found.kept)
            elif found.shared:
                sharing.append(name)
    ctx.delete(*npcs, *sites)
    _store(ctx, renames, [e.entry for e in npcs], [*(e.entry for e in sites), *users], drafts)
    for name in sharing:
        if (again := tables.named(ctx, name)) and again.kept:
            ctx.put(replace(again.kept, shared=True))
    names = _some(copies.values())
    ctx.log_secret(tr("Replaced by an import: {names}", names=names))
    return referee_card(tr("Replaced"), [names, small(tr("\v/undo brings yours back."))])


def _own(ctx: Context) -> dict[tuple[Kind, str], str]:
    covers = [Draft(each.table, {}) for each in stored.every(ctx.ledger).values() if each.kept]
    npcs, sites = NPCS.own(ctx).values(), LOCATIONS.own(ctx).values()
    return _names([each.entry for each in npcs], [each.entry for each in sites], covers)


def _names(
    npcs: Sequence[Monster], locations: Sequence[Location], drafts: Sequence[Draft]
) -> dict[tuple[Kind, str], str]:
    """Each name, by its kind and its folded form."""
    names: Mapping[Kind, list[str]] = {
        "npc": [each.name for each in npcs],
        "location": [each.name for each in locations],
        "table": [each.table.name for each in drafts],
    }
    return {(kind, fold(name)): name for kind in names for name in names[kind]}


def _unchanged(
    ctx: Context,
    clashes: Sequence[tuple[Kind, str]],
    npcs: Sequence[Monster],
    locations: Sequence[Location],
    drafts: Sequence[Draft],
) -> set[tuple[Kind, str]]:
    """Those whose namesake is just the same, so that there is nothing to bring."""
    entries = {each.entry for each in (*NPCS.own(ctx).values(), *LOCATIONS.own(ctx).values())}
    same = [
        each
        for each in drafts
        if (old := stored.by_id(ctx.ledger, stored.id_of(each.table.name)))
        and old.table.size == each.table.size
        and replace(stored.whole(ctx.ledger, old), again=each.table.again) == each.table
    ]
    found = _names([e for e in npcs if e in entries], [e for e in locations if e in entries], same)
    return found.keys() & clashes


def _changed(
    renames: Renames, locations: Sequence[Location], drafts: Sequence[Draft]
) -> set[tuple[Kind, str]]:
    places = [each for each in locations if renames.location(each) != each]
    return set(_names([], places, [e for e in drafts if renames.table(e).table != e.table]))


def _store(
    ctx: Context,
    renames: Renames,
    npcs: Sequence[Monster],
    locations: Sequence[Location],
    drafts: Sequence[Draft],
) -> None:
    if drafts:
        tables.keep(ctx, [renames.table(each) for each in drafts], shared=False)
    NPCS.store(ctx, [renames.npc(each) for each in npcs])
    LOCATIONS.store(ctx, [renames.location(each) for each in locations])


def _numbered(name: str, number: int) -> str:
    return f"{shorten(name, limits.NAME - 6)} #{number}"


def _some(names: Iterable[str]) -> str:
    return shorten(" · ".join(names), 300)
