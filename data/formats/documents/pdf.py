"""A PDF as blocks, and its pages as pictures.

A PDF has only letters in places. PDFium gives them in reading order, and their sizes, fonts and
spacing tell headings and paragraphs.
"""

import ctypes
import io
import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as api
from msgspec.structs import replace

from data.formats.documents import blocks, hyphens
from data.formats.documents.blocks import Block, Document, Join
from data.records.documents import Figure
from rules import limits
from rules.book.emphasis import BOLD, ITALIC, unmarked
from rules.language import tr, trn
from rules.refusal import Refusal
from rules.text import listed

_HEAVY = re.compile(r"(?i)bold|black|heavy|demi|-bd|bx\d")
_SLANTED = re.compile(r"(?i)ital|obli|-it\b|ti\d")
_GARBLED = re.compile("[\x00-\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_WORDLESS = re.compile(r"(?!.*[^\W\d]{2}).{1,12}")
_OF_SO_MANY = re.compile(r"^\D*+\d++(?: ?/ ?| \w{1,4} )\d++\D*+$")
_KEY = re.compile(r"(?:[^\W\d_]{3,12} )?[A-Z]{0,2}\d{1,3}[a-z]?(?:[.:)]| [-–—]) (\w).{2,50}")
_PRIVATE = re.compile(r"(?<=\w)[\ue000-\uefff]|[\ue000-\uefff](?=\w)")  # a font's own letters
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_HYPHENS = "\x02\ufffe\xad"  # PDFium's marks for one at the end of a line
_PIXELS = 2_400  # along a page's longer side
_TO_DRAW = 150 * 2**20  # bytes of memory
_LARGER = 1.14  # times the body's size, for a heading
_FEW = 150  # letters on a page
_PROSE = 600  # letters of one size on a page, which are too many for its headings
_MARGIN = 0.08  # of a page's height, where its running title and number are
_LONGEST_HEADING = 120
_BAND = 60  # points of height, which is more than lies between a title and its text
_GUTTER, _THIN = 4, 0.15  # of a letter's size: between two frames, and the narrowest space
_INDENT = 20  # times a letter's size, which is further than any line is indented
_COLUMNS = 4  # places where the text of an orderly page may start again, higher up


class _Style(NamedTuple):
    font: str
    mark: str
    size: float
    across: float  # the direction in which it is written
    up: float


@dataclass(slots=True)
class _Line:
    page: int
    left: float
    right: float
    y: float
    in_margin: bool
    runs: list[tuple[_Style, str]] = field(default_factory=list)
    size: float = 0  # of most of its letters
    text: str = ""


def read(raw: bytes) -> Document:
    with _opened(raw) as pdf:
        limits.up_to(
            len(pdf), limits.PDF_PAGES, "The limit is {limit} pages in a PDF; split it in two."
        )
        try:
            pages = [_lines(pdf, number) for number in range(len(pdf))]
            pictured = [_pictured(pdf, number) for number in range(len(pdf))]
        except pdfium.PdfiumError:
            raise _damaged() from None
    texts = ["".join(text for line in page for _, text in line.runs) for page in pages]
    unread = [len(text) < 20 or 3 * len(_GARBLED.findall(text)) > len(text) for text in texts]
    if 10 * unread.count(False) <= len(pages):
        raise Refusal(
            tr(
                "That PDF is a scan, or its letters are only shapes, so it has no text to read; "
                "run it through text recognition (OCR) and import the result."
            )
        )
    notes = [
        trn(
            "{n} page has no text that I can read. You can see it as a picture.",
            "{n} pages have no text that I can read. You can see them as pictures.",
            sum(unread),
        )
    ] * any(unread)
    # A map is a large picture or has few words, and is seldom on the first two pages.
    order = sorted(
        range(len(pages)),
        key=lambda at: (
            at < 2 < len(pages),
            -pictured[at] - (len(texts[at]) < _FEW) / 2,
            len(texts[at]),
        ),
    )
    figures = [Figure(tr("Page {n}", n=at + 1), page=at + 1) for at in order]
    if any("\ufffd" in _legible(text) for page in pages for e in page for _, text in e.runs):
        notes.append(tr("Its fonts do not say what some letters are. Those are shown as \ufffd."))
    if scattered := [at + 1 for at, page in enumerate(pages) if _is_scattered(page)]:
        notes.append(
            tr(
                "The words are scattered on these pages, and may be out of order here: {pages}. "
                "Check them against the page's picture.",
                pages=listed([*map(str, scattered)]),
            )
        )
    found = _labels_together(_with_initials(list(_blocks([e for page in pages for e in page]))))
    return Document(list(found), "", figures, notes)


def page_picture(raw: bytes, number: int) -> bytes:
    # Short of memory, PDFium leaves a picture off its page in silence. This raises MemoryError.
    bytes(_TO_DRAW)
    with _opened(raw) as pdf:
        try:
            page = pdf[number - 1]
            picture = page.render(scale=_PIXELS / max(*page.get_size(), 1)).to_pil()
        except (pdfium.PdfiumError, ValueError):
            raise _damaged() from None
        picture.convert("RGB").save(made := io.BytesIO(), "JPEG", quality=88)
    return made.getvalue()


def _opened(raw: bytes) -> Any:
    try:
        return pdfium.PdfDocument(raw)
    except pdfium.PdfiumError as error:
        if error.err_code in (api.FPDF_ERR_PASSWORD, api.FPDF_ERR_SECURITY):
            raise Refusal(
                tr("That PDF is locked with a password; save a copy without one and import that.")
            ) from None
        raise _damaged() from None


def _damaged() -> Refusal:
    return Refusal(tr("That PDF is damaged; download or save it again."))


def _pictured(pdf: Any, number: int) -> float:
    """The share of a page that its largest picture takes. One that fills it is only its paper."""
    page = pdf[number]
    bounds = [each.get_bounds() for each in page.get_objects([api.FPDF_PAGEOBJ_IMAGE], max_depth=1)]
    area = page.get_width() * page.get_height() or 1
    page.close()
    shares = ((right - left) * (top - bottom) / area for left, bottom, right, top in bounds)
    return float(max((each for each in shares if each < 0.95), default=0))


def _lines(pdf: Any, number: int) -> list[_Line]:
    """PDFium's own line ends are passed over: on some pages it puts one after every letter."""
    page = pdf[number]
    text = page.get_textpage()
    handle, height = text.raw, page.get_height()
    box, x, y = api.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    styles: dict[bytes, _Style] = {}
    lines: list[_Line] = []
    space, usual = False, math.inf
    for at in range(text.count_chars()):
        letter = chr(min(api.FPDFText_GetUnicode(handle, at), 0x10FFFF))
        if letter.isspace():
            space |= letter not in "\r\n"
            continue
        source = bytes(api.FPDFText_GetTextObject(handle, at))
        style = styles.get(source) or styles.setdefault(source, _style(handle, at))
        api.FPDFText_GetLooseCharBox(handle, at, box)
        api.FPDFText_GetCharOrigin(handle, at, x, y)
        _, _, size, across, up = style
        left, right = box.left * across + box.bottom * up, box.right * across + box.top * up
        left, right = (left, right) if left <= right else (right, left)
        level = y.value * across - x.value * up
        line = lines[-1] if lines else None
        gap = (left - line.right) / size if line else 0
        if (
            not line
            or abs(level - line.y) > 0.7 * size
            or right < line.right - 3 * size
            or (gap > _GUTTER and _is_beside(line, style, level))
        ):
            in_margin = not _MARGIN < y.value / (height or 1) < 1 - _MARGIN
            lines.append(line := _Line(number, left, right, level, in_margin))
        elif space or gap > min(0.25, usual + _THIN):
            letter = " " + letter
        else:
            usual = max(gap, 0)  # between the letters of a word
        if line.runs and line.runs[-1][0] == style:
            line.runs[-1] = style, line.runs[-1][1] + letter
        else:
            line.runs.append((style, letter))
        line.right, space = right, False
    page.close()
    # A shadow, or a frame that was pasted twice, prints the same words in the same place.
    return list({(e.left // 4, e.y // 4, *(t for _, t in e.runs)): e for e in lines}.values())


def _is_beside(line: _Line, style: _Style, level: float) -> bool:
    """Whether a letter is another frame's. The cells of a table's row share a size and a level."""
    is_prose = line.right - line.left > 15 * style.size
    return is_prose and (line.runs[-1][0].size != style.size or abs(level - line.y) > 0.5)


def _is_scattered(page: Sequence[_Line]) -> bool:
    """As on a poster, whose words lie round a drawing. A map's short labels do not count."""
    prose = [line for line in page if "".join(text for _, text in line.runs).count(" ") > 1]
    return len({b.left // 20 for a, b in pairwise(prose) if b.y > a.y + 30}) > _COLUMNS


def _style(handle: Any, at: int) -> _Style:
    name, matrix = ctypes.create_string_buffer(200), api.FS_MATRIX()
    api.FPDFText_GetFontInfo(handle, at, name, len(name), None)
    api.FPDFText_GetMatrix(handle, at, matrix)
    font = name.value.decode("latin-1").rpartition("+")[2]
    mark = BOLD if _HEAVY.search(font) else ITALIC if _SLANTED.search(font) else ""
    scale = math.hypot(matrix.a, matrix.b) or 1
    size = abs(api.FPDFText_GetFontSize(handle, at)) * (math.hypot(matrix.c, matrix.d) or 1)
    size = round(2 * size) / 2 if 1 <= size < 1_000 else 1
    return _Style(font, mark, size, round(matrix.a / scale, 2), round(matrix.b / scale, 2))


def _blocks(lines: Sequence[_Line]) -> Iterator[Block]:
    sizes: Counter[float] = Counter()
    by_page: dict[int, Counter[float]] = defaultdict(Counter)
    for line in lines:
        own: Counter[float] = Counter()
        for style, text in line.runs:
            own[style.size] += len(text)
        line.size = max(own, key=lambda size: (own[size], size))
        line.text = blocks.styled([(style.mark, _legible(text)) for style, text in line.runs])
        sizes.update(own)
        by_page[line.page].update(own)
    body = sizes.most_common(1)[0][0]
    lines = [line for line in _without_running_titles(lines, body) if line.text]
    steps = Counter(round(a.y - b.y) for a, b in pairwise(lines) if a.size == b.size == body)
    leading = next((step for step, _ in steps.most_common() if step >= body * 0.8), body * 1.2)
    pages = groupby(_paragraphs(lines, min(leading / body, 1.7)), lambda run: run[0].page)
    ordered = (list(_titles_first(_by_columns(list(page)), body)) for _, page in pages)
    runs = [run for page in ordered for run in _from_its_title(page)]
    texts = hyphens.settled([blocks.together([line.text for line in run]) for run in runs])
    # A licence in small print may have more letters than the module.
    bodies = {
        page: max([body, *(size for size, n in own.items() if n > max(_PROSE, own.total() / 3))])
        for page, own in by_page.items()
    }
    titled = [
        run[0].size >= bodies[run[0].page] * _LARGER
        and len(text) <= _LONGEST_HEADING
        and text[-1:] != ","
        for run, text in zip(runs, texts, strict=True)
    ]
    ranks = sorted({run[0].size for run, title in zip(runs, titled, strict=True) if title})[::-1]
    # Text to read aloud may have a size of its own, and is part of the flow.
    flowing = Counter(
        b[0].size for a, b in pairwise(runs) if a[-1].size == body and _is_near(a, b[0])
    )
    usual = [size for size, n in flowing.items() if n > 2]
    for at, (run, text, title) in enumerate(zip(runs, texts, titled, strict=True)):
        page, joins = run[0].page + 1, tuple(_joins(runs[at - 1] if at else [], run))
        if title:
            yield replace(
                blocks.heading(text, ranks.index(run[0].size) + 1), page=page, joins=joins
            )
            continue
        below = runs[at + 1][0] if at + 1 < len(runs) else None
        apart = at > 0 and (
            _is_astray(runs[at - 1], run[0])
            or _is_a_frame(runs[at - 1], run, below, [bodies[run[0].page], *usual])
        )
        yield replace(blocks.paragraph(text), apart=apart, page=page, joins=joins)


def _joins(above: Sequence[_Line], run: Sequence[_Line]) -> Iterator[Join]:
    if above and _leaps(above, run[0]):
        yield Join(run[0].page + 1)
    for last, line in pairwise(run):
        if _leaps([last], line):
            # A label or a web address is no sentence, though it has no capital and no stop.
            goes_on = line.text.count(" ") > 2 or blocks.ends_a_sentence(line.text)
            words = unmarked(line.text).replace(hyphens.DOUBTFUL, "-")
            yield Join(line.page + 1, words, goes_on and last.text.count(" ") > 2)


def _leaps(above: Sequence[_Line], line: _Line) -> bool:
    """Whether it is anywhere but just below, or in the next cell of a table."""
    last = above[-1]
    if not _is_near(above, line) or (line.in_margin and line.size < last.size - 0.5):
        return True
    return line.y > last.y - line.size / 2 and _is_prose(line) and any(map(_is_prose, above))


def _is_prose(line: _Line) -> bool:
    return line.text.count(" ") > 3


def _is_a_key(run: Sequence[_Line]) -> bool:
    """Whether it is a numbered title, such as “A1. Gate”, in whatever size."""
    found = None if run[1:] else _KEY.fullmatch(unmarked(run[0].text))
    return bool(found and found[1].isupper() and not blocks.ends_a_sentence(found[0]))


def _by_columns(runs: list[list[_Line]]) -> list[list[_Line]]:
    """A slide's frames are drawn in any order. Each numbered title at its top heads a column."""
    top = max(run[0].y for run in runs)
    heads = {at for at, e in enumerate(runs) if e[0].y > top - e[0].size and _is_a_key(e)}
    edges = sorted(runs[at][0].left - 3 * runs[at][0].size for at in heads)
    columns = [bisect_right(edges, run[0].left) for run in runs]
    firsts = {column: at for at, column in reversed(list(enumerate(columns)))}
    if all(firsts[columns[at]] == at for at in heads):
        return runs
    order = sorted(range(len(runs)), key=lambda at: (columns[at], at not in heads))
    return [runs[at] for at in order]


def _titles_first(runs: Sequence[list[_Line]], body: float) -> Iterator[list[_Line]]:
    """A title in a frame of its own may be drawn at any time. It goes before the text under it."""
    loose: dict[int, list[int]] = defaultdict(list)  # paragraphs that follow nothing, by height
    for at, run in enumerate(runs):
        if not (at and _is_under(runs[at - 1][-1], run[0])):
            loose[int(run[0].y // _BAND)].append(at)
    titles: dict[int, int] = {}
    for at, run in enumerate(runs):
        last = run[-1]
        is_title = not run[2:] and (last.size >= body * _LARGER or _is_bold(last))
        is_key = _is_a_key(run) and not (at and _is_under(runs[at - 1][-1], last))
        reach = 3 if is_key and not is_title else 1.5
        following = runs[at + 1 : at + 2]
        if not (is_title or is_key) or any(_is_under(last, e[0], reach) for e in following):
            continue
        near = (n for step in (0, 1) for n in loose[int(last.y // _BAND) - step][:_FEW])
        texts = [n for n in near if _is_under(last, runs[n][0], reach)]
        if (
            len(texts) == 1
            and not _is_bold(runs[texts[0]][0])
            and runs[texts[0]][0].size < body * _LARGER
        ):
            titles.setdefault(texts[0], at)
    moved = set(titles.values())
    for at, run in enumerate(runs):
        yield from [runs[titles[at]]] if at in titles else []
        yield from [] if at in moved else [run]


def _from_its_title(runs: list[list[_Line]]) -> list[list[_Line]]:
    """A frame at the foot of the first page may be drawn before the title, but is read last."""
    if runs[0][0].page:
        return runs
    top = max(range(len(runs)), key=lambda at: runs[at][0].size)
    if any(run[0].y > runs[top][0].y / 2 for run in runs[:top]):
        return runs
    return runs[top:] + runs[:top]


def _is_under(above: _Line, line: _Line, reach: float = 1.5) -> bool:
    is_near = above.page == line.page and 0 < above.y - line.y < reach * (above.size + line.size)
    return is_near and line.left < above.right and above.left < line.right


def _is_astray(above: Sequence[_Line], line: _Line) -> bool:
    """Text goes on below, in a column to the right or overleaf. A sidebar may lie anywhere."""
    last = above[-1]
    if line.page != last.page:
        return line.page < last.page
    right = max(each.right for each in above[-3:] if each is last or each.y > last.y)
    is_beside = (
        line.left > max(each.right for each in above) and abs(line.y - last.y) < 8 * line.size
    )
    if is_beside and line.size != last.size and line.text.count(" ") > 5:
        return True
    # The cells of a table's row start at several heights, but not far apart.
    return line.y > last.y + 8 * line.size and line.left < right - 2 * line.size


def _is_a_frame(
    above: Sequence[_Line], run: Sequence[_Line], below: _Line | None, sizes: Sequence[float]
) -> bool:
    """After a leap, text that goes on is set as before. A box is not, and a caption lies alone."""
    last, line = above[-1], run[0]
    if line.runs[0][0].up != last.runs[-1][0].up:
        return True
    if line.page != last.page or _is_near(above, line):
        return False
    if min(abs(line.size - size) for size in (last.size, *sizes)) > 0.5:
        return True
    is_label = not run[2:] and not blocks.ends_a_sentence(run[-1].text)
    return is_label and not (below and _is_near(run, below))


def _is_near(run: Sequence[_Line], line: _Line) -> bool:
    """Whether it lies just below a paragraph, or next in a row of a table."""
    first, last = run[0], run[-1]
    left, right = min(each.left for each in run), max(each.right for each in run)
    if line.page != last.page:
        return False
    if line.left >= right:
        return last.y - 2 * line.size < line.y < first.y + 2 * line.size
    is_in_column = left < min(line.right + line.size, line.left + _INDENT * line.size)
    return is_in_column and 0 <= last.y - line.y < 4 * max(line.size, last.size)


def _with_initials(found: list[Block]) -> Iterator[Block]:
    """A large first letter is its paragraph's, and no heading."""
    for at, block in enumerate(found):
        if block.kind == "heading" and len(block.text) == 1 and block.text.isupper():
            near = range(at + 1, min(at + 5, len(found)))
            if rest := next((n for n in near if found[n].text[:1].islower()), 0):
                found[rest] = replace(found[rest], text=block.text + found[rest].text)
                continue
        yield block


def _labels_together(found: Iterable[Block]) -> Iterator[Block]:
    """The numbers on a map are one paragraph, and not a title each."""
    for wordless, same in groupby(found, lambda each: bool(_WORDLESS.fullmatch(each.plain))):
        run = list(same)
        labels = " · ".join(each.plain for each in run)
        if wordless and run[2:]:
            joins = next((each.joins for each in run if each.joins), ())
            run = [replace(run[0], kind="paragraph", text=f"({labels})", level=0, joins=joins)]
        yield from run


def _legible(text: str) -> str:
    """PDFium gives an emoji as two halves."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _PRIVATE.sub("\ufffd", text)
    text = re.sub(f" [{_HYPHENS}]", " -", text)  # a dash, which splits no word
    return re.sub(f"[{_HYPHENS}]", hyphens.DOUBTFUL, text).translate(_LIGATURES)


def _without_running_titles(lines: Sequence[_Line], body: float) -> Iterator[_Line]:
    """What repeats in the margins would break into the rooms, so it is kept once, at the end."""

    def pattern(line: _Line) -> str:
        small = line.in_margin and line.size < body * _LARGER
        # In “5 / 29”, only the first number counts the pages.
        most = 1 if _OF_SO_MANY.search(line.text) else 0
        return (
            re.sub(r"\d{1,4}", lambda n: str(int(n[0]) - line.page), line.text, count=most)
            if small
            else ""
        )

    margins = [line for line in lines if line.in_margin]
    counts = Counter(each for line in margins for each in {line.text, pattern(line)} - {""})
    # A column may reach into the margin, and start or end with the same words on three pages.
    in_flow = {
        id(a if a.in_margin else b)
        for a, b in pairwise(lines)
        if a.in_margin != b.in_margin and a.size == b.size and 0 < a.y - b.y < 1.5 * a.size
        if _is_under(a, b) and abs(a.left - b.left) < 2 * a.size
    }
    running: dict[str, _Line] = {}
    for line in lines:
        forms = [e for e in (line.text, pattern(line)) if counts[e] > 2] if line.in_margin else []
        if not forms or id(line) in in_flow or (not line.page and line.size >= body * _LARGER):
            yield line
        elif not line.text.isdecimal():
            running.setdefault(forms[0], line)
    yield from running.values()


def _paragraphs(lines: Sequence[_Line], leading: float) -> Iterator[list[_Line]]:
    run: list[_Line] = []
    for line in lines:
        if run and _parted(run, line, leading):
            yield run
            run = []
        run.append(line)
    yield from [run] if run else []


def _parted(run: Sequence[_Line], line: _Line, leading: float) -> bool:
    last, letter = run[-1], line.runs[0][1][:1]
    ended, step = blocks.ends_a_sentence(last.text), last.y - line.y
    if abs(line.size - last.size) > 0.5:
        return True
    if (letter.islower() and not ended) or blocks.closes_a_bracket(line.text, last.text):
        return False
    if line.page != last.page or not 0 < step < line.size * leading * 1.25:
        return True
    if blocks.starts_an_item(line.text, [run[0].text, last.text]):
        return True
    # Words in bold may fill a line of a narrow frame, and are no title in mid-sentence.
    hangs = blocks.is_bulleted(run[0].text) and 0.3 < (line.left - run[0].left) / line.size < 3
    if not ended and (hangs or blocks.dangles(last.text)):
        return False
    if (_is_bold(last) and len(run) < 3) != _is_bold(line) and (_is_bold(last) or ended):
        return True
    right = max(line.right, *(each.right for each in run[-3:]))
    word = len(line.text.split(" ")[0]) + 2
    would_have_fitted = last.right + word * line.size * 0.55 < right
    indented = line.left > last.left + line.size * 0.6 and len(run) > 1
    return would_have_fitted or (ended and (indented or line.text[0] == BOLD))


def _is_bold(line: _Line) -> bool:
    return all(style.mark == BOLD for style, _ in line.runs)
