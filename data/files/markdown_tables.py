"""The tables in a Markdown file, as cells of plain text."""

import re
from collections.abc import Iterator, Sequence

_RULE = re.compile(r"(?=.*\|)(?=\||.*--)[-|: \t]*-[-|: \t]*")
_BAR = re.compile(r"(?<!\\)\|")
_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]|\[([^\[\]]*)\]\([^()]*\)")
# Stars that open after a digit are a bestiary's own, as in "9** (+8)".
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}|_{1,2}|`)(?=[^\s*_`])([^*_`]+)(?<!\s)\1(?!\w)")
_LONGEST_RULE = 10_000


def tables(lines: Sequence[str]) -> Iterator[list[tuple[int, list[str]]]]:
    """Each table's rows, header first, with the numbers of their lines."""
    rules = {at for at, line in enumerate(lines) if at and _is_rule(line) and "|" in lines[at - 1]}
    table: list[tuple[int, list[str]]] | None = None
    for at, line in enumerate(lines):
        follows = bool(at and "|" in lines[at - 1])
        if at + 1 in rules and (table is None or not follows):
            yield from filter(None, [table])
            table = []
        is_row = line.lstrip().startswith("|") or ("|" in line and (follows or at + 1 in rules))
        if table is not None and is_row and at not in rules and any(cells := _cells(line)):
            table.append((at + 1, cells))
    yield from filter(None, [table])


def _is_rule(line: str) -> bool:
    return (
        len(line) < _LONGEST_RULE and not line.strip("-|: \t") and bool(_RULE.match(line.strip()))
    )


def _cells(line: str) -> list[str]:
    line = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return [_plain(cell) for cell in _BAR.split(line)]


def _plain(cell: str) -> str:
    cell = _LINK.sub(lambda link: link[1] or link[2] or "", cell.strip().replace("\\|", "|"))
    cell = re.sub(r"<br ?/?>", "\n", _EMPHASIS.sub(r"\2", cell))
    return re.sub(r"\\([*_`\[\]#-])", r"\1", cell)
