"""What is written under a room's heading: its quotation, its notes and its labelled lines."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from msgspec.structs import replace

from data.formats import sections
from data.formats.dungeon_key.exits import Index, Mention
from data.formats.sections import BULLET, Line, on_line, plain, styled, unbulleted, unlinked
from rules import limits
from rules.book.emphasis import unmarked
from rules.dungeon.key import APART, HEADING, QUOTE, Key, Trap, joined, paragraphs, read_trap
from rules.language import tr
from rules.ozr import loot_line, stat_lines
from rules.ozr.foes_line import read_bands
from rules.refusal import Refusal
from rules.secrecy import BARS, Barred, Secret, barred, hidden, public, rejoined, split_outside
from rules.secrecy import raw as written
from rules.tables.table import BRACKETED

REF = r"[A-Z]{0,2}-?[0-9]{1,4}(?:[.-][0-9]{1,3})?[a-z]?"
"""A room's number, as in “12”, “B3a” or “2-14”."""

_LABELS = {
    "exits": "exits?|connections?",
    "doors": "doors?|secret (?:doors?|exits?|passages?)",
    "trap": "traps?|hazards?",
    "sign": "signs?",
    "foes": "foes?|monsters?",
    "treasure": "treasures?|loot",
    "aloud": "read.aloud",
}
_ANY = "|".join(_LABELS.values())
_LABELLED = re.compile(
    rf"(?i)(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _LABELS.items())})"
    r"(?: ?[:：]+| [-–—] |$)"
)
_BETWEEN = re.compile(rf"(?:(?<=[.;)])| \|) (?=[A-Z])(?=(?i:{_ANY}):)")
_WANDERING = re.compile(r"(?i)wandering(?: monsters?| table)?:")
_NONE = re.compile(r"(?i)(?:none|no|nothing|n/a|[-–—]*)\.?")
_PROSE = re.compile(r"(?i)(?:none|no|nothing)\b.*|.*?(?:[^\s,;()]+ ){5}.*\.")
_ARMOUR = re.compile(r"(?i)\b(?:ac|armou?r|str)\b")
_GUARD = re.compile(r"^\\(?![!-/:-@\[-`{-~])")  # a backslash that escapes no punctuation


@dataclass
class _Room:
    number: int
    index: Index
    foes_known: Container[str]
    aloud: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    traps: list[Trap] = field(default_factory=list)
    sign: str = ""  # one that came before its danger
    foes_sign: str = ""
    lines: int = 0
    danger: str = ""  # the label of the latest, which a sign is of
    foes: list[Barred] = field(default_factory=list)
    treasure: list[str] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)

    def count_line(self) -> None:
        self.lines += 1
        limits.up_to(
            self.lines,
            limits.ROOM_LINES,
            "The limit is {limit} labelled lines in a room; give it fewer.",
        )
        limits.up_to(
            len(self.mentions),
            limits.ROOM_EXITS,
            "The limit is {limit} exits of one room; give it fewer.",
        )

    def take(self, label: str, line: Line, whole: str) -> None:
        """A line that is refused has changed nothing."""
        text = line.text
        if line.number and label in ("foes", "treasure") and _PROSE.fullmatch(text):
            self.notes.append(whole)
        elif label == "exits":
            self.mentions += self.index.mentions(self.number, line)
        elif label == "doors":  # which may as well be a description of them
            try:
                found = self.index.mentions(self.number, line)
            except Refusal:
                self.notes.append(whole)
                return
            for each in found:
                secret = each.way.secret or unmarked(whole).lower().startswith("secret")
                kind = each.way.kind if each.kind_given else "door"
                way = replace(each.way, secret=secret, kind=kind)
                self.mentions.append(Mention(each.line, way, kind_given=True))
        elif label == "trap":
            trap = read_trap(unlinked(text))
            limits.up_to(
                len(self.traps) + 1,
                limits.TRAPS,
                "The limit is {limit} traps in a room; give it fewer.",
            )
            self.traps.append(replace(trap, sign=trap.sign or self.sign))
            self.sign, self.danger = "", label
        elif label == "sign":
            limits.up_to(
                len(text), limits.LINE, "The limit is {limit} characters in a sign; shorten it."
            )
            if self.danger == "foes" and not self.foes_sign:
                self.foes_sign = text
            elif self.danger == "trap" and not self.traps[-1].sign:
                self.traps[-1] = replace(self.traps[-1], sign=text)
            else:
                self.notes += [f"Sign: {self.sign}"] if self.sign else []
                self.sign = text
        elif label == "foes":
            text = unlinked(text).rstrip(".;")
            if not (foes := _without_stats(public(text))):
                self.notes.append(whole)
                return
            kept = text if foes == public(text) else barred(foes, hidden(text))
            size = len("; ".join([*self.foes, kept]))
            limits.up_to(size, limits.TEXT, "The limit is {limit} characters of foes; use fewer.")
            read_bands(foes, self.foes_known)
            self.foes.append(kept)
            self.notes += [text] * (kept != text)
            if not self.foes_sign:
                self.foes_sign, self.sign = self.sign, ""
            self.danger = label
        elif label == "treasure":
            size = len(", ".join([*self.treasure, text := text.rstrip(".;")]))
            limits.up_to(
                size, limits.TEXT, "The limit is {limit} characters of treasure; use fewer."
            )
            loot_line.check(BRACKETED.sub("1", text))
            self.treasure.append(text)
        else:
            self.aloud.append(text)


