"""A bestiary in prose: each monster is a name, a stat line and a description."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from data.formats import outline
from data.formats.doubts import Doubts
from data.formats.rows import Row, heading
from data.formats.yaml_file import read_yaml
from rules import limits
from rules.language import tr
from rules.ozr import hit_dice, stat_lines
from rules.text import clean, fold, shorten

_FENCED = re.compile(r"(?ms)^```+ ?statblock *\n(.*?)^```")
_BOLD = re.compile(r"(\*\*|__)([^*_]{1,100})\1:?")
_BULLET = re.compile(r"(?:[-*+•‣◦–]|\d{1,3}[.)]) +")
_ANCHOR = re.compile(r"\[(?:Anchor|[#¶§])\]\([^()]*\)")
_PICTURE = re.compile(r"!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])|\{:.*\}|^\[[^\[\]]*\]: .*")
_TAG = re.compile(r"</?[a-z][^<>]{0,200}>")
_STRENGTH = re.compile(r"(?i)(?<![a-z])(?:(hd|hit dic?e)|hp|hit points?)\b")
_LABEL = re.compile(r"(?i)\b(?:hd|hp|hit \w+|ac|armou?r|ml|morale|mv|str|dex)\b")
_PROSE = re.compile(r"(?:\b[a-z]{2,} ){3}")
_NOT_A_NAME = re.compile(r"(?i)stat(?:s|istics| ?block)|combat|actions|attacks?|description")
_SIZE_LINE = re.compile(
    r"(?i)(?:tiny|small|medium|large|huge|gargantuan) (?:aberration|beast|celestial|construct"
    r"|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|swarm|undead)\b"
)
_FIGURE_FIRST = r"\(?(?:\d+ ?)?(?:HD|HP|AC|Hit Dice|Armou?r Class)\W{0,3}[\d½ ]"
_RUN_IN = re.compile(rf"\*\*([^*\d]{{2,50}}?)[:.,]?\*\*[:.,]? *(?:[-–—] )?(?={_FIGURE_FIRST})")
_HIT_DICE = re.compile(r"\b(?:HD|Hit Dice)\W{0,3}\d")
# In other games and languages. Alone they prove nothing, so they are read only after an answer.
_LOOSE_DICE = re.compile(r"(?i)\b(?:hd|dv|dg|tw|level|lvl?|ni[vw]e(?:au|l)|livello)\W{0,4}(\d+)")
_POINTS = "hp|pv|tp|pf|pg|health|hit points"
_LOOSE_POINTS = re.compile(rf"(?i)\b(?:{_POINTS})[ :=|]{{0,4}}(\d+)|\b(\d+) ?(?:{_POINTS})\b")
_NAME_LENGTH = 50
_BLOCK = 8  # lines that one monster's figures may be spread over
_BOLD_LEVEL = 7


class _Line(NamedTuple):
    number: int
    text: str
    level: int = 0  # of a heading
    aside: bool = False  # in italics or a list, so no name


_Section: TypeAlias = tuple[_Line | None, Sequence[_Line]]


class _Figures(NamedTuple):
    at: int
    hit_dice: int
    lead: str  # a name before them, on the same line


def read(text: str, notes: list[str], doubts: Doubts) -> list[Row]:
    """Nothing, unless there are stat lines. A sentence that only mentions hit dice is not one."""
    text = re.sub(r"(?m)^(?:> ?)++", "", text)  # quotations and callouts
    fenced = list(_fenced(text))
    lines = list(_lines(_FENCED.sub(lambda found: "\n" * found[0].count("\n"), text)))
    if not fenced and (alone := _alone(text, lines, doubts)):
        return [alone]
    starts = [at for at, line in enumerate(lines) if line.level or not at]
    sections: list[_Section] = [
        (
            lines[start] if lines[start].level else None,
            lines[start + bool(lines[start].level) : end],
        )
        for start, end in pairwise([*starts, len(lines)])
    ]
    sections = list(_without_lone_captions(sections))
    figured = [_figures(body) for _, body in sections]
    picked = set() if fenced else _headings(sections, figured, doubts)
    monsters: list[tuple[_Line, int | None, list[str]]] = []
    others: list[str] = []
    level, above = 0, None
    for (head, body), figures in zip(sections, figured, strict=True):
        if head and 0 < level < head.level and all(_in_passing(body, each) for each in figures):
            figures = []
        if head and figures and above and _NOT_A_NAME.fullmatch(head.text.strip(":")):
            head = above
        if head and head in picked:
            dice = figures[0].hit_dice if figures else _loosely(body)
            monsters.append((head, dice, [line.text for line in body]))
            level = head.level
        elif figures and not (picked and head and 0 < level < head.level):
            found = list(_monsters(head, body, figures, doubts))
            monsters += found
            level = head.level if head and found and found[-1][0] == head else 0
        elif head and level and head.level > level:  # such as its “Actions”
            name, dice, said = monsters[-1]
            said += [f"{head.text}:", *(line.text for line in body)]
            monsters[-1] = name, _loosely(body) if dice is None else dice, said
        elif head:
            others += [head.text] * bool(body)
            level, above = 0, above if head.level == _BOLD_LEVEL else head
    rows = [
        Row(
            f"Line {at.number}",
            {
                "name": at.text,
                "hitdice": "" if dice is None else dice,
                "description": " ".join(said),
            },
        )
        for at, dice, said in monsters
    ]
    if rows and any(others):
        names = shorten(" · ".join(others[:20]), 100)
        notes.append(tr("Skipped, with no stat line: {names}", names=names))
    if several := [
        at.text for at, _, said in monsters if len(_HIT_DICE.findall(" ".join(said))) > 2
    ]:
        names = shorten(" · ".join(several[:20]), 100)
        notes.insert(
            0, tr("These hold several stat lines, but are one NPC each: {names}", names=names)
        )
    return fenced + rows


def _alone(text: str, lines: Sequence[_Line], doubts: Doubts) -> Row | None:
    """A page on one monster, whose figures are no stat line that we know."""
    figures = [each for each in lines if _has_a_figure([each])]
    if len(figures) != 1 or _figures(lines):
        return None
    title = re.search(r"(?m)^title: *[\"']?(.+?)[\"']? *$", text[: limits.TEXT])
    name = shorten(clean(title[1] if title else lines[0].text), limits.NAME)
    labels = {"": tr("It has several"), "one": tr("It is all one monster")}
    if not doubts.choose("alone", tr("Which way should I read this page?"), labels):
        return None
    said = " ".join(each.text for each in lines[:200])
    return Row(
        f"Line {figures[0].number}",
        {"name": name, "hitdice": _loosely(figures), "description": said},
    )


def _without_lone_captions(sections: Sequence[_Section]) -> Iterator[_Section]:
    """The only stat block under a heading is named by it, and not by a bold line at its top."""
    starts = [at for at, (e, _) in enumerate(sections) if not (at and e and e.level == _BOLD_LEVEL)]
    for start, end in pairwise([*starts, len(sections)]):
        (head, body), *bold = sections[start:end]
        figured = [bool(_figures(lines)) for _, lines in bold]
        if (
            head
            and len(body) < 2
            and figured[:1] == [True]
            and sum(figured) == 1
            and not _figures(body)
        ):
            (caption, lines), *bold = bold
            body = [*body, *([caption._replace(level=0)] if caption else []), *lines]
        yield from [(head, body), *bold]


def _in_passing(lines: Sequence[_Line], figures: _Figures) -> bool:
    """Late in an item of a list, as in a monster's variants."""
    line = lines[figures.at]
    return line.aside and not figures.lead and not _STRENGTH.search(line.text[:12])


