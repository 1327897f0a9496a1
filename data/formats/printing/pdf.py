"""Laying sheets out. Importing this loads ReportLab and Pillow."""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import (
    Flowable,
    Image,
    PageBreak,
    Paragraph,
    SimpleDocTemplate,
    Spacer,
    Table,
)

from data.formats import lettering, pictures
from data.formats.printing.sheets import Entry, Part, Printed
from rules.refusal import Refusal

_PAGE = A4[0], LETTER[1]  # which fits either paper unscaled
_MARGIN, _FACE, _ROW, _GAP = 42, 84, 22, 18  # points
_WIDTH = _PAGE[0] - 2 * _MARGIN - 12  # less the frame's own padding
_GREY, _RULE = HexColor("#555555"), HexColor("#b0b0b0")
_FLUSH = [("LEFTPADDING", (0, 0), (-1, -1), 0), ("RIGHTPADDING", (0, 0), (-1, -1), 0)]

registerFont(TTFont("Text", lettering.path()))
registerFont(TTFont("Bold", lettering.path(bold=True)))
_TEXT = ParagraphStyle("text", fontName="Text", fontSize=11, leading=14)
_SMALL = ParagraphStyle("small", _TEXT, fontSize=9, leading=11, textColor=_GREY)
_NAME = ParagraphStyle("name", fontName="Bold", fontSize=26, leading=32)
_SCORE = ParagraphStyle("score", fontName="Bold", fontSize=20, leading=26)
_HEADING = ParagraphStyle("heading", fontName="Bold", fontSize=13, leading=16, spaceBefore=16)


def build(title: str, sheets: Sequence[Printed], portraits: Sequence[bytes]) -> bytes:
    story: list[Flowable] = []
    for sheet, portrait in zip(sheets, portraits, strict=True):
        story += [*_sheet(sheet, portrait), PageBreak()]
    margins: Any = {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    file = io.BytesIO()
    SimpleDocTemplate(file, pagesize=_PAGE, title=title, author="Rushlight", **margins).build(story)
    return file.getvalue()


def _sheet(sheet: Printed, portrait: bytes) -> Iterator[Flowable]:
    head = [_words(sheet.name, _NAME), *(_words(each, _TEXT) for each in sheet.about)]
    style: list[Any] = [*_FLUSH, ("VALIGN", (0, 0), (-1, -1), "TOP")]
    yield Table(
        [[head, _face(portrait)]],
        [_WIDTH - _FACE - _GAP, _FACE + _GAP],
        style=[*style, ("ALIGN", (1, 0), (1, 0), "RIGHT")],
    )
    if scores := [[_words(label, _SMALL), _words(n, _SCORE)] for label, n in sheet.scores]:
        boxes: list[Any] = [
            ("GRID", (0, 0), (-1, -1), 1, "black"),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 10),
        ]
        yield Spacer(0, 10)
        yield Table([scores], _WIDTH / len(scores), style=boxes)
    for part in sheet.parts:
        yield _words(part.heading, _HEADING)
        yield _ruled(part)


def _ruled(part: Part) -> Table:
    """In two columns, read across."""
    cells: list[Any] = [*map(_entry, part.entries), *[""] * part.blanks]
    rows = [[left, "", right] for left, right in zip_longest(cells[::2], cells[1::2], fillvalue="")]
    style: list[Any] = [("LINEBELOW", (at, 0), (at, -1), 0.5, _RULE) for at in (0, 2)]
    column = (_WIDTH - _GAP) / 2
    least = [_ROW] * len(rows)
    return Table(rows, [column, _GAP, column], style=[*_FLUSH, *style], minRowHeights=least)


def _entry(entry: Entry) -> list[Flowable]:
    note = [_words(entry.note, _SMALL)] if entry.note else []
    return [_words(entry.text, _TEXT, entry.struck), *note]


def _words(text: str, style: ParagraphStyle, struck: bool = False) -> Paragraph:
    """Escaped, as a paragraph's tags can read files and fetch addresses."""
    text = escape(lettering.with_gaps(text))
    return Paragraph(f"<strike>{text}</strike>" if struck else text, style)


def _face(portrait: bytes) -> list[Flowable]:
    with suppress(Refusal):  # there is none, or an edited export damaged it
        pictures.upright(portrait, 256).save(file := io.BytesIO(), "PNG")
        return [Image(io.BytesIO(file.getvalue()), _FACE, _FACE, "proportional")]
    return []
