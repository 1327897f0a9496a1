"""The words that a reader sees on a page: its lines whose gates held, and any words for dying."""

import re

from msgspec.structs import replace

from rules.book import engine
from rules.book.book import Book, Part, Passage
from rules.book.emphasis import BREAK
from rules.book.engine import Reading
from rules.book.memory import all_hold


def told(book: Book, reading: Reading) -> str:
    passage = engine.page(book, reading)
    fallen = reading.ending == "death" and passage.ending != "death"
    rows = passage.text.split("\n")
    last_words = [rows[part.row] for part in _open_now(passage, reading, "Dying")] or [book.dying]
    shown = _shown(passage, reading)
    gated = {part.row: part.key in shown for part in passage.parts if part.gates and part.worded}
    end = len(rows)
    if any(last_words) and (fallen or reading.owed):
        ends = (part.row + part.worded for part in passage.parts if part.line == reading.fell)
        end = next(ends, end)
    # Between the rounds of a fight, its opening is not told again.
    opening = not (reading.won or reading.lost)
    kept = [row for place, row in enumerate(rows[:end]) if gated.get(place, opening or not row)]
    text = "\n".join([*kept, "", *(last_words if fallen else ())])
    return re.sub(r"\n{3,}", "\n\n", text.replace(BREAK, "\n")).strip()


def retold(book: Book, reading: Reading) -> list[tuple[str, str]]:
    """The words of the last pages, oldest first, each with the choice that was taken on it."""
    then = replace(reading, ending=None, owed=(), lost=0)
    return [
        (told(book, replace(then, passage=s.passage, shown=s.shown, won=int(s.round))), s.chose)
        for s in reading.earlier
    ]


def _shown(passage: Passage, reading: Reading) -> set[int]:
    """If a new edition has changed the lines, their gates are asked again."""
    if reading.shown is not None and {part.key for part in passage.parts} >= {*reading.shown}:
        return set(reading.shown)
    return {part.key for part in _open_now(passage, reading, "")}


def _open_now(passage: Passage, reading: Reading, moment: str) -> list[Part]:
    rolled, chain, parts = engine.rolled(passage, reading), False, []
    for part in passage.parts:
        if part.gates and part.moment == moment and not (part.otherwise and chain):
            chain = all_hold(part.gates, reading.hero, reading.memory, rolled)
            parts += [part] if chain and part.worded else []
    return parts
