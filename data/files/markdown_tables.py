"""The tables in a Markdown file, as cells of plain text."""

import re
from collections.abc import Iterator, Sequence

_RULE = re.compile(r"(?=.*\|)(?=\||.*--)[-|: \t]*-[-|: \t]*")
_BAR = re.compile(r"(?<!\\)\|")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_LINK = re.compile(r"\[([^\[\]]*)(?<!\\)\]\([^()]*\)")
# Stars that open after a digit are a bestiary's own, as in "9** (+8)".
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}|_{1,2}|`)(?=[^\s*_`])([^*_`]+)(?<!\s)\1(?!\w)")
_LONGEST_RULE = 10_000


def tables(lines: Sequence[str]) -> Iterator[list[tuple[int, list[str]]]]:
    """Each table's rows, header first, with the numbers of their lines."""
    rules = {at for at, line in enumerate(lines) if at and is_rule(line) and "|" in lines[at - 1]}
    table: list[tuple[int, list[str]]] | None = None
    for at, line in enumerate(lines):
        follows = bool(at and "|" in lines[at - 1])
        if at + 1 in rules and (table is None or not follows):
            yield from filter(None, [table])
            table = []
        is_row = line.lstrip().startswith("|") or ("|" in line and (follows or at + 1 in rules))
        if table is not None and is_row and at not in rules and any(cells := _texts(line)):
            table.append((at + 1, cells))
    yield from filter(None, [table])


def front_matter(lines: Sequence[str]) -> int:
    """How many lines at the top are a note-taking program's own."""
    if lines and lines[0].strip() == "---" and re.match(r"[\w-]+:", "".join(lines[1:2])):
        return next((at + 1 for at in range(1, len(lines)) if lines[at].strip() == "---"), 0)
    return 0


def is_rule(line: str) -> bool:
    return (
        len(line) < _LONGEST_RULE and not line.strip("-|: \t") and bool(_RULE.match(line.strip()))
    )


def _texts(line: str) -> list[str]:
    return [plain(_WIKI_LINK.sub(r"\1", cell)) for cell in cells_of(line)]


def cells_of(line: str) -> list[str]:
    line = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return [cell.replace("\\|", "|") for cell in _BAR.split(line)]


def plain(cell: str) -> str:
    """Without its styles and links. What is in [[double brackets]] stays so."""
    cell = _LINK.sub(r"\1", cell.strip())
    cell = re.sub(r"<br ?/?>", "\n", _EMPHASIS.sub(r"\2", cell))
    return re.sub(r"\\([*_`\[\](#-])", r"\1", cell)