def _headings(
    sections: Sequence[_Section],
    figured: Sequence[Sequence[_Figures]],
    doubts: Doubts,
) -> set[_Line]:
    """The headings that the referee says are monsters, where stat lines do not settle it."""
    heads = [(head, body, e) for (head, body), e in zip(sections, figured, strict=True) if head]
    levels = Counter(head.level for head, _, _ in heads)
    offered = [level for level, n in levels.most_common(2) if n > 1]
    if 2 * sum(map(bool, figured)) > max(levels.values(), default=0):
        # Most have stat lines, so ask only if one of the rest has something like one.
        usual = [at for at, _ in Counter(h.level for h, _, e in heads if e).most_common(1)]
        missed = (body for head, body, e in heads if not e and head.level in usual)
        offered = usual if any(map(_has_a_figure, missed)) else []
    labels = {"": tr("Only those with hit dice or hit points") if any(figured) else ""}
    ways = {"": {head for head, _, figures in heads if figures}}
    for level in offered:
        alike = [(head, body) for head, body, _ in heads if head.level == level]
        numeric = [
            h
            for h, body in alike
            if _has_a_figure(body) or any(_is_figures(e.text) for e in body[:_BLOCK])
        ]
        for key, some in (f"figures {level}", numeric), (str(level), [h for h, _ in alike]):
            if len(some) > 1 and set(some) not in ways.values() and not ways[""].issuperset(some):
                ways[key], first = set(some), shorten(some[0].text)
                labels[key] = tr("These {n}, from “{first}” on", n=len(some), first=first)
    way = doubts.choose("headings", tr("Which headings are monsters?"), labels)
    return ways[way] if way else set()