def _without_stats(line: str) -> str:
    """With no figures but hit dice, as players would read any others in the foes' names."""
    bands = []
    for text in stat_lines.reduced(line).split(";"):
        if _ARMOUR.search(text) and (stats := stat_lines.find(text)):
            name = text[: stats.start].strip(" ,:-–—")
            if not name or len(re.findall(r"(?i)hd\b", text)) > 1:
                raise Refusal(
                    tr("I cannot tell those foes' stat lines apart; put “;” between foes.")
                )
            text = f" {name} {stats.hit_dice}hd"
        bands.append(text)
    return ";".join(bands).strip()


def read(
    number: int,
    heading: int,
    lines: Sequence[Line],
    index: Index,
    foes_known: Container[str],
    remarks: list[str] | None = None,
) -> tuple[Key, list[Mention]]:
    """`heading` is the line that a fault of the whole room is reported on.

    A form's labelled line is refused if it cannot be read. A file's stays text, with a remark.
    """
    with on_line(heading):
        size = sum(len(line.text) for line in lines)
        limits.up_to(
            size,
            limits.ROOM_TEXT,
            "The limit is {limit} characters under a room's heading; shorten it.",
        )
    room = _Room(number, index, foes_known)
    room.aloud, rest = opening(lines)
    indented = {line.number for line in lines if line.text[:1] == " "} - {0}
    listing, bare = "", False  # the label whose list may go on below, and whether it stood alone
    for at, raw in rest:
        if raw.startswith(("\\", APART, HEADING, "|")):
            room.notes.append(note(raw))
            listing = ""
            continue
        bullet = BULLET.match(raw)
        pieces = split_outside(plain(unbulleted(raw)), _BETWEEN)
        for text in map(written, pieces):
            whole = unlinked(text if pieces[1:] else styled(unbulleted(raw)))
            if found := _LABELLED.match(text):
                label, value = found.lastgroup or "", text[found.end() :].strip()
                bare = not value
                listing = label if bare or label in ("exits", "foes", "treasure") else ""
            elif listing and ((bullet and (bare or at in indented)) or (bare and not bullet)):
                label, value, listing = listing, text, listing if bullet else ""
            else:
                room.notes.append((f"{bullet[0].strip()} " if bullet else "") + whole)
                listing = ""
                continue
            if _NONE.fullmatch(value):
                continue
            with on_line(at):
                room.count_line()
            try:
                with on_line(at):
                    room.take(label, Line(at, value), whole)
            except Refusal as reason:
                if remarks is None:
                    raise
                room.notes.append(whole)
                remarks.append(tr("{fault} It is kept as text.", fault=str(reason)))
    room.notes += [f"Sign: {room.sign}"] if room.sign else []
    with on_line(heading):
        if len(room.treasure) > 1:
            loot_line.check(BRACKETED.sub("1", ", ".join(room.treasure)))
        aloud, notes = kept(room.aloud, room.notes)
        limits.up_to(
            len(notes),
            limits.ROOM_NOTES,
            "The limit is {limit} characters in a room's notes; shorten them.",
        )
    foes, treasure = rejoined("; ", room.foes), rejoined(", ", room.treasure)
    return Key(aloud, notes, tuple(room.traps), foes, treasure, room.foes_sign), room.mentions


