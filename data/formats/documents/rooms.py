"""An outline, cut into the rooms that a referee has ticked and pages of all the rest."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from textwrap import wrap

from data.formats.documents.blocks import Block
from data.formats.documents.ends import Span
from data.formats.documents.titles import Title, starts_again
from data.formats.dungeon_key.rooms import REF
from rules import limits
from rules.book.emphasis import unmarked
from rules.dungeon.key import QUOTE, Dungeon, Key, Scene, joined
from rules.dungeon.plan import Plan, Room
from rules.language import tr
from rules.secrecy import BARS
from rules.text import shorten

_A_PAGE = 3_000  # characters, after which any heading starts another
_JOINT = len(joined(["a", "b"])) - 2


def cut(blocks: Sequence[Block], spans: Sequence[Span], name: str) -> tuple[Dungeon, list[Scene]]:
    """Every block is in one room or on one page. With nothing ticked there is one empty room."""
    rooms = _numbered([each.title for each in spans])
    keys, pages, done = dict[int, Key](), list[Scene](), 0
    for room, (title, end, *_) in zip(rooms, spans, strict=True):
        pages += _pages(blocks[done : title.at], name)
        done = end
        own = blocks[title.at + 1 : done]
        aloud = [] if title.rest else _opening(own)
        texts = [title.rest, *_joins_within(blocks[title.at])] if title.rest else []
        texts += [text for each in own[len(aloud) :] for text in _with_joins(each)]
        notes, *more = filled(texts, limits.ROOM_NOTES - limits.LINE)
        if more:
            called = shorten(tr("{room}, continued", room=shorten(title.label)), limits.NAME)
            notes = joined([notes, tr("It goes on under “{page}”, in the pages.", page=called)])
            pages += [Scene(called, each) for each in more]
        if (key := Key(joined(aloud), notes)) != Key():
            keys[room.number] = key
    pages += _pages(blocks[done:], name)
    # The party comes in at the first room, and a page's frames may be drawn in any order.
    places = {room: span.title.place for room, span in zip(rooms, spans, strict=True)}
    is_one_series = len({each.title.series for each in spans}) == 1
    if is_one_series and [each.ref for each in rooms] == [each.title.ref for each in spans]:
        rooms.sort(key=places.__getitem__)
    return Dungeon(name, Plan(tuple(rooms) or (Room(1),)), keys), pages


def _with_joins(block: Block) -> Iterator[str]:
    """A mark is a paragraph in bars, so that it is never read aloud."""
    pages = (each.page for each in block.joins if not each.words)
    yield from (BARS + tr("[Joined from page {n}]", n=page) + BARS for page in pages)
    yield block.stored
    yield from _joins_within(block)


def _joins_within(block: Block) -> Iterator[str]:
    for each in (e for e in block.joins if e.words):
        # A figure that stood twice would be suggested twice, as treasure or foes.
        words = shorten(re.sub(r"[\d|].*", "…", each.words), 30)
        yield BARS + tr("[Joined from page {n}, at “{words}”]", n=each.page, words=words) + BARS


def _opening(blocks: Sequence[Block]) -> list[str]:
    """The quotation that a room starts with. It reaches players only when the referee says."""
    texts = [unmarked(e.text) for e in takewhile(lambda each: each.kind == "quote", blocks)]
    whole = joined(texts)
    fits = len(whole) <= limits.READ_ALOUD and BARS not in whole and "%%" not in whole
    return texts if fits else []


def filled(texts: Sequence[str], most: int) -> list[str]:
    """Paragraphs, joined into as few texts as the limit allows."""
    parts: list[list[str]] = [[]]
    size = 0
    for text in texts:
        for piece in [text] if len(text) < most else wrap(unmarked(text), most - len(QUOTE)):
            if (size := size + len(piece) + _JOINT) > most and any(parts[-1]):
                parts.append([])
                size = len(piece) + _JOINT
            parts[-1].append(piece)
    return [joined(each) for each in parts]


def _pages(blocks: Sequence[Block], name: str) -> Iterator[Scene]:
    """Short sections share a page with the heading above them."""
    pages: list[list[Block]] = []
    size = 0
    for block in blocks:
        first = pages[-1][0] if pages else None
        below = first and first.kind == "heading" and first.level < block.level and size < _A_PAGE
        if not first or (block.kind == "heading" and not below and size > _A_PAGE // 10):
            pages.append([])
            size = 0
        pages[-1].append(block)
        size += len(block.text)
    for page in pages:
        titled = page[0].kind == "heading" and len(page[0].text) <= limits.NAME
        texts = filled([each.stored for each in page[titled:]], limits.DUNGEON_NOTES)
        yield from (Scene(page[0].text if titled else name, each) for each in texts)


def _numbered(titles: Sequence[Title]) -> list[Room]:
    """Where numbers start again, the second level's room 4 is “2-4”."""
    refs, level, seen = list[str](), 1, set[str]()
    for last, title in zip([None, *titles], titles, strict=False):
        ref = title.ref[:-1] + title.ref[-1].lower() if title.ref[1:] else title.ref
        restarts = last and starts_again(last, title)
        if ref in seen and restarts and ref[0].isdecimal():
            level, seen = level + 1, set()
        seen |= {ref} - {""}
        ref = f"{level}-{ref}" if level > 1 and re.fullmatch("[0-9]+[a-z]?", ref) else ref
        free = ref.casefold() not in map(str.casefold, refs)
        refs.append(ref if free and re.fullmatch(f"{REF}|[A-Z]", ref) else "")
    taken = {int(ref) for ref in refs if ref.isdecimal()}
    spare = (number for number in count(1) if number not in taken)
    rooms = []
    for title, ref in zip(titles, refs, strict=True):
        name = title.name if ref or not title.ref else f"{title.name} ({title.ref})".strip()
        # “Deck 4” must not become “Room 4”.
        word = title.series.rpartition(" ")[0]
        if not (name or title.rest) and word not in ("", "room", "area"):
            name = title.label
        name = shorten(name, limits.NAME)
        is_number = ref.isdecimal() and str(int(ref)) == ref and int(ref)
        rooms.append(Room(int(ref), name) if is_number else Room(next(spare), name, ref))
    return rooms
