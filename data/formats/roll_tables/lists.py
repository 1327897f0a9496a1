"""A table that is a line an entry: plain, bulleted or numbered."""

import re
from collections.abc import Sequence
from itertools import pairwise

from data.formats import table_rolls
from data.formats.roll_tables.entries import Given, Title, dice_in, drafted, tidy, title_of
from data.formats.table_rolls import BARE, MARKED
from rules import limits
from rules.refusal import Refusal
from rules.secrecy import Barred, raw
from rules.tables.building import Draft
from rules.tables.table import RollTable
from rules.tables.table_odds import Span
from rules.text import clean, fold, shorten, some_of

_BULLET = re.compile(r"\s*(?:[-*+–] |[•◦▪·] ?)")
_TIGHT = re.compile(r"\s*(\d{1,6}(?:[-–]\d{1,6})?)(?:[.):](?=[^\d\s]|$)| [-–—] (?=\D))")
_PERCENT = re.compile(r"(\d{1,3}(?:[.,]\d{1,4})? ?%):? ")
_WEIGHT = re.compile(r" \^(\d{1,9}(?:\.\d{1,4})?)$")
_ANY_DICE = Span(0, limits.TABLE_FACES)


def read(
    title: Title, lines: Sequence[tuple[int, str]], notes: list[str], unit: str = "Line"
) -> Draft:
    """`lines` come with their numbers. One that is indented goes on from the line above."""
    given = [each._replace(unit=unit) for each in _unwrapped(lines)]
    if given and (dice := dice_in(given[0].text)) and not all(dice_in(e.text) for e in given[:2]):
        title, given = title._replace(dice=dice), given[1:]
    if not (rolled := _with_rolls(given, title.dice)):
        bulleted = {number for number, line in lines if _BULLET.match(line)}
        if given[2:] and [each for each in given if each.line not in bulleted] == given[:1]:
            title, given = _headed(title, given[:1], notes, "bullet"), given[1:]
        return drafted(title, _with_weights(given), notes)
    first = next(at for at, each in enumerate(rolled) if each.roll)
    if first:
        title = _headed(title, rolled[:first], notes)
    entries, joined = list[Given](), []
    for each in rolled[first:]:
        if each.roll:
            entries.append(each)
        else:
            joined.append(each.line)
            entries[-1] = _longer(entries[-1], f" {each.text}")
    if joined:
        numbers = some_of(joined)
        notes.append(f"Lines with no roll are read as the rest of the entry above: {numbers}.")
    if len(entries) > 1 and all(each.roll == "1" for each in entries):  # Markdown counts for itself
        entries = [each._replace(roll="") for each in entries]
    return drafted(title, entries, notes)


def written(table: RollTable) -> Barred:
    """What `read` reads back as the same dice and entries."""
    texts = [raw(row.entry).replace("\n", "\n  ") for row in table.rows]
    try:
        lines = list(enumerate("\n".join(texts).split("\n")))
        again = read(Title(table.name), lines, []).table
        if (again.dice, again.rows) == (table.dice, table.rows):
            return "\n".join(texts)
    except Refusal:
        pass
    rolls = (Span(row.low, row.high) for row in table.rows)
    return "\n".join([table.dice, *map("{}: {}".format, rolls, texts)])


def is_item(line: str) -> bool:
    return bool(_BULLET.match(line) or _marked(clean(line[: limits.NAME]) + " "))


def _marked(text: str) -> re.Match[str] | None:
    return MARKED.match(text) or _TIGHT.match(text)


def _unwrapped(lines: Sequence[tuple[int, str]]) -> list[Given]:
    filled = [(number, line.expandtabs(4), text) for number, line in lines if (text := tidy(line))]
    margin = len(filled[0][1]) - len(filled[0][1].lstrip()) if filled else 0
    given: list[Given] = []
    for number, line, text in filled:
        if given and line[: margin + 2].isspace():
            given[-1] = _longer(given[-1], f"\n{text}")
        elif text.strip("-=_*•"):
            given.append(Given(number, text[b.end() :] if (b := _BULLET.match(text)) else text))
    return given


def _longer(entry: Given, more: str) -> Given:
    """Past the limit it is refused anyway, so it need grow no further."""
    return entry._replace(text=(entry.text + more).strip()[: 2 * limits.TABLE_ENTRY])


def _with_rolls(given: Sequence[Given], dice: str) -> list[Given]:
    """Nothing, unless the lines are numbered. A bare number may be a count, as in "2 wolves"."""
    found = [_marked(each.text) for each in given]
    either = [mark or BARE.match(each.text) for mark, each in zip(found, given, strict=True)]
    spans = [s for each in either if each and (s := table_rolls.span_of(each[1], _ANY_DICE))]
    steps = sum(b.low == a.high + 1 for a, b in pairwise(spans))
    starts = bool(spans) and (dice or spans[0].low < 2 or table_rolls.dice_known_by(spans))
    most = 2 * steps >= len(given) - 1 and (len(spans) > 3 or steps == len(given) - 1)
    if starts and steps and most and 2 * sum(map(bool, found)) < len(spans):
        found = either
    marks = sum(map(bool, found))
    if not (any(found[:3]) and (marks > 1 or len(given) == 1)) and 2 * marks <= len(given):
        return []
    return [
        each._replace(text=each.text[mark.end() :].strip(), roll=mark[1]) if mark else each
        for mark, each in zip(found, given, strict=True)
    ]


def _with_weights(given: Sequence[Given]) -> list[Given]:
    percents = [_PERCENT.match(each.text) for each in given]
    if all(percents):
        pairs = zip(given, filter(None, percents), strict=True)
        return [each._replace(text=each.text[at.end() :], weight=at[1]) for each, at in pairs]
    found = [_WEIGHT.search(each.text) for each in given]
    if not any(found):
        return list(given)
    return [
        each._replace(text=each.text[: at.start()], weight=at[1])
        if at
        else each._replace(weight="1")
        for each, at in zip(given, found, strict=True)
    ]


def _headed(title: Title, above: Sequence[Given], notes: list[str], mark: str = "roll") -> Title:
    """The lines above the first roll may name the dice, as "d6 Result" does."""
    dice = [dice_in(each.text) or title_of(each.text).dice for each in above]
    said = " ".join(each.text for each, named in zip(above, dice, strict=True) if not named)
    if said := "" if fold(said) == fold(title.name) else said:
        notes.append(f"“{shorten(said)}” has no {mark}, so it is read as the description.")
    return title._replace(
        dice=next(filter(None, dice), title.dice), description=f"{title.description} {said}".strip()
    )
