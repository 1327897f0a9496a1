"""A PDF bestiary line for line, with its grids. As paragraphs, names run into their neighbours."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as api

from data.formats import outline, stat_labels
from data.formats.stat_pages import is_header
from rules.text import clean, fold

_HEAVY = re.compile(rb"(?i)bold|black|heavy|demi|-bd|bx\d")
_HYPHEN = "\u2010"  # for PDFium's marks of one at the end of a line
_FULL = 30  # letters, in a line that may have been wrapped
_PLAIN = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", _HYPHEN: "-"})
_LARGER = 1.14  # times the body's size, for a heading
_GAP = 0.9  # times the letters' size, between cells
_MARGIN = 0.07  # of a page's height


@dataclass(slots=True)
class _Word:
    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    in_margin: bool


def markdown(raw: bytes) -> str:
    """Of a PDF that is known to open."""
    with pdfium.PdfDocument(raw) as pdf:
        lines = [line for page in range(len(pdf)) for line in _lines(_words(pdf, page))]
    sizes = Counter(word.size for line in lines for word in line)
    body = max(sizes, key=sizes.__getitem__, default=0)
    patterns = [re.sub(r"\d+", "", _said(line)) if line[0].in_margin else None for line in lines]
    uses = Counter(patterns)  # of running titles and pages' numbers
    lines = [
        e
        for e, key in zip(lines, patterns, strict=True)
        if key is None or uses[key] < 2 or _has_figures(e)
    ]
    ranks = sorted((size for size in sizes if size >= body * _LARGER), reverse=True)
    said = [*_markdown(lines, ranks), ""]
    text = "".join(a + (" " if _runs_on(a, b) else "\n") for a, b in pairwise(said))
    return text.replace(f"{_HYPHEN} ", "").translate(_PLAIN)


def _runs_on(line: str, below: str) -> bool:
    """In the middle of a sentence, or between a label and its figure."""
    if len(line) < _FULL or line[0] in "#|" or "\t" in line + below or below[:1] in "#|":
        return False
    is_cut = below[0].isdecimal() and line.rstrip("*:")[-1:].isalpha()
    return is_cut or line[-1] in f",({_HYPHEN}" or below[0].islower()


def _has_figures(line: Sequence[_Word]) -> bool:
    return any(mark.kind for mark in stat_labels.marks(_said(line)))


def _words(pdf: pdfium.PdfDocument, number: int) -> list[_Word]:
    page = pdf[number]
    text, height = page.get_textpage(), page.get_height() or 1
    box, matrix, x, y = api.FS_RECTF(), api.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    font = ctypes.create_string_buffer(200)
    words: list[_Word] = []
    parted = True
    for at in range(text.count_chars()):
        letter = chr(min(api.FPDFText_GetUnicode(text.raw, at), 0x10FFFF))
        if letter.isspace() or "\ud800" <= letter <= "\udfff":
            parted |= letter not in "\r\n"
            continue
        letter = _HYPHEN if letter in "\x02\ufffe\xad" else letter
        api.FPDFText_GetLooseCharBox(text.raw, at, box)
        api.FPDFText_GetCharOrigin(text.raw, at, x, y)
        last = words[-1] if words else None
        if (
            last
            and not parted
            and abs(last.y - y.value) + abs(box.left - last.right) < last.size / 4
        ):
            last.text, last.right = last.text + letter, box.right
            continue
        api.FPDFText_GetFontInfo(text.raw, at, font, len(font), None)
        api.FPDFText_GetMatrix(text.raw, at, matrix)
        size = abs(api.FPDFText_GetFontSize(text.raw, at)) * math.hypot(matrix.c, matrix.d)
        size = round(2 * size) / 2 if 1 <= size < 1_000 else 1
        in_margin = not _MARGIN < y.value / height < 1 - _MARGIN
        bold, parted = bool(_HEAVY.search(font.value)), False
        words.append(_Word(letter, box.left, box.right, y.value, size, bold, in_margin))
    page.close()
    return words


def _lines(words: Sequence[_Word]) -> list[list[_Word]]:
    lines: list[list[_Word]] = []
    for word in words:
        last = lines[-1][-1] if lines else None
        if last and abs(word.y - last.y) < 0.7 * word.size and word.right > last.left:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def _cells(line: Sequence[_Word]) -> list[list[_Word]]:
    cells = [[line[0]]]
    for word in line[1:]:
        if word.left - cells[-1][-1].right > _GAP * word.size:
            cells.append([])
        cells[-1].append(word)
    return cells


def _said(words: Sequence[_Word]) -> str:
    return clean(" ".join(each.text for each in words))


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(outline.cell, cells))} |"


def _markdown(lines: Sequence[Sequence[_Word]], ranks: Sequence[float]) -> Iterator[str]:
    at = 0
    while at < len(lines):
        line, cells = lines[at], _cells(lines[at])
        texts = [_said(each) for each in cells]
        if 2 < len(cells) < 30 and is_header(texts):
            rows, at = _down(cells, lines, at + 1)
        elif rows := _across(lines[at : at + 20]):
            at += len(rows)
        else:
            at += 1
            if (size := min(each.size for each in line)) in ranks:
                yield f"{'#' * min(ranks.index(size) + 1, 6)} {_said(line)}"
            else:
                yield "\t".join(map(_styled, cells))
            continue
        yield from ("", _row(rows[0]), "|-" * len(rows[0]) + "|", *map(_row, rows[1:]), "")


def _styled(words: Sequence[_Word]) -> str:
    runs = (
        (bold, outline.escaped(_said(list(run)))) for bold, run in groupby(words, lambda e: e.bold)
    )
    return " ".join(f"**{text}**" if bold else text for bold, text in runs)


def _down(
    header: Sequence[Sequence[_Word]], lines: Sequence[Sequence[_Word]], at: int
) -> tuple[list[list[str]], int]:
    """A monster in each row, and where they end. A cell goes to the label that is above it."""

    def columns(words: Sequence[_Word]) -> list[int]:
        left, right = words[0].left, words[-1].right
        apart = [max(e[0].left - right, left - e[-1].right) for e in header]
        return [n for n, each in enumerate(apart) if each < 0] or [apart.index(min(apart))]

    rows, last = [[_said(each) for each in header]], len(header)
    while at < len(lines):
        cells = _cells(lines[at])
        is_prose = any(len(columns(each)) > 2 for each in cells)
        is_prose |= len(cells) == 1 and (
            len(columns(cells[0])) > 1 or cells[0][0].size > header[0][0].size
        )
        if is_prose or is_header([_said(each) for each in cells]):
            break
        for cell in cells:
            for part in [cell] if len(columns(cell)) == 1 else [[word] for word in cell]:
                if (column := columns(part)[0]) < last:
                    rows.append([""] * len(header))
                rows[-1][column], last = f"{rows[-1][column]} {_said(part)}".strip()[:2_000], column
        at += 1
    return rows, at


def _across(lines: Sequence[Sequence[_Word]]) -> list[list[str]]:
    """A monster in each column, below its name."""
    rows = [[_said(each) for each in _cells(lines[0])]]
    if len(rows[0]) < 2 or re.search(r"\d|:$", rows[0][0]):
        return []
    for line in lines[1:]:
        cells = [_said(each) for each in _cells(line)]
        if len(cells) != len(rows[0]) + 1 and not cells[0].endswith(":"):
            break
        rows.append(cells)
    if not any(stat_labels.KINDS.get(fold(row[0].rstrip(":"))) for row in rows[1:]):
        return []
    return [["", *rows[0]], *rows[1:]]
