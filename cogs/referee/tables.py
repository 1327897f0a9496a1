"""Finding, rolling and keeping random tables: a campaign's own, which cover the shipped by name."""

from collections import Counter
from collections.abc import Sequence

from cogs.core.markup import small
from cogs.core.table import Table
from data import tables
from data.records.tables import Deck
from data.tables import Found
from rules import limits, text
from rules.tables.building import Draft, check_nesting
from rules.tables.rolling import Result, Roller, Step
from rules.tables.table import RollTable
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


def find(table: Table, typed: str) -> Found:
    """The one that the caller means, of those that they may see."""
    found = tables.by_id(table.ledger, tables.id_of(typed))
    if found and (found.public or table.referee):
        return found
    missing = f"No table is called “{typed}”; see /table list."
    return text.find(typed, visible(table).values(), missing, lambda each: each.table.name)


def roll(table: Table, found: Found, times: int = 1) -> list[Result]:
    """Decks remember what they deal. The caller words the card and the journal."""
    rolls = _Rolls(table, found)
    return rolls.kept([rolls.roller.roll(found.table) for _ in range(times)])


def fill(table: Table, entry: str) -> Result:
    """Any text, with its dice and its [[tables]] rolled."""
    rolls = _Rolls(table)
    return rolls.kept([rolls.roller.fill(entry)])[0]


def keep(table: Table, drafts: Sequence[Draft]) -> list[Found]:
    """Each replaces any of its name. Refuses a name of a missing table, and a loop."""
    known = tables.every(table.ledger)
    own = {name for name, each in known.items() if each.kept}
    after = own | {fold(draft.table.name) for draft in drafts}
    limits.at_most(len(after), limits.TABLES, "tables", "delete some first")
    check_nesting(drafts, {name: each.table for name, each in known.items()})
    olds = [known.get(fold(draft.table.name)) for draft in drafts]
    return [
        tables.put(table.ledger, draft.table, old, bool(old and old.kept and old.kept.shared))
        for draft, old in zip(drafts, olds, strict=True)
    ]


def dice_line(result: Result, secret: Sequence[str] = ()) -> str:
    """Every die of a roll. The tables named in `secret` go unnamed."""
    named = (bool(at) and step.table not in secret for at, step in enumerate(result.steps))
    return small(" · ".join(map(_thrown, result.steps, named)))


def _thrown(step: Step, named: bool) -> str:
    dice, faces, total = step.throw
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