def typed(text: Secret) -> list[Line]:
    """A form's field, as lines for `read`."""
    return sections.typed(written(text))


def opening(lines: Sequence[Line]) -> tuple[list[str], list[Line]]:
    """The quotation that these lines start with, and all other paragraphs.

    One that follows prose, or another quotation, may be an aside or tell of what is yet to happen.
    """
    found: list[Line] = []
    for _, run in groupby(lines, lambda line: bool(line.text)):
        more = sections.paragraphs(run)
        if found and more and found[-1].text.startswith(QUOTE) and more[0].text.startswith(QUOTE):
            found.append(Line(more[0].number, APART))
        found += more
    prose_at = (at for at, line in enumerate(found) if not _may_precede_opening(line.text))
    first = last = next(prose_at, len(found))
    while last < len(found) and found[last].text.startswith(QUOTE):
        last += 1
    aloud = [plain(unlinked(line.text.removeprefix(QUOTE))) for line in found[first:last]]
    before = (line for line in found[:first] if not aloud or wandering(line.text) is not None)
    return aloud, [*before, *found[last:]]


def _may_precede_opening(text: str) -> bool:
    label = _LABELLED.fullmatch(plain(unbulleted(text)))
    return wandering(text) is not None or bool(label and label["aloud"])


def note(paragraph: str) -> str:
    """A paragraph that can only be a note, as it is stored."""
    return styled(unlinked(unguarded(paragraph)))


def guarded(line: str) -> str:
    """An escaped line that starts with a backslash, and so is never read as a labelled one."""
    if line.startswith("\\") and not _GUARD.match(line):
        return line
    return f"\\ {line}" if re.match(r"[!-/:-@\[-`{-~]", line) else f"\\{line}"


def unguarded(line: str) -> str:
    return _GUARD.sub("", line)


def kept(aloud: Sequence[Secret], notes: Sequence[Secret]) -> tuple[str, Secret]:
    """Both as they are stored. A quotation's parts in ||bars|| or %%comments%% go to the notes.

    They keep their bars there, or they would be offered for reading aloud.
    """
    whole = written(joined(aloud)).replace("%%", BARS)
    said = joined([public(whole)])
    limits.up_to(
        len(said), limits.READ_ALOUD, "The limit is {limit} characters to read aloud; shorten them."
    )
    texts = paragraphs(joined([barred("", hidden(whole)), *notes]))
    quoted = [False, *(text.startswith(QUOTE) for text in texts), False]
    needed = (t for at, t in enumerate(texts) if t != APART or (quoted[at] and quoted[at + 2]))
    return said, joined(needed)


def wandering(text: str) -> str | None:
    """What a line such as “Wandering: Mill cellar” names."""
    text = plain(unbulleted(text))
    found = _WANDERING.match(text)
    return unlinked(text[found.end() :]).strip(" .") if found else None


def labelled(lines: Sequence[Line], label: str = "exits") -> list[str]:
    """What follows that label, on each line that starts with it."""
    texts = (line.text.lstrip("-*+•_ ").replace("*", "") for line in lines)
    starts = ((text, _LABELLED.match(text)) for text in texts)
    return [text[found.end() :] for text, found in starts if found and found[label]]


def contents(key: Key) -> Iterator[Secret]:
    """A line for each trap and sign, the foes and the treasure."""
    for trap in key.traps:
        yield f"Trap: {trap.stakes}" + (f" ({trap.harm})" if trap.harm else "")
        yield from [f"Sign: {trap.sign}"] if trap.sign else []
    yield from [f"Foes: {key.foes}"] if key.foes else []
    yield from [f"Sign: {key.sign}"] if key.foes and key.sign else []
    yield from [f"Treasure: {key.treasure}"] if key.treasure else []


def needs_guard(text: str) -> bool:
    """Whether a note would be read as something else, unless a backslash came first."""
    text = unmarked(text)
    labels = _LABELLED.match(unbulleted(text)) or _BETWEEN.search(text) or labelled([Line(0, text)])
    marks = re.match(r"[>#\\`~|]|\*\*|__|[-=*_ ]+$", text) or "[[" in text
    return bool(labels or marks) or wandering(text) is not None


def is_label(text: str) -> bool:
    return bool(_LABELLED.match(text))
