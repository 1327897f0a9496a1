"""Finding, rolling and keeping random tables: a campaign's own comes before a shipped namesake."""

import re
from collections import Counter
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from cogs.core.actions import gone
from cogs.core.context import Context
from data.records.tables import Deck, KeptTable, Outcome
from data.repositories import tables
from data.repositories.tables import Found
from rules import limits, text
from rules.language import tr
from rules.ozr.locations import TableEntry
from rules.secrecy import Barred, barred, public, rejoined
from rules.tables.building import Draft, check_nesting
from rules.tables.rolling import Allowance, Result, Roller, Step
from rules.tables.table import RollTable, tables_named
from rules.text import fold

_MODIFIED = re.compile(r"(.*?\S) ?([-+−–]) ?([0-9]{1,9})")
_FACES_SHOWN = 30  # of one throw
_allowances: WeakKeyDictionary[Context, Allowance] = WeakKeyDictionary()  # one for each command


def visible(ctx: Context) -> dict[str, Found]:
    """By folded name. A player has the shared ones, and the shipped ones that have other names."""
    every = tables.every(ctx.ledger)
    if ctx.referee:
        return every
    own = {name: each for name, each in every.items() if each.kept and each.public}
    return own | {name: each for name, each in tables.shipped().items() if name not in own}


def names(ctx: Context) -> list[str]:
    return [each.name for each in visible(ctx).values()]


def named(ctx: Context, name: str) -> Found | None:
    """By its whole name, whoever asks: it may be secret."""
    return tables.named(ctx.ledger, name)


def find(ctx: Context, typed: str) -> Found:
    """The one that the caller means, of those that they may see."""
    found = tables.by_id(ctx.ledger, tables.id_of(typed)) or tables.shipped().get(fold(typed))
    if found and (found.public or ctx.referee):
        return found
    missing = tr("No table is called “{name}”; see \v/table list.", name=typed)
    return text.find(typed, visible(ctx).values(), missing, lambda each: each.name)


def find_modified(ctx: Context, typed: str) -> tuple[Found, int]:
    """From "Reactions+1", unless that is a table's own name."""
    found = _MODIFIED.fullmatch(typed)
    if not found or typed.casefold() in map(str.casefold, names(ctx)):
        return find(ctx, typed), 0
    limits.up_to(
        int(found[3]),
        limits.TABLE_MODIFIER,
        "The limit is {limit} for a modifier; use a smaller one.",
    )
    return find(ctx, found[1]), int(found[3]) * (1 if found[2] == "+" else -1)


def by_id(ctx: Context, id: int) -> Found:
    """For a click. A secret table is as good as gone to a player."""
    found = tables.by_id(ctx.ledger, id)
    if not found or not (found.public or ctx.referee):
        raise gone()
    return found


def roll(
    ctx: Context, found: Found, times: int = 1, *, modifier: int = 0, for_player: bool = False
) -> list[Result]:
    """Decks remember what they deal. The caller words the card and the journal.

    What is rolled `for_player` shows nothing from a table that is not shared.
    """
    rolls = _Rolls(ctx, found, for_player)
    return rolls.kept([rolls.roller.roll(found.table, modifier) for _ in range(times)])


def fill(ctx: Context, entry: Barred) -> Result:
    """Any text, with its dice and its [[tables]] rolled."""
    rolls = _Rolls(ctx)
    return rolls.kept([rolls.roller.fill(entry)])[0]


def treasure(ctx: Context, line: Barred) -> Barred:
    """A line of loot, with the loot of each [[table]] in its place."""
    rolls = _Rolls(ctx)
    return rolls.kept([rolls.roller.treasure(line)])[0].loot


def within(ctx: Context, entry: TableEntry) -> Result | None:
    """A location's entry with its [[tables]] rolled, if it names any and they are all there."""
    foes, sign = rejoined(" ", ["Foes:", entry.foes]), rejoined(" ", ["Sign:", entry.sign])
    text = rejoined("\n", [entry.text, foes, sign])
    inner = tables_named(text)
    return fill(ctx, text) if inner and all(named(ctx, each) for each in inner) else None


