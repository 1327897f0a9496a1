"""What may be wrong with a cut, whatever is ticked, and the titles that would mend it.

These look at the rooms as they would be stored, so they hold for a document in any style.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from data.formats.documents import ends, titles
from data.formats.documents.blocks import Block, dangles
from data.formats.documents.ends import Span
from data.formats.documents.titles import Title
from data.records.documents import Mend, Review
from rules import limits
from rules.language import tr, trn
from rules.text import shorten

_NUMBER_WITHIN = re.compile(r"(?<=[.!?] )(?:[A-Z]\w{2,11} )?([A-Z]?\d{1,3}a?)[.):] (?=(\w))")
_NAMED = 6  # in one remark
_LONG, _TIMES = 2_500, 4  # characters, and times the usual room, for one that is far longer
_CLOSE = 15  # blocks


def review(blocks: Sequence[Block], every: Sequence[Title], spans: Sequence[Span]) -> Review:
    if not spans:
        return Review()
    place = {each.at: n for n, each in enumerate(every)}
    remarks, mends = list(_numbering([each.title for each in spans])), list[Mend]()
    held, alike = list(_held(blocks, every, spans)), list(_alike(every, spans))
    held.sort(key=lambda each: not each.ref)
    if held:
        names = _some([each.label for each in held])
        remarks.append(tr("Inside other rooms, but may be rooms themselves: {names}", names=names))
    for _, run in groupby(held, lambda each: not each.ref):
        some = list(run)
        label = trn("Add {n} from inside a room", "Add {n} from inside rooms", len(some))
        names = _some([each.label for each in some])
        mends.append(_mend(label, names, [place[each.at] for each in some]))
    if alike:
        names = _some([each.label for each in alike])
        remarks.append(tr("Not ticked, but they look like the rooms: {names}", names=names))
        label = trn("Add {n} that looks alike", "Add {n} that look alike", len(alike))
        mends.append(_mend(label, names, [place[each.at] for each in alike]))
    # A heading is plainly not the room's. Any other look-alike may be the rest of its text.
    named = {each.at for each in alike if each.style == "heading"}
    if gaps := [
        blocks[e.end].plain for e in spans if _leaves_text(e, blocks) and e.end not in named
    ]:
        remarks.append(tr("Parted from the room above, as pages: {names}", names=_some(gaps)))
    if buried := list(_buried(blocks, spans)):
        remarks.append(
            tr("These may be rooms, but start in mid-paragraph: {names}", names=_some(buried))
        )
    if empty := [each.title.label for each in spans if _is_empty(each)]:
        remarks.append(tr("Only a title, with no text: {names}", names=_some(empty)))
    # A box or a sidebar may be its room's own, so it stays there until the referee says.
    inside = (block for each in spans for block in blocks[each.title.at + 1 : each.end])
    if strays := [block.plain for block in inside if block.apart]:
        remarks.append(
            tr("In a room, but from elsewhere on the page: {names}", names=_some(strays))
        )
    remarks += _doubtful_ends(blocks, spans)
    return Review(tuple(shorten(each, limits.LINE) for each in remarks), tuple(mends))


def _is_empty(span: Span) -> bool:
    """A line of several words is its room's text too."""
    is_text = span.title.style in ("line", "item") and span.title.name.count(" ") > 2
    return not (span.title.rest or is_text) and span.end == span.title.at + 1


def _mend(label: str, about: str, ticks: Sequence[int]) -> Mend:
    return Mend(shorten(label, limits.NAME), shorten(about, limits.NAME), tuple(ticks))


def _some(labels: Sequence[str]) -> str:
    more = [f"+{len(labels) - _NAMED}"] if labels[_NAMED:] else []
    return " · ".join([*(shorten(each, 28) for each in labels[:_NAMED]), *more])


