"""A PDF's words, each with its place and its type, in the order in which they were written."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

HYPHEN = "\u2010"  # for PDFium's marks of one at the end of a line

_HEAVY = re.compile(rb"(?i)bold|black|heavy|demi|-bd|bx\d")
_PLAIN = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_PLAIN |= dict.fromkeys("\x02\ufffe\xad", HYPHEN)
_MARGIN = 0.07  # of a page's height


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    y: float  # of its baseline
    size: float  # in points
    bottom: float  # of its line
    height: float
    bold: bool
    in_margin: bool
    spaced: bool  # from the word before, and not only moved


def pages(raw: bytes) -> Iterator[list[Word]]:
    """The PDF must have been read once already, as that refuses a bad one."""
    import pypdfium2  # here, so that only a worker pays its memory

    with pypdfium2.PdfDocument(raw) as pdf:
        for number in range(len(pdf)):
            with closing(pdf[number]) as page:
                yield _words(page)


def _words(page: Any) -> list[Word]:
    from pypdfium2 import raw as api

    text, whole = page.get_textpage(), page.get_height() or 1
    box, matrix, x, y = api.FS_RECTF(), api.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    font = ctypes.create_string_buffer(200)
    words: list[Word] = []
    spaced = True
    for at in range(text.count_chars()):
        letter = chr(min(api.FPDFText_GetUnicode(text.raw, at), 0x10FFFF))
        if letter.isspace():
            spaced |= letter not in "\r\n"
            continue
        letter = _PLAIN.get(letter, letter)
        api.FPDFText_GetLooseCharBox(text.raw, at, box)
        api.FPDFText_GetCharOrigin(text.raw, at, x, y)
        if words and not spaced:
            last = words[-1]
            is_half = "\udc00" <= letter <= "\udfff"  # of a letter that comes as two
            if is_half or abs(last.y - y.value) + abs(box.left - last.right) < last.size / 4:
                last.text, last.right = last.text + letter, box.right
                continue
        api.FPDFText_GetFontInfo(text.raw, at, font, len(font), None)
        api.FPDFText_GetMatrix(text.raw, at, matrix)
        size = abs(api.FPDFText_GetFontSize(text.raw, at)) * math.hypot(matrix.c, matrix.d)
        size = round(2 * size) / 2 if 1 <= size < 1_000 else 1
        place = box.left, box.right, y.value, size, box.bottom, max(box.top - box.bottom, 1)
        in_margin = not _MARGIN < y.value / whole < 1 - _MARGIN
        words.append(Word(letter, *place, bool(_HEAVY.search(font.value)), in_margin, spaced))
        spaced = False
    for word in words:
        word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return words
