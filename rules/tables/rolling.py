"""Rolling on a table, and on the dice and tables that its entry names."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

from rules import limits, notation
from rules.dice import Dice
from rules.language import later, tr
from rules.refusal import Refusal
from rules.secrecy import BARS, Barred, raw, rejoined
from rules.tables.table import BRACKETED, Parts, RollTable, TableRow, is_dice, parts
from rules.tables.throws import Odds, Throw, throw
from rules.text import fold

_NOTHING = later("nothing")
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
    secret: bool = False  # it was made for a part in bars
    modifier: int = 0


class Result(NamedTuple):
    """An entry with everything in it rolled. It has no steps if its deck has run out."""

    text: Barred
    foes: Barred = ""
    loot: Barred = ""
    sign: Barred = ""
    steps: tuple[Step, ...] = ()


@dataclass
class Allowance:
    """What all the rolls of one command have used, so that together they stay brief."""

    throws: int = 0
    letters: int = 0
    sums: dict[str, int] = field(default_factory=dict)  # how many totals each sum of dice has

    def throw(self) -> None:
        self.throws += 1
        limits.up_to(
            self.throws, limits.TABLE_THROWS, "The limit is {limit} throws in a roll; roll fewer."
        )

    def read(self, text: Barred) -> None:
        self.letters += len(text)
        limits.up_to(
            self.letters,
            limits.ROLLED_TEXT,
            "The limit is {limit} characters in a roll; roll fewer.",
        )

    def odds(self, table: RollTable) -> Odds:
        """The odds of a sum take time for each of its totals."""
        odds = table.odds
        self.sums[table.dice] = len(odds.ways)
        limits.up_to(
            sum(self.sums.values()),
            limits.ROLLED_TOTALS,
            "The limit is {limit} totals of the tables' dice in a roll; use smaller dice.",
        )
        return odds


class _Within(NamedTuple):
    tables: tuple[str, ...] = ()  # folded names, outermost first
    bars: bool = False


@dataclass
class Roller:
    dice: Dice
    find: Callable[[str], RollTable | None]
    drawn_before: Callable[[RollTable], int] = lambda table: 0
    allowance: Allowance = field(default_factory=Allowance)
    may_show: Callable[[RollTable], bool] = lambda table: True
    """Whether a nested table may come up outside bars."""
    drawn: dict[str, int] = field(default_factory=dict)
    """By the name of each deck that was drawn from, the totals that it has dealt."""
    _steps: list[Step] = field(default_factory=list)

    def roll(self, table: RollTable, modifier: int = 0) -> Result:
        """The modifier is for this table, and not for those that it names."""
        first = len(self._steps)
        return Result(*self._on(table, _Within(), modifier), tuple(self._steps[first:]))

    def fill(self, entry: Barred) -> Result:
        """Any text, as if it were an entry that had come up."""
        first = len(self._steps)
        return Result(*self._filled(entry, _Within()), tuple(self._steps[first:]))

    def treasure(self, line: Barred) -> Result:
        """A line of loot, with the loot of each [[table]] in its place, or else its text."""

        def rolled(within: _Within, found: re.Match[str]) -> str:
            got = self._filled(found[0], within)
            return _fitted(got.loot or got.text, within)

        first = len(self._steps)
        line = _replaced(BRACKETED, rolled, line, _Within())
        return Result("", loot=line, steps=tuple(self._steps[first:]))

    def _on(self, table: RollTable, within: _Within, modifier: int = 0) -> Parts:
        # Tables are checked as they are kept, but an undo or an edited export may join them anew.
        if fold(table.name) in within.tables:
            raise Refusal(tr("A table in this roll leads back to itself; a referee can edit it."))
        limits.up_to(
            len(within.tables) + 1,
            limits.TABLE_DEPTH,
            "The limit is {limit} tables deep; nest fewer.",
        )
        row = self._modified(table, modifier) if modifier else self._row(table, within.bars)
        if not row:
            return Parts("")
        return self._filled(row.entry, within._replace(tables=(*within.tables, fold(table.name))))

    def _row(self, table: RollTable, secret: bool) -> TableRow | None:
        self.allowance.throw()
        odds, drawn = self.allowance.odds(table), 0
        if table.deck:
            drawn = self.drawn.get(table.name) or self.drawn_before(table)
        gaps = int(table.gaps, 16)
        if not odds.possible & ~(drawn | gaps):
            return None
        allowed = odds.possible & ~(drawn | gaps if table.again else drawn)
        thrown = odds.throw(self.dice)
        stands = allowed >> (thrown.total - odds.low) & 1
        total = thrown.total if stands else odds.among(self.dice, allowed)
        self._steps.append(Step(table.name, thrown, None if stands else total, secret))
        if (row := table.row_at(total)) and table.deck:
            self.drawn[table.name] = drawn | odds.totals(row.low, row.high)
        return row

    def _modified(self, table: RollTable, modifier: int) -> TableRow | None:
        """A total past either end gives the entry at that end."""
        if table.deck:
            raise Refusal(tr("A deck is drawn from, so it takes no modifier; leave that out."))
        while True:
            self.allowance.throw()
            odds = self.allowance.odds(table)
            thrown = odds.throw(self.dice)
            total = thrown.total + modifier
            while not (row := table.row_at(total)) and not odds.totals(total, total):
                # Between the totals of a d66, it goes on in the modifier's direction.
                onwards = modifier > 0 if odds.low < total < odds.high else total < odds.low
                total += 1 if onwards else -1
            if row or not table.again:
                self._steps.append(Step(table.name, thrown, modifier=modifier))
                return row

    def _filled(self, entry: Barred, within: _Within) -> Parts:
        self.allowance.read(entry)
        inner: list[Parts] = []

        def rolled(within: _Within, found: re.Match[str]) -> str:
            bracketed, escaped, dice = found.groups()
            if dice or (bracketed and is_dice(bracketed)):
                return self._total(bracketed or dice, within.bars)
            if not bracketed:
                return escaped or found[0]
            got = self._on(self._nested(bracketed, within), within)
            if within.bars:
                return _fitted(_as_one(got), within)
            inner.append(got)
            return _fitted(got.text or got.foes or got.loot or tr(_NOTHING), within)

        def filled(name: str, part: Barred) -> Barred:
            """The foes, loot and sign of a table that the text names are this entry's too."""
            theirs = [getattr(each, name) for each in carried]
            return rejoined(", ", filter(None, [_replaced(_ROLLED, rolled, part, within), *theirs]))

        own = parts(entry)
        text = _replaced(_ROLLED, rolled, own.text, within)
        carried = list(inner)
        return Parts(text, *map(filled, Parts._fields[1:], own[1:]))

    def _nested(self, name: str, within: _Within) -> RollTable:
        if not (table := self.find(name)):
            raise Refusal(
                tr("A table in this roll is gone; a referee can add it again.")
                if within.bars
                else tr("The table {name} is gone; a referee can add it again.", name=name)
            )
        if not (within.bars or self.may_show(table)):
            raise Refusal(
                tr("That roll leads to a table that is not shared; ask a referee to share it.")
            )
        return table

    def _total(self, dice: str, secret: bool) -> str:
        self.allowance.throw()
        try:
            read = _read(re.sub(r"(?<=[\d%]) ?[x×] ?(?=\d)", "*", dice.lower().replace(",", "")))
        except Refusal:
            return dice  # such as "500d6", which is left for the referee to judge
        thrown = throw(self.dice, read)
        self._steps.append(Step("", thrown._replace(dice=dice), secret=secret))
        return str(thrown.total)


def _replaced(
    pattern: re.Pattern[str],
    roll: Callable[[_Within, re.Match[str]], str],
    text: Barred,
    within: _Within,
) -> Barred:
    """Bars are read first, so that `roll` knows whether a match is inside them."""
    return BARS.join(
        pattern.sub(partial(roll, within._replace(bars=within.bars or at % 2 == 1)), piece)
        for at, piece in enumerate(raw(text).split(BARS))
    )


def _fitted(text: Barred, within: _Within) -> str:
    """To go inside other text, whose bars it must neither open nor close."""
    return raw(text).replace(BARS, "").strip("|") if within.bars else raw(rejoined("", [text]))


def _as_one(got: Parts) -> Barred:
    labels = "", "Foes: ", "Loot: ", "Sign: "
    said = (label + raw(part) for label, part in zip(labels, got, strict=True) if part)
    return rejoined(" ", said) or tr(_NOTHING)
