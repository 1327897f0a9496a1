"""Finding, rolling and keeping random tables: a campaign's own, which cover the shipped by name."""

from collections import Counter
from collections.abc import Sequence

from cogs.core.actions import gone
from cogs.core.table import Table
from data import tables
from data.records.tables import Deck, KeptTable, Outcome
from data.tables import Found
from rules import limits, text
from rules.ozr.locations import TableEntry
from rules.tables.building import Draft, check_nesting
from rules.tables.rolling import Result, Roller, Step
from rules.tables.table import RollTable, tables_named
from rules.text import fold


def visible(table: Table) -> dict[str, Found]:
    """By folded name. A player has the shared ones, and the shipped as if no secret covered any."""
    every = tables.every(table.ledger)
    if table.referee:
        return every
    own = {name: each for name, each in every.items() if each.kept and each.public}
    return own | {name: each for name, each in tables.shipped().items() if name not in own}


def names(table: Table) -> list[str]:
    return [each.table.name for each in visible(table).values()]


def named(table: Table, name: str) -> Found | None:
    """By its whole name, whoever asks: it may be secret."""
    return tables.named(table.ledger, name)


def taken(table: Table, drafts: Sequence[Draft]) -> list[str]:
    """The names of the campaign's own tables that these would replace."""
    olds = (named(table, draft.table.name) for draft in drafts)
    return [each.table.name for each in olds if each and each.kept]


def find(table: Table, typed: str) -> Found:
    """The one that the caller means, of those that they may see."""
    found = tables.by_id(table.ledger, tables.id_of(typed)) or tables.shipped().get(fold(typed))
    if found and (found.public or table.referee):
        return found
    missing = f"No table is called “{typed}”; see \v/table list."
    return text.find(typed, visible(table).values(), missing, lambda each: each.table.name)


def by_id(table: Table, id: int) -> Found:
    """For a click. A secret table is as good as gone to a player."""
    found = tables.by_id(table.ledger, id)
    if not found or not (found.public or table.referee):
        raise gone()
    return found


def roll(table: Table, found: Found, times: int = 1) -> list[Result]:
    """Decks remember what they deal. The caller words the card and the journal."""
    rolls = _Rolls(table, found)
    return rolls.kept([rolls.roller.roll(found.table) for _ in range(times)])


def fill(table: Table, entry: str) -> Result:
    """Any text, with its dice and its [[tables]] rolled."""
    rolls = _Rolls(table)
    return rolls.kept([rolls.roller.fill(entry)])[0]


def within(table: Table, entry: TableEntry) -> Result | None:
    """A location's entry with its [[tables]] rolled, if it names any and they are all there."""
    text = f"{entry.text}\nFoes: {entry.foes}\nSign: {entry.sign}"
    inner = tables_named(text)
    return fill(table, text) if inner and all(named(table, each) for each in inner) else None


def shuffle(table: Table, found: Found) -> None:
    if deck := table.get(Deck, found.id):
        table.delete(deck)
        table.log_secret(f"{found.table.name} is shuffled")


def keep(table: Table, drafts: Sequence[Draft], was: KeptTable | None = None) -> list[Found]:
    """Each replaces any of its name. Refuses a name of a missing table, and a loop.

    `was` is what the first is renamed from, which has been removed.
    """
    known = tables.every(table.ledger)
    own = {name: each.kept for name, each in known.items() if each.kept}
    names = [fold(draft.table.name) for draft in drafts]
    limits.at_most(len(own.keys() | names), limits.TABLES, "tables", "delete some first")
    check_nesting(drafts, {name: each.table for name, each in known.items()})
    olds = [was or own.get(names[0]), *map(own.get, names[1:])]
    return [tables.put(table.ledger, d.table, old) for d, old in zip(drafts, olds, strict=True)]


def outcome(result: Result, names: bool = True) -> Outcome:
    """With every die of the roll. The `names` of nested tables may be a secret."""
    thrown = (_thrown(step, names and at > 0) for at, step in enumerate(result.steps))
    return Outcome(*result[:4], " · ".join(each for each in thrown if each))


def _thrown(step: Step, named: bool) -> str:
    dice, faces, total = step.throw
    if dice == "d1":
        return ""
    shown = str(total) if faces == (total,) else f"{', '.join(map(str, faces))} → {total}"
    again = "" if step.instead is None else f", again: {step.instead}"
    return f"{step.table if named else ''} {dice}: {shown}{again}".strip()


class _Rolls:
    def __init__(self, table: Table, first: Found | None = None) -> None:
        self.table = table
        # For a player, a shipped table never leads into a secret one that covers its neighbour.
        self.shipped_only = bool(first and not first.kept and not table.referee)
        self.ids = {first.table.name: first.id} if first else {}
        self.roller = Roller(
            table.dice, self._find, lambda deck: int(self._deck(deck.name).drawn, 16)
        )

    def kept(self, results: list[Result]) -> list[Result]:
        dealt = Counter(step.table for result in results for step in result.steps)
        for name, drawn in self.roller.drawn.items():
            total = min(self._deck(name).dealt + dealt[name], limits.TABLE_ROWS)
            self.table.put(Deck(id=self.ids[name], drawn=f"{drawn:x}", dealt=total))
        return results

    def _find(self, name: str) -> RollTable | None:
        found = named(self.table, name)
        if found and self.shipped_only and not found.public:
            found = tables.shipped().get(fold(name))
        if found:
            self.ids[found.table.name] = found.id
        return found.table if found else None

    def _deck(self, name: str) -> Deck:
        return self.table.get(Deck, self.ids[name]) or Deck(id=self.ids[name], drawn="0")