def unshared_within(ctx: Context, found: Found) -> list[Found]:
    """The secret tables that a player's roll on this one may lead to, outside any bars."""
    reached = {found.id: found}
    for outer in (waiting := [found]):
        if not any(each and each.kept for each in (named(ctx, n) for n in outer.table.nested)):
            continue
        rows = tables.whole(ctx.ledger, outer).rows
        for name in dict.fromkeys(n for row in rows for n in tables_named(public(row.entry))):
            if (inner := named(ctx, name)) and inner.kept and inner.id not in reached:
                waiting.append(reached.setdefault(inner.id, inner))
    return [each for each in waiting[1:] if not each.public]


def shuffle(ctx: Context, found: Found) -> None:
    if deck := ctx.get(Deck, found.id):
        ctx.delete(deck)
        ctx.log_secret(tr("{name} is shuffled", name=found.table.name))


def keep(
    ctx: Context, drafts: Sequence[Draft], *, shared: bool, was: KeptTable | None = None
) -> list[Found]:
    """Each replaces any of its name. Refuses a name of a missing table, and a loop.

    `was` is what the first is renamed from, which has been removed.
    """
    known = tables.every(ctx.ledger)
    own = {name: each.kept for name, each in known.items() if each.kept}
    names = [fold(draft.table.name) for draft in drafts]
    limits.up_to(
        len(own.keys() | names), limits.TABLES, "The limit is {limit} tables; delete some first."
    )
    check_nesting(drafts, {name: each.table for name, each in known.items()})
    olds = [was or own.get(names[0]), *map(own.get, names[1:])]
    pairs = zip(drafts, olds, strict=True)
    return [tables.put(ctx.ledger, draft.table, old, shared) for draft, old in pairs]


def outcome(result: Result, names: bool = True) -> Outcome:
    """With the dice of the roll. The `names` of nested tables may be a secret."""
    thrown: dict[bool, list[str]] = {False: [], True: []}
    for at, step in enumerate(result.steps):
        thrown[step.secret] += filter(None, [_thrown(step, step.secret or (names and at > 0))])
    return Outcome(*result[:4], barred(" · ".join(thrown[False]), " · ".join(thrown[True])))


def _thrown(step: Step, named: bool) -> str:
    dice, faces, total = step.throw
    if dice == "d1":
        return ""
    only_total = faces == (total,) or len(faces) > _FACES_SHOWN
    shown = str(total) if only_total else f"{', '.join(map(str, faces))} → {total}"
    if step.modifier:
        dice += f"{step.modifier:+}"
        shown = f"{', '.join(map(str, faces[:_FACES_SHOWN]))} → {total + step.modifier}"
    again = "" if step.instead is None else ", " + tr("again: {roll}", roll=str(step.instead))
    return f"{step.table if named else ''} {dice}: {shown}{again}".strip()


class _Rolls:
    def __init__(self, ctx: Context, first: Found | None = None, for_player: bool = False) -> None:
        self.table = ctx
        self.for_player = for_player
        self.found = {first.table.name: first} if first else {}
        self.roller = Roller(
            ctx.dice,
            self._find,
            lambda deck: int(self._deck(deck.name).drawn, 16),
            _allowances.setdefault(ctx, Allowance()),
            lambda inner: not for_player or self.found[inner.name].public,
        )

    def kept(self, results: list[Result]) -> list[Result]:
        dealt = Counter(step.table for result in results for step in result.steps)
        for name, drawn in self.roller.drawn.items():
            total = min(self._deck(name).dealt + dealt[name], limits.TABLE_ROWS)
            self.table.put(Deck(id=self.found[name].id, drawn=f"{drawn:x}", dealt=total))
        return results

    def _find(self, name: str) -> RollTable | None:
        found = named(self.table, name)
        if found and self.for_player and not found.public:
            found = tables.shipped().get(fold(name), found)
        if found:
            self.found[found.table.name] = found
        return found.table if found else None

    def _deck(self, name: str) -> Deck:
        id = self.found[name].id
        return self.table.get(Deck, id) or Deck(id=id, drawn="0")
