"""What plain text draws with characters, as Markdown. Each line keeps its number."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from data.formats import outline
from data.formats.roll_tables.rolls import is_roll, is_run
from rules.text import clean

_BANNER = re.compile(r"(?m)^[\\/<\[ ]*+([-=~═─━])\1{2,}+(.*)\1{3}[\\/>\] ]*+$")
_LABEL = r"\w{1,20}+(?: \w{1,20}+)?(?=[. ]++[:\d])"
_LEADER = re.compile(rf"(?m)^( *+(?:[\d–-]{{1,13}}+|{_LABEL})) ?\.{{4,}}+:? ?")
_BORDER = re.compile(r" *+(?:\+(?:[-=:]{2,}+\+)++|[┌╔┏╭├╠╞╟┣└╚┗╰][─-╿]++) *+")
_SIDES = str.maketrans("│║┃", "|||")
_GAP = re.compile(r" {2,}")


def as_markdown(text: str) -> str:
    """Names in rules, as in "=== Omens ===", boxed grids, and columns lined up with spaces."""
    lines = _LEADER.sub(r"\1: ", _BANNER.sub(_heading, text)).split("\n")
    return "\n".join(_aligned(list(_unboxed(lines))))


def _heading(found: re.Match[str]) -> str:
    name = clean(found[2].strip(f"{found[1]} \\/|[]<>"))
    if any(map(str.isalpha, name)):
        return f"# {name}"
    return "" if "||" in found[2] else found[0]  # bars in a rule open no secret


def _unboxed(lines: Sequence[str]) -> Iterator[str]:
    last = ""
    for line in lines:
        if _BORDER.fullmatch(line):
            line = "|-" * (last.count("|") - 1) + "|" if last.lstrip()[:1] == "|" else ""
        elif line.lstrip().startswith(("│", "║", "┃")):
            line = line.translate(_SIDES)
        yield (last := line)


def _aligned(lines: Sequence[str]) -> Iterator[str]:
    """Only with a header, rolls and several results, as one result needs no grid."""
    for width, run in groupby(
        lines, lambda line: len(_GAP.split(line.strip())) * ("|" not in line)
    ):
        own = list(run)
        rows = [_GAP.split(line.strip()) for line in own] if width > 2 else []
        if rows[3:] and not is_roll(rows[0][0]) and is_run([row[0] for row in rows[1:]]):
            own = [f"| {' | '.join(map(outline.cell, row))} |" for row in rows]
        yield from own