def _numbering(rooms: Sequence[Title]) -> Iterator[str]:
    """Numbers that are skipped, or go back. Another level's room 3 is not this one's."""
    levels: list[list[Title]] = [[]]
    seen, back = set[str](), list[str]()
    for room in (each for each in rooms if each.ref):
        if room.ref in seen and not titles.goes_on(levels[-1][-1], room):
            back.append(room.label)
            if titles.starts_again(levels[-1][-1], room):
                levels, seen = [*levels, []], set()
        seen.add(room.ref)
        levels[-1].append(room)
    if skipped := [each for level in levels for each in _skipped(level)]:
        yield tr(
            "No room is numbered {numbers}. Its text may be in the room before it.",
            numbers=_some(skipped),
        )
    if back:
        yield tr("Numbers start again at: {names}", names=_some(back))


def _skipped(rooms: Sequence[Title]) -> Iterator[str]:
    had: dict[str, set[int]] = {}
    for room in rooms:
        if room.ref.isalpha():
            had.setdefault("@", set()).add(room.place)
        else:
            had.setdefault(re.sub(r"\d+\D?$", "", room.ref), set()).add(room.place)
        # “6-7” is two rooms, and “6.1” is a part of room 6.
        if both := re.fullmatch(r"(\d+)([.-])(\d+)", room.ref):
            first, last = int(both[1]), int(both[3]) if both[2] == "-" else 0
            had.setdefault("", set()).update([first], range(first, min(last, first + 20) + 1))
    for series, places in had.items():
        if series.endswith("-") and len(places) == 1:
            continue
        for last, following in pairwise([0, *sorted(places)]):
            names = [
                chr(64 + n) if series == "@" else f"{series}{n}" for n in (last + 1, following - 1)
            ]
            # A floor may start at 20, hexes have gaps, and a lone “X” marks a spot.
            is_fresh = not last or series == "@" or following > 100
            if 1 < following - last < (5 if is_fresh else limits.ROOMS):
                yield "–".join(dict.fromkeys(names))


def _held(
    blocks: Sequence[Block], every: Sequence[Title], spans: Sequence[Span]
) -> Iterator[Title]:
    """Titles that lie inside a room, and look like rooms themselves."""
    starts, counts = [each.at for each in every], Counter(each.name for each in every)
    refs = Counter((each.title.series, each.title.ref) for each in spans)
    inside = [
        (e.title, every[bisect_left(starts, e.title.at + 1) : bisect_left(starts, e.end)])
        for e in spans
    ]
    holders = Counter(
        style for _, some in inside for style in {e.style for e in some if counts[e.name] < 3}
    )
    series, lists = (
        {e for e, _ in refs if e.strip()},
        titles.in_lists(every, {each.title for each in spans}),
    )
    for span, (room, some) in zip(spans, inside, strict=True):
        for each in some:
            is_set_off = each.style in ("heading", "bold")
            if each.style == "row":
                continue
            if each.ref:
                is_next = each.place - room.place in (1, 2) and each.at not in lists
                is_next |= each.ref == room.ref and bool(each.name) and not room.name
                is_free = each.ref == room.ref or not refs[each.series, each.ref] or span.is_last
                is_kin = each.series in series and (is_set_off or not refs[each.series, each.ref])
                is_one = titles.is_part(room, each) or is_kin or (is_next and is_free and room.ref)
                if (
                    is_one
                    or each.style == "heading"
                    or (is_set_off and each.name and each.at not in lists)
                ):
                    yield each
            elif is_set_off and counts[each.name] < 3 and not titles.is_other(each.name):
                is_boxed = any(e.kind == "quote" for e in blocks[each.at + 1 : each.at + 2])
                # One where few rooms have any is odd. A label ends in a colon.
                is_rare = holders[each.style] <= max(len(spans) / 3, 1)
                is_large = each.style in ("heading", room.style) or not room.ref
                is_odd = (is_rare and is_large) or (is_boxed and not room.ref)
                if titles.is_place(each.name) or (is_odd and blocks[each.at].plain[-1] != ":"):
                    yield each
            elif room.ref and each.style != "item" and titles.is_range(each.name):
                yield each


