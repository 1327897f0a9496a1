"""A bestiary's Markdown as plain lines, whatever its headings, lists and grids."""

import re
from collections.abc import Iterable, Iterator, Sequence

from data.formats import outline
from data.formats.stat_figures import (
    LABEL,
    NOT_A_NAME,
    STRENGTH,
    Line,
    is_figures,
)
from rules import limits
from rules.text import clean

_BOLD = re.compile(r"(\*\*|__)([^*_]{1,100})\1:?")
_BULLET = re.compile(r"(?:[-*+•‣◦–]|\d{1,3}[.)]) +")
_ANCHOR = re.compile(r"\[(?:Anchor|[#¶§])\]\([^()]*\)")
_PICTURE = re.compile(r"!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])|\{:.*\}|^\[[^\[\]]*\]: .*")
_TAG = re.compile(r"</?[a-z][^<>]{0,200}>")
_FIGURE_FIRST = r"\(?(?:\d+ ?)?(?:HD|HP|AC|Hit Dice|Armou?r Class)\W{0,3}[\d½ ]"
_RUN_IN = re.compile(rf"\*\*([^*\d]{{2,50}}?)[:.,]?\*\*[:.,]? *(?:[-–—] )?(?={_FIGURE_FIRST})")
BOLD_LEVEL = 7


def lines_of(text: str) -> Iterator[Line]:
    source = [_PICTURE.sub("", _ANCHOR.sub("", line).lstrip("> ")) for line in text.split("\n")]
    for block in outline.blocks(source):
        if block.kind == "heading":
            said = _plain(block.lines[0]).rstrip("#")
            yield Line(block.first, said, 0 if is_figures(said) else block.level)
        elif block.kind == "table":
            yield from _cells(outline.rows(block))
        else:
            for number, line in _run_in(block.numbered):
                bold = _BOLD.fullmatch(line := line.strip())
                if bold and not is_figures(bold[2]) and not STRENGTH.search(bold[2]):
                    yield Line(number, _plain(bold[2]).removesuffix(":"), BOLD_LEVEL)
                elif said := _plain(line).strip("-=*_ "):
                    aside = bool(_BULLET.match(line) or re.match(r"[*_][^*_]", line))
                    yield Line(number, said, aside=aside)


def _run_in(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A name in bold that runs on into its figures gets a line of its own."""

    def apart(found: re.Match[str]) -> str:
        name = found[1].strip()
        labelled = LABEL.search(name) or NOT_A_NAME.fullmatch(name)
        return found[0] if labelled else f"\n**{name[:1].upper()}{name[1:]}**\n"

    return ((at, each) for at, line in lines for each in _RUN_IN.sub(apart, line).split("\n"))


def _cells(rows: Sequence[outline.Cells]) -> Iterator[Line]:
    """Figures below their labels are put after them."""
    texts = [(number, [_plain(cell) for cell in cells]) for number, cells in rows]
    if not texts:
        return
    (first, names), *below = texts
    strength = next((cells for _, cells in below if STRENGTH.match("".join(cells[:1]))), [])
    if (
        len(strength) == len(names) > 2
        and all(names[1:])
        and all(map(_starts_a_figure, strength[1:]))
    ):
        for at, name in enumerate(names[1:], 1):  # a monster in each column
            yield Line(first, name, BOLD_LEVEL)
            for number, cells in below:
                yield Line(number, " ".join([*cells[:1], *cells[at : at + 1]]).strip(), aside=True)
        return
    if len(texts) == 2 and not re.search(r"\d", "".join(texts[0][1]).replace("THAC0", "")):
        pairs = zip(texts[0][1], texts[1][1], strict=False)
        texts = [(texts[0][0], [f"{label} {figure}," for label, figure in pairs])]
    for number, cells in texts:
        if any(cells):
            yield Line(number, " ".join(cells).strip(), aside=True)


def _starts_a_figure(cell: str) -> bool:
    return bool(re.match(r"[\d½¼]", cell))


def _plain(text: str) -> str:
    text = text[found.end() :] if (found := _BULLET.match(text)) else text
    text = outline.unlinked(outline.unstyled(_TAG.sub(" ", text[: limits.ROOM_NOTES])))
    return clean(re.sub(r"(?<![\d*])\*\*|\*\*(?=[^\W\d])", "", text))
