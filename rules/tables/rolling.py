"""Rolling on a table, and on the dice and tables that its entry names."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rules import limits, notation
from rules.dice import Dice
from rules.refusal import Refusal
from rules.tables.table import BRACKETED, Parts, RollTable, TableRow, is_dice, parts
from rules.tables.throws import Throw, throw
from rules.text import fold

_NOTHING = "nothing"
_DIE = r"(?:[1-9]\d{0,2})?[dD](?:[1-9]\d{0,3}|%)"
_SUM = (
    rf"{_DIE}(?:(?:[+-]| \+ )(?:{_DIE}|\d{{1,6}}))*+(?: ?[x×*] ?(?:\d{{1,3}},\d{{3}}|\d{{1,6}}))?+"
)
# A unit may follow, as in 2d6c. "Roll a d20" and "sword (d8)" speak of a die, and want no number.
_SPOKEN_OF = rf"\b(?i:rolls?(?: an?)? |(?:an?|the) (?=d)){_SUM}|\([dD]\d+\)"
_ROLLED = re.compile(
    rf"{BRACKETED.pattern}|\\({_DIE})|{_SPOKEN_OF}"
    rf"|(?<![\w/#])(?<!\w\.)({_SUM})(?=(?:c|[cegps]p|ft|m|km|lbs?|kg|hp)?(?![\w!]|\.\d)|!(?!\w))"
)
_read = lru_cache(256)(notation.read)


class Step(NamedTuple):
    """One throw on the way to a result."""

    table: str  # or nothing, for dice in an entry
    throw: Throw
    instead: int | None = None  # the total that took the place of a gap, or of one already drawn


class Result(NamedTuple):
    """An entry with everything in it rolled. It has no steps if its deck has run out."""

    text: str
    foes: str = ""
    loot: str = ""
    sign: str = ""
    steps: tuple[Step, ...] = ()


@dataclass
class Roller:
    """For one command, all of whose rolls share the limits."""

    dice: Dice
    find: Callable[[str], RollTable | None]
    drawn_before: Callable[[RollTable], int] = lambda table: 0
    drawn: dict[str, int] = field(default_factory=dict)
    """By the name of each deck that was drawn from, the totals that it has dealt."""
    _steps: list[Step] = field(default_factory=list)
    _letters: int = 0

    def roll(self, table: RollTable) -> Result:
        first = len(self._steps)
        return Result(*self._on(table, ()), tuple(self._steps[first:]))

    def fill(self, entry: str) -> Result:
        """Any text, as if it were an entry that had come up."""
        first = len(self._steps)
        return Result(*self._filled(entry, ()), tuple(self._steps[first:]))

    def _on(self, table: RollTable, within: tuple[str, ...]) -> Parts:
        # Tables are checked as they are kept, but an undo or an edited export may join them anew.
        if fold(table.name) in within:
            raise Refusal(f"{table.name} leads back to itself; a referee can edit it.")
        limits.at_most(len(within) + 1, limits.TABLE_DEPTH, "tables deep", "nest fewer")
        row = self._row(table)
        return self._filled(row.entry, (*within, fold(table.name))) if row else Parts("")

    def _row(self, table: RollTable) -> TableRow | None:
        odds, drawn = table.odds, 0
        if table.deck:
            drawn = self.drawn.get(table.name) or self.drawn_before(table)
        gaps = int(table.gaps, 16)
        if not odds.possible & ~(drawn | gaps):
            return None
        allowed = odds.possible & ~(drawn | gaps if table.again else drawn)
        thrown = odds.throw(self.dice)
        stands = allowed >> (thrown.total - odds.low) & 1
        total = thrown.total if stands else odds.among(self.dice, allowed)
        self._step(Step(table.name, thrown, None if stands else total))
        if (row := table.row_at(total)) and table.deck:
            self.drawn[table.name] = drawn | odds.totals(row.low, row.high)
        return row

    def _filled(self, entry: str, within: tuple[str, ...]) -> Parts:
        self._letters += len(entry)
        limits.at_most(self._letters, limits.ROLLED_TEXT, "characters in a roll", "roll fewer")
        inner: list[Parts] = []

        def rolled(found: re.Match[str]) -> str:
            bracketed, escaped, dice = found.groups()
            if bracketed and not is_dice(bracketed):
                if not (table := self.find(bracketed)):
                    raise Refusal(f"The table {bracketed} is gone; a referee can add it again.")
                inner.append(got := self._on(table, within))
                return got.text or got.foes or got.loot or _NOTHING
            return self._total(bracketed or dice) if bracketed or dice else escaped or found[0]

        def filled(name: str, part: str) -> str:
            """The foes, loot and sign of a table that the text names are this entry's too."""
            theirs = [getattr(each, name) for each in carried]
            return ", ".join(filter(None, [_ROLLED.sub(rolled, part), *theirs]))

        own = parts(entry)
        text = _ROLLED.sub(rolled, own.text)
        carried = list(inner)
        return Parts(text, *map(filled, Parts._fields[1:], own[1:]))

    def _total(self, dice: str) -> str:
        try:
            plain = re.sub(r"(?<=[\d%]) ?[x×] ?(?=\d)", "*", dice.lower().replace(",", ""))
            thrown = throw(self.dice, _read(plain))
        except Refusal:
            return dice  # as "500d6" is, it is left for the referee to judge
        self._step(Step("", thrown._replace(dice=dice)))
        return str(thrown.total)

    def _step(self, step: Step) -> None:
        self._steps.append(step)
        limits.at_most(len(self._steps), limits.TABLE_THROWS, "throws in a roll", "roll fewer")
