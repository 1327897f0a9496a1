"""Fitting any card into Discord's limits without losing a word of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from cogs.core.cards import IN_A_MENU, Button, Card, Choice, File, Menu, Row
from cogs.core.markup import COMMAND, QUOTE, markdown, plain, small, unstyled
from rules.language import tr
from rules.text import shorten

PAGE_MARK = "@"
COMPONENTS = 40

_TEXT = 3_900  # of 4,000, which leaves room for a page number
_MOST_GROWTH = 8  # a link, the worst case, takes under this many times its length
_TITLE = 250
_BUTTONS_IN_A_ROW = 5
_BUTTON_LABEL = 80
_CHOICE_LABEL = 100
_ALT = 1_024
_CLICKABLE = 23  # what its id and brackets add to a command


def fit(card: Card, page: int = 1) -> Card:
    title, above = (shorten(unstyled(each), _TITLE) for each in (card.title, card.above))
    if card.picture and card.picture.legend:
        card = replace(card, lines=[*card.lines, small(card.picture.legend)])
    picture = card.picture and card.picture._replace(alt=cut(card.picture.alt, _ALT), legend="")
    in_its_place = [small(picture.alt)] if picture else []  # should it not be sent
    texts = _text_pages(card.lines, beside=[*card.overlines, title, *in_its_place])
    # The container, its text and the page buttons take five, and the whole text's file one.
    # Rules between sections get only what is left over.
    controls = _row_pages(_rows(card.rows), COMPONENTS - 6 - media_size(card))
    pages = max(len(texts), len(controls))
    page = min(max(page, 1), pages) if card.view else 1
    lines, rows = texts[min(page, len(texts)) - 1], controls[min(page, len(controls)) - 1]
    files = list(card.files)
    if pages > 1 and card.view:
        lines.append(small(tr("Page {page} of {pages}", page=page, pages=pages)))
        turns = (tr("Previous page"), page - 1), (tr("Next page"), page + 1)
        rows.append(
            [Button(to, f"{card.view}{PAGE_MARK}{n}") for to, n in turns if 1 <= n <= pages]
        )
    elif len(texts) > 1:
        lines.append(small(tr("The whole text is in the file.")))
        whole = "\n".join(plain(line) for line in (card.heading, *card.lines))
        files.append(File("whole-card.txt", whole.encode()))
    fitted = title, above, lines, rows, files, picture
    if fitted == (card.title, card.above, card.lines, card.rows, list(card.files), card.picture):
        return card  # as most are, and copying is slow
    return replace(
        card, title=title, above=above, lines=lines, rows=rows, files=files, picture=picture
    )


def media_size(card: Card) -> int:
    """The components that a card's files and picture take."""
    return len(card.files) + (1 + card.picture.thumbnail if card.picture else 0)


def row_size(row: Row) -> int:
    return 2 if isinstance(row, Menu) else 1 + len(row)


@lru_cache
def cut(label: str, limit: int) -> str:
    """A plain label within a limit, even as counted in UTF-16."""
    label = shorten(plain(label), limit)
    while units(label) > limit:
        label = shorten(label, len(label) - 1)
    return label


def units(text: str) -> int:
    """A text's length as Discord counts it."""
    return len(text.encode("utf-16-le")) // 2


def _length(line: str) -> int:
    return units(markdown(line)) + _CLICKABLE * line.count(COMMAND) + 1


def _text_pages(lines: Sequence[str], beside: list[str]) -> list[list[str]]:
    if len("\n".join([*beside, *lines])) * _MOST_GROWTH <= _TEXT:
        return [list(lines)]
    room = _TEXT - sum(map(_length, beside))
    if _length("\n".join(lines)) <= room:
        return [list(lines)]
    pages: list[list[str]] = [[]]
    used = 0
    for line in _short_lines(lines, room):
        if used + _length(line) > room:
            pages.append([])
            used = 0
        pages[-1].append(line)
        used += _length(line)
    return pages


def _short_lines(lines: Sequence[str], room: int) -> Iterator[str]:
    width = room // 2 - 2  # escaping at most doubles a length
    for line in "\n".join(lines).split("\n"):
        if _length(line) <= room:
            yield line
            continue
        mark, line = QUOTE * line.startswith(QUOTE), plain(line)
        while len(line) > width:
            end = line.rfind(" ", width // 2, width) + 1 or width
            yield mark + line[:end]
            line = line[end:]
        yield mark + line


def _rows(rows: Sequence[Row]) -> Iterator[Row]:
    mains = sum(each.style == "main" for row in rows if not isinstance(row, Menu) for each in row)
    demoted = "main" if mains > 1 else None
    for row in rows:
        if isinstance(row, Menu):
            yield from _menus(row)
            continue
        buttons = [
            Button(cut(label, _BUTTON_LABEL), action, "plain" if style == demoted else style, icon)
            for label, action, style, icon in row
        ]
        for at in range(0, len(buttons), _BUTTONS_IN_A_ROW):
            yield buttons[at : at + _BUTTONS_IN_A_ROW]


def _menus(menu: Menu) -> Iterator[Menu]:
    distinct = {choice.value: choice for choice in menu.choices}.values()
    choices = [
        Choice(cut(label, _CHOICE_LABEL), value, cut(note, _CHOICE_LABEL), icon)
        for label, value, note, icon in distinct
    ]
    for at in range(0, len(choices), IN_A_MENU):
        part = choices[at : at + IN_A_MENU]
        prompt = cut(menu.prompt, _CHOICE_LABEL)
        prompt = tr("{prompt} (more)", prompt=prompt) if at else prompt
        # No two controls of a message may share an id, so later parts carry a spare mark.
        action = f"{menu.action}{PAGE_MARK}-{at}" if at else menu.action
        yield Menu(prompt, action, part, min(menu.most, len(part)))


def _row_pages(rows: Iterator[Row], room: int) -> list[list[Row]]:
    pages: list[list[Row]] = [[]]
    used = 0
    for row in rows:
        size = row_size(row)
        if used + size > room:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += size
    return pages