def _is_figures(text: str) -> bool:
    """A stat line of any game: several numbers, with few words between."""
    return (
        3 * (numbers := len(re.findall(r"\d+", text))) >= len(re.findall(r"\w+", text))
        and numbers > 2
    )


def _has_a_figure(lines: Sequence[_Line]) -> bool:
    return any(_LOOSE_DICE.match(e.text) or _LOOSE_POINTS.match(e.text) for e in lines[:_BLOCK])


def _loosely(lines: Sequence[_Line]) -> int | None:
    text = " ".join(line.text for line in lines[:_BLOCK])
    if found := _LOOSE_DICE.search(text):
        return int(found[1][:4])
    found = _LOOSE_POINTS.search(text)
    return hit_dice.of_hit_points(int((found[1] or found[2])[:4])) if found else None


def _fenced(text: str) -> Iterator[Row]:
    """The blocks of Obsidian's Fantasy Statblocks, which are YAML."""
    line, end = 1, 0
    for found in _FENCED.finditer(text):
        line, end = line + text.count("\n", end, found.start()), found.start()
        # Only its plain figures are needed, and the rest is often not quite YAML.
        plain = re.findall(r"(?im)^(?:name|hp|hd|hit_dice|level|description): .*", found[1])
        if isinstance(block := read_yaml("\n".join(plain)), dict):
            cells = {heading(key): value for key, value in block.items() if value}
            if "name" in cells:
                dice = cells.get("hitdice") or cells.get("hd") or cells.get("level")
                dice = dice or (f"{cells['hp']} hp" if "hp" in cells else "")
                kept = {key: cells[key] for key in ("name", "description") if key in cells}
                yield Row(f"Line {line}", kept | {"hitdice": dice})


def _lines(text: str) -> Iterator[_Line]:
    source = [_PICTURE.sub("", _ANCHOR.sub("", line).lstrip("> ")) for line in text.split("\n")]
    for block in outline.blocks(source):
        if block.kind == "heading":
            said = _plain(block.lines[0]).rstrip("#")
            yield _Line(block.first, said, 0 if _is_figures(said) else block.level)
        elif block.kind == "table":
            yield from _cells(outline.rows(block))
        else:
            for number, line in _run_in(block.numbered):
                bold = _BOLD.fullmatch(line := line.strip())
                if bold and not _is_figures(bold[2]) and not _STRENGTH.search(bold[2]):
                    yield _Line(number, _plain(bold[2]).removesuffix(":"), _BOLD_LEVEL)
                elif said := _plain(line).strip("-=*_ "):
                    aside = bool(_BULLET.match(line) or re.match(r"[*_][^*_]", line))
                    yield _Line(number, said, aside=aside)


