"""What `rushlight book check` prints."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import sqrt
from statistics import fmean

from rich.console import Console
from rich.progress import Progress
from rich.table import Column, Table

from rules.book.book import ENDINGS, Book, Ending, Fault
from rules.book.odds import WAY_OF_PLAYING, Fate, Odds
from rules.text import clean, listed, shorten

_FAULTS_SHOWN = 200
_DEADLIEST = 5
_ASCII = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "…": "...", "≥": ">=", "—": "-"})


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def say(text: str, wrap: bool = False) -> None:
    _console().print(_printable(text), soft_wrap=not wrap)


def show_faults(file_name: str, faults: Sequence[Fault]) -> None:
    """One to a line, in the form that editors can jump to."""
    for fault in faults[:_FAULTS_SHOWN]:
        say(f"{file_name}:{fault.line}: {fault.text}")
    shown = f", of which these are the first {_FAULTS_SHOWN}" if faults[_FAULTS_SHOWN:] else ""
    say(f"{count(len(faults), 'fault')}{shown}. Check again after fixing, as one can hide another.")


def show_warnings(file_name: str, warnings: Sequence[Fault]) -> None:
    for warning in warnings[:_FAULTS_SHOWN]:
        say(f"{file_name}:{warning.line}: warning: {warning.text}")


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[float], None]]:
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Playing the book", total=total)
        yield lambda share: bar.advance(task, share)


def _show_size(book: Book) -> None:
    size = f"{count(len(book.passages), 'passage')}, {count(len(book.endings), 'ending')}"
    say(f"{book.title}: {size}, no faults.")


def show_story(book: Book) -> None:
    _show_size(book)
    say("It has no marks, so it is read with no hero.")


def show_odds(book: Book, odds: Sequence[Odds], xp: int, seed: int) -> None:
    _show_size(book)
    say("")
    say(f"Chances in % for {f'a hero who inherits {xp} XP' if xp else 'a first hero'}:")
    _console().print(_table(book, odds))
    say("")
    for note in _notes(book, odds, seed):
        say(note, wrap=True)
    say("")
    say(WAY_OF_PLAYING, wrap=True)


def _table(book: Book, odds: Sequence[Odds]) -> Table:
    names = [*(_printable(shorten(each.hero_class, 10)) for each in odds), "All"]
    columns = (Column(name, justify="right", overflow="fold") for name in names)
    table = Table(Column(overflow="fold"), *columns, box=None, pad_edge=False, padding=(0, 0, 0, 1))

    def row(name: str, chances: list[float], style: str = "") -> None:
        cells = (_percent(chance) for chance in (*chances, fmean(chances)))
        table.add_row(name, *cells, style=style)

    def chances(ending: Ending | None, passage: str = "") -> list[float]:
        return [each.chance(ending, passage) for each in odds]

    endings = book.endings
    for ending in ENDINGS:
        row(ending.title(), chances(ending), "bold")
        for passage in endings:
            if passage.ending == ending:
                fate = Fate(ending, passage.name)
                name = _printable(shorten(passage.name, 22))
                row(f"  {name}", [each.fates.get(fate, 0) for each in odds])
    wounds = [sum(_wounds(book, each).values()) for each in odds]
    if any(wounds):
        row("  Out of Vigor", wounds)
    if any(chances(None)):
        row("Still reading", chances(None), "bold")
    row("Out alive", [each.chance("victory") + each.chance("survival") for each in odds], "bold")
    return table


def _wounds(book: Book, odds: Odds) -> dict[str, float]:
    """The chance of dying at each passage that is not a death ending."""
    return {
        fate.passage: chance
        for fate, chance in odds.fates.items()
        if fate.ending == "death" and book.passages[fate.passage].ending != "death"
    }


def _notes(book: Book, odds: Sequence[Odds], seed: int) -> Iterator[str]:
    plays = sorted(each.plays for each in odds if each.plays)
    exact = [each.hero_class for each in odds if not each.plays]
    if plays:
        many = f"{plays[0]:,}" if plays[0] == plays[-1] else f"{plays[0]:,} to {plays[-1]:,}"
        yield (
            f"Sampled: {many} plays for each class, with seed {seed}. A class's figure is within "
            f"{98 / sqrt(plays[0]):.1f} points, 19 times in 20."
            + (f" Those for {listed(exact)} are exact." if exact else "")
        )
    else:
        yield "Exact: every possible play was followed."
    wounds: dict[str, float] = {}
    for each in odds:
        for name, chance in _wounds(book, each).items():
            wounds[name] = wounds.get(name, 0) + chance / len(odds)
    if deadliest := sorted(wounds, key=wounds.__getitem__, reverse=True)[:_DEADLIEST]:
        where = listed([f"{name} ({_percent(wounds[name])}%)" for name in deadliest])
        yield f"Vigor runs out most at {where}."
    if deaths := sum(each.chance("death") for each in odds):
        left = sum(each.xp_left * each.chance("death") for each in odds) / deaths
        yield f"A hero who dies leaves {left:.1f} XP on average; --xp shows how much that helps."
    if any(each.chance(None) for each in odds):
        yield "Some plays had not ended after thousands of pages; look for a loop that traps them."


def _percent(chance: float) -> str:
    return "-" if not chance else "<0.1" if chance < 0.0005 else f"{100 * chance:.1f}"


def _console() -> Console:
    """One that takes nothing in a book for markup."""
    return Console(markup=False, emoji=False, highlight=False)


def _printable(text: str) -> str:
    text, encoding = clean(text), _console().encoding
    if not encoding.startswith("utf"):
        text = text.translate(_ASCII).encode(encoding, "replace").decode(encoding)
    return text
