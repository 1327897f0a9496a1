"""`rushlight book check` and `rushlight book map`.

The work is imported only when one of them runs, so that the running bot stays small.
"""

import argparse
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from rules import limits
from rules.refusal import Refusal

_MOST_PLAYS = 100_000


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    about = "check a gamebook, or draw its map"
    book = subparsers.add_parser("book", help=about, description=about)
    commands = book.add_subparsers(title="commands", metavar="{check,map}", required=True)

    def command(
        name: str, run: Callable[[argparse.Namespace], int], about: str
    ) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=about, description=about)
        parser.set_defaults(run=run)
        what = "a Twee 3 file, or a story published from Twine (default: the shipped adventure)"
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=what)
        parser.add_argument("--title", default="", help="which story, if FILE is a Twine archive")
        return parser

    check = command("check", _check, "list a book's faults, or each class's chance of each ending")
    check.add_argument("--xp", type=int, default=0, help="XP that each hero inherits (default: 0)")
    check.add_argument("--plays", type=int, help="plays to sample for each class (default: 1000)")
    check.add_argument("--seed", type=int, default=0, help="another seed gives another sample")
    draw = command("map", _map, "draw a book's passages and choices as an SVG picture")
    what = "where to write it (default: the book's name with .svg, in this folder)"
    draw.add_argument("-o", "--out", type=Path, metavar="OUT", help=what)


def _check(args: argparse.Namespace) -> int:
    from bot.cli import book_report
    from data.repositories import books
    from rules.book.odds import PLAYS

    plays = PLAYS if args.plays is None else args.plays
    if not 0 <= args.xp <= limits.STAT:
        raise Refusal(f"A hero inherits 0 to {limits.STAT} XP; give --xp a number in that range.")
    if not 1 <= plays <= _MOST_PLAYS:
        raise Refusal(f"I sample 1 to {_MOST_PLAYS:,} plays; give --plays a number in that range.")
    book, faults, warnings = books.examined(books.from_archive(_read(args.file), args.title))
    if faults:
        book_report.show_faults(str(args.file or books.ADVENTURE), faults)
        return 1
    book_report.show_warnings(str(args.file or books.ADVENTURE), warnings)
    if book.heroless:
        book_report.show_story(book)
        return 0
    with book_report.progress_bar(len(book.classes)) as progress:
        odds = books.class_odds(book, args.xp, plays, args.seed, progress)
    book_report.show_odds(book, odds, args.xp, args.seed)
    return 0


def _map(args: argparse.Namespace) -> int:
    if not find_spec("pygraphviz"):
        raise Refusal(
            "Drawing a map needs pygraphviz; install Rushlight's “map” extra, as with "
            "“pip install '.[map]'” in its folder."
        )
    from bot.cli import book_map, book_report
    from data.repositories import books

    book, faults = books.read(books.from_archive(_read(args.file), args.title))
    out: Path = args.out or Path(f"{(args.file or Path(books.ADVENTURE)).stem}.svg")
    if out.suffix.lower() != ".svg":
        raise Refusal("The map is an SVG picture; give -o a name that ends in .svg.")
    if args.file and out.exists() and out.samefile(args.file):
        raise Refusal("The map would overwrite the book; give -o another name.")
    picture = book_map.draw(book)
    try:
        out.write_bytes(picture)
    except OSError as error:
        raise Refusal(f"I cannot write {out} ({error.strerror}); give -o another name.") from error
    book_report.say(f"Drew {book_report.count(len(book.passages), 'passage')} in {out}.")
    if faults:
        check = f"rushlight book check {args.file}"
        book_report.say(f"The book has {book_report.count(len(faults), 'fault')}; see “{check}”.")
    return 1 if faults else 0


def _read(path: Path | None) -> bytes:
    from data.repositories import books

    if path is None:
        return books.adventure_file()
    try:
        with path.open("rb") as file:
            return file.read(limits.BOOK_FILE + 1)
    except OSError as error:
        raise Refusal(f"I cannot read {path} ({error.strerror}); name a Twee file.") from error