def _run_in(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A name in bold that runs on into its figures gets a line of its own."""

    def apart(found: re.Match[str]) -> str:
        name = found[1].strip()
        labelled = _LABEL.search(name) or _NOT_A_NAME.fullmatch(name)
        return found[0] if labelled else f"\n**{name[:1].upper()}{name[1:]}**\n"

    return ((at, each) for at, line in lines for each in _RUN_IN.sub(apart, line).split("\n"))


def _cells(rows: Sequence[outline.Cells]) -> Iterator[_Line]:
    """Figures below their labels are put after them."""
    texts = [(number, [_plain(cell) for cell in cells]) for number, cells in rows]
    if not texts:
        return
    (first, names), *below = texts
    strength = next((cells for _, cells in below if _STRENGTH.match("".join(cells[:1]))), [])
    if (
        len(strength) == len(names) > 2
        and all(names[1:])
        and all(map(_starts_a_figure, strength[1:]))
    ):
        for at, name in enumerate(names[1:], 1):  # a monster in each column
            yield _Line(first, name, _BOLD_LEVEL)
            for number, cells in below:
                yield _Line(number, " ".join([*cells[:1], *cells[at : at + 1]]).strip(), aside=True)
        return
    if len(texts) == 2 and not re.search(r"\d", "".join(texts[0][1]).replace("THAC0", "")):
        pairs = zip(texts[0][1], texts[1][1], strict=False)
        texts = [(texts[0][0], [f"{label} {figure}," for label, figure in pairs])]
    for number, cells in texts:
        if any(cells):
            yield _Line(number, " ".join(cells).strip(), aside=True)


def _starts_a_figure(cell: str) -> bool:
    return bool(re.match(r"[\d½¼]", cell))


def _plain(text: str) -> str:
    text = text[found.end() :] if (found := _BULLET.match(text)) else text
    text = outline.unlinked(outline.unstyled(_TAG.sub(" ", text[: limits.ROOM_NOTES])))
    return clean(re.sub(r"(?<![\d*])\*\*|\*\*(?=[^\W\d])", "", text))


def _figures(lines: Sequence[_Line]) -> list[_Figures]:
    """Where each monster's stat line is. Hit dice and hit points near each other are one's."""
    found: list[_Figures] = []
    labels: set[bool] = set()
    for at, line in enumerate(lines):
        if not (label := _STRENGTH.search(line.text)):
            continue
        stats, lead = stat_lines.find(line.text), ""
        if stats:
            lead = line.text[: stats.start].rstrip()
            # In a stat line, no clause comes between the first two figures.
            between = "".join(_LABEL.split(line.text[stats.start :], 2)[1:2])
            clause = _PROSE.search(stat_lines.BRACKETS.sub("", between))
            clause = clause if at or _is_name(lead.strip(" :(")) else None
            runs_on = lead[-1:].isalpha() and not lead.split()[-1][0].isupper()
            if lead and (clause or (runs_on and line.text[label.end() :][:1] != ":")):
                continue
            lead = "" if runs_on else lead
        elif label.start() < 8 or line.aside:  # a figure to a line
            near = [line, *lines[max(at - _BLOCK, 0) : at + _BLOCK]]
            others = (each.text for each in near[1:] if not _STRENGTH.search(each.text))
            own = " ".join(each.text for each in lines[at : at + 2])
            labelled = re.match(r"(?i)\W*(?:h[dp]|hit \w+)\W*[\dd½¼]|\d+ ?h[dp]\b", own)
            stats = stat_lines.find(", ".join([own, *others])) if labelled else None
        if not stats:
            continue
        name = lead.strip(" :(—–-.,[|")
        name = name if _is_name(name) else ""
        if found and not name and bool(label[1]) not in labels and at - found[-1].at <= 2:
            labels.add(bool(label[1]))
            found[-1] = found[-1]._replace(hit_dice=stats.hit_dice) if label[1] else found[-1]
        else:
            found.append(_Figures(at, stats.hit_dice, name))
            labels = {bool(label[1])}
    return found


def _monsters(
    head: _Line | None, lines: Sequence[_Line], figures: Sequence[_Figures], doubts: Doubts
) -> Iterator[tuple[_Line, int, list[str]]]:
    """One under a heading is named by it. Of several, each is named by a line above its figures."""
    named: list[tuple[int, _Line, int]] = []  # where its text starts, its name and its hit dice
    for before, each in pairwise([_Figures(-1, 0, ""), *figures]):
        names = [
            at
            for at in range(before.at + 1, each.at)
            if not lines[at].aside and _is_name(lines[at].text)
        ]
        while names and (head or names[1:]) and _describes(lines[names[-1]].text):
            names.pop()
        if head and len(figures) == 1 and (not each.lead or fold(each.lead) in fold(head.text)):
            named.append((0, head, each.hit_dice))
        elif each.lead:
            named.append((each.at, _Line(lines[each.at].number, each.lead), each.hit_dice))
        elif names:
            at = names[-1]
            if at - 1 in names:
                labels = {"last": tr("The line just above the figures")}
                labels["first"] = tr("The first of the short lines above them")
                if doubts.choose("names", tr("Which line is a monster's name?"), labels) == "first":
                    while at - 1 in names:
                        at -= 1
            named.append((at + 1, lines[at], each.hit_dice))
        elif head and not named:
            named.append((0, head, each.hit_dice))
    for at, (start, name, dice) in enumerate(named):
        following = named[at + 1][1].number if at + 1 < len(named) else lines[-1].number + 1
        yield name, dice, [e.text for e in lines[start : start + 200] if e.number < following]


def _describes(text: str) -> bool:
    return bool(_SIZE_LINE.match(text) or _PROSE.search(text))


def _is_name(text: str) -> bool:
    words = stat_lines.BRACKETS.sub("", text).strip()
    return (
        0 < len(words) <= _NAME_LENGTH
        and len(text) <= limits.NAME
        and words[0].isupper()
        and len(words.split()) <= 6
        and not re.search(r"[\d:;.!?=]", words.removesuffix(":"))
        and not _NOT_A_NAME.fullmatch(words)
        and not re.match(r"(?:AC|HD|HP|XP|CR|MV|ML)\b", words)
    )