def _buried(blocks: Sequence[Block], spans: Sequence[Span]) -> Iterator[str]:
    """Where a room's text has the next room's number at the start of a sentence."""
    for span, following in zip(spans, [*spans[1:], None], strict=True):
        if not (found := re.fullmatch(r"(.*?)(\d+)", span.title.ref)):
            continue
        ref = f"{found[1]}{int(found[2]) + 1}"
        refs = {f"{found[0]}a", *([] if following and following.title.ref == ref else [ref])}
        for block in blocks[span.title.at : span.end]:
            starts = _NUMBER_WITHIN.finditer(plain := block.plain)
            places = (e.start() for e in starts if e[1] in refs and e[2].isupper())
            yield from (plain[at : at + 40] for at in places)


def _alike(every: Sequence[Title], spans: Sequence[Span]) -> Iterator[Title]:
    """Titles in the pages that are set as the rooms are."""

    def look(title: Title) -> tuple[object, ...]:
        return title.style, title.level, bool(title.ref), title.series, title.in_capitals

    looks = {look(each.title) for each in spans}
    sizes, numbered = {e[:2] for e in looks}, {e[:2] for e in looks if e[2]}
    worded = {each.title.series for each in spans if each.title.series.strip()}
    beside = _beside(every, [each.title.at for each in spans])
    unders = {each.title.under for each in spans}
    others = {e.at for e in every if titles.is_other(e.name) and not titles.is_place(e.name)}
    taken = {at for each in spans for at in range(each.title.at, each.end)}
    for each in every:
        is_other = each.at in others or (each.under in others and each.under not in unders)
        if each.at in taken or (is_other and not each.ref):
            continue
        is_amid = spans[0].title.at < each.at < spans[-1].title.at and each.under in unders
        if each.series in beside and not is_other and (each.style, each.level) in numbered:
            yield each
        elif each.style in ("heading", "bold"):
            is_sized = (each.style, each.level) in sizes
            if look(each) in looks or each.series in worded or (is_amid and is_sized):
                yield each
        elif look(each) in looks and (each.series in worded or each.under in unders):
            yield each


def _beside(every: Sequence[Title], rooms: Sequence[int]) -> set[str]:
    """Series that lead up to a room, as “Tower A” and “Tower B” may to “1. Hall”."""
    worded = [each for each in every if titles.has_a_word(each)]
    counts = Counter(series for series, _ in {(each.series, each.place) for each in worded})
    return {
        series
        for series, at in {each.series: each.at for each in worded}.items()
        if counts[series] > 1 and bisect_left(rooms, at) < bisect_left(rooms, at + _CLOSE)
    }


def _leaves_text(span: Span, blocks: Sequence[Block]) -> bool:
    """Whether text that follows it, and may be its own, goes to the pages."""
    if span.guessed or span.end == span.latest:
        return span.end < span.latest
    if span.latest == len(blocks):
        after = blocks[span.end]
        if span.title.style != "heading":
            return span.title.style != "row"
        is_closing = titles.is_other(after.plain) or ends.is_apart(after)
        return after.level == span.title.level and not is_closing
    return any(each.kind != "heading" for each in blocks[span.end : span.latest])


def _doubtful_ends(blocks: Sequence[Block], spans: Sequence[Span]) -> Iterator[str]:
    sizes = {each: ends.size(blocks, each.title.at, each.end) for each in spans}
    usual = median(sizes.values())
    # The last of a run is the likeliest to hold what is not its own.
    long = [e for e in spans if sizes[e] > max(_LONG, usual * (2 if e.is_last else _TIMES))]
    long = sorted(long, key=lambda each: -sizes[each])[:2]
    # Nothing but the next run of rooms, or the end of the file, closes these.
    unclosed = [e for e in spans if e.is_last and e.end == e.latest and e.end > e.title.at + 2]
    unclosed = [e for e in unclosed if e.title.style != "heading" or e is spans[-1]]
    cut_short = [e for e in spans if e.title.name and dangles(blocks[e.end - 1].text)]
    for span in sorted({*long, *unclosed[-2:], *cut_short[:3]}):
        room, words = shorten(span.title.label, 30), blocks[span.end - 1].plain
        words = words if len(words) < 50 else "…" + words[-50:].split(" ", 1)[-1]
        if span in long:
            yield tr(
                "{room} is far longer than the rest, and ends “{words}”", room=room, words=words
            )
        else:
            yield tr("{room} ends “{words}”", room=room, words=words)
