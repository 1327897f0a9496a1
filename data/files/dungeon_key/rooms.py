"""What is written under a room's heading: its quotation, its notes and its labelled lines."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from data.files import sections
from data.files.dungeon_key import prose
from data.files.dungeon_key.exits import Index, Mention
from data.files.sections import BULLET, Line, on_line, plain, unbulleted, unlinked
from rules import limits
from rules.dungeon.key import HEADING, QUOTE, Key, Trap, joined, paragraphs, read_trap
from rules.ozr import loot_line
from rules.ozr.foes_line import read_bands
from rules.refusal import Refusal
from rules.tables.table import BRACKETED
from rules.text import clean

_LABELS = {
    "exits": "exits?|connections?",
    "doors": "doors?|secret (?:doors?|exits?|passages?)",
    "trap": "traps?|hazards?",
    "sign": "signs?",
    "foes": "foes?|monsters?|enem(?:y|ies)|creatures?",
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
_SPOILER = re.compile(r"\|\|(.*?)\|\||%%(.*?)%%")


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
    foes: list[str] = field(default_factory=list)
    treasure: list[str] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)

    def take(self, label: str, line: Line, whole: str) -> None:
        text = line.text
        self.lines += 1
        limits.at_most(self.lines, limits.ROOM_LINES, "labelled lines in a room", "give it fewer")
        limits.at_most(len(self.mentions), limits.ROOM_EXITS, "exits of one room", "give it fewer")
        if label == "exits":
            self.mentions += self.index.mentions(self.number, line)
        elif label == "doors":  # which may as well be a description of them
            try:
                found = self.index.mentions(self.number, line)
            except Refusal:
                self.notes.append(whole)
                return
            for each in found:
                secret = each.way.secret or whole.lower().startswith("secret")
                kind = each.way.kind if each.kind_given else "door"
                way = replace(each.way, secret=secret, kind=kind)
                self.mentions.append(Mention(each.line, way, kind_given=True))
        elif label == "trap":
            trap = read_trap(unlinked(text))
            self.traps.append(replace(trap, sign=trap.sign or self.sign))
            self.sign, self.danger = "", label
            limits.at_most(len(self.traps), limits.TRAPS, "traps in a room", "give it fewer")
        elif label == "sign":
            limits.at_most(len(text), limits.LINE, "characters in a sign", "shorten it")
            if self.danger == "foes" and not self.foes_sign:
                self.foes_sign = text
            elif self.danger == "trap" and not self.traps[-1].sign:
                self.traps[-1] = replace(self.traps[-1], sign=text)
            else:
                self.notes += [f"Sign: {self.sign}"] if self.sign else []
                self.sign = text
        elif label == "foes":
            text = unlinked(text).rstrip(".;")
            self.foes.append(prose.without_stats(text))
            self.notes += [text] * (self.foes[-1] != text)
            limits.at_most(
                len("; ".join(self.foes)), limits.TEXT, "characters of foes", "use fewer"
            )
            read_bands(self.foes[-1], self.foes_known)
            if not self.foes_sign:
                self.foes_sign, self.sign = self.sign, ""
            self.danger = label
        elif label == "treasure":
            self.treasure.append(text.rstrip(".;"))
            what = "characters of treasure"
            limits.at_most(len(", ".join(self.treasure)), limits.TEXT, what, "use fewer")
            loot_line.check(BRACKETED.sub("1", ", ".join(self.treasure)))
        else:
            self.aloud.append(text)


def read(
    number: int, heading: int, lines: Sequence[Line], index: Index, foes_known: Container[str]
) -> tuple[Key, list[Mention]]:
    """`heading` is the line that a fault of the whole room is reported on."""
    with on_line(heading):
        size = sum(len(line.text) for line in lines)
        limits.at_most(size, limits.ROOM_TEXT, "characters under a room's heading", "shorten it")
    room = _Room(number, index, foes_known)
    room.aloud, rest = opening(sections.paragraphs(lines))
    indented = {line.number for line in lines if line.text[:1] == " "} - {0}
    listing, bare = "", False  # the label whose list may go on below, and whether it stood alone
    for at, raw in rest:
        if raw.startswith(("\\", QUOTE, HEADING, "|")):
            room.notes.append(unlinked(plain(raw.removeprefix("\\"))))
            listing = ""
            continue
        bullet = BULLET.match(raw)
        for text in _BETWEEN.split(plain(unbulleted(raw))):
            if found := _LABELLED.match(text):
                label, value = found.lastgroup or "", text[found.end() :].strip()
                bare = not value
                listing = label if bare or label in ("exits", "foes", "treasure") else ""
            elif listing and ((bullet and (bare or at in indented)) or (bare and not bullet)):
                label, value, listing = listing, text, listing if bullet else ""
            else:
                room.notes.append((f"{bullet[0].strip()} " if bullet else "") + unlinked(text))
                listing = ""
                continue
            if not _NONE.fullmatch(value):
                with on_line(at):
                    room.take(label, Line(at, value), text)
    room.notes += [f"Sign: {room.sign}"] if room.sign else []
    with on_line(heading):
        aloud, notes = kept(room.aloud, room.notes)
        limits.at_most(
            len(notes), limits.ROOM_NOTES, "characters in a room's notes", "shorten them"
        )
    foes, treasure = "; ".join(room.foes), ", ".join(room.treasure)
    return Key(aloud, notes, tuple(room.traps), foes, treasure, room.foes_sign), room.mentions


def opening(lines: Sequence[Line]) -> tuple[list[str], list[Line]]:
    """The first quotation, and all else. A later one may tell of what has yet to happen."""
    marked = (at for at, line in enumerate(lines) if line.text.startswith((QUOTE, HEADING)))
    first = last = next(marked, len(lines))
    while last < len(lines) and lines[last].text.startswith(QUOTE):
        last += 1
    aloud = [unlinked(plain(line.text.removeprefix(QUOTE))) for line in lines[first:last]]
    return aloud, [*lines[:first], *lines[last:]]


def kept(aloud: Sequence[str], notes: Sequence[str]) -> tuple[str, str]:
    """Both as they are stored. What a quotation marks as a ||spoiler|| goes to the notes."""
    hidden = [clean(a or b) for each in aloud for a, b in _SPOILER.findall(each)]
    said = joined(_SPOILER.sub(" ", each) for each in aloud)
    limits.at_most(len(said), limits.READ_ALOUD, "characters to read aloud", "shorten them")
    return said, joined(each for each in (*hidden, *notes) if each != QUOTE.strip())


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


def contents(key: Key) -> Iterator[str]:
    """A line for each trap and sign, the foes and the treasure."""
    for trap in key.traps:
        yield f"Trap: {trap.stakes}" + (f" ({trap.harm})" if trap.harm else "")
        yield from [f"Sign: {trap.sign}"] if trap.sign else []
    yield from [f"Foes: {key.foes}"] if key.foes else []
    yield from [f"Sign: {key.sign}"] if key.foes and key.sign else []
    yield from [f"Treasure: {key.treasure}"] if key.treasure else []


def note_lines(notes: str) -> Iterator[str]:
    """Each paragraph, behind a backslash if it would be read as more than a note."""
    for text in paragraphs(notes):
        label = _LABELLED.match(unbulleted(text))
        loaded = label or _BETWEEN.search(text) or wandering(text) is not None
        marked = text.startswith((QUOTE, HEADING))
        risky = loaded or labelled([Line(0, text)]) or re.match(r"[>#\\`~]|[-=*_ ]{3,}$", text)
        yield f"\\{text}" if risky and not marked else text


def is_label(text: str) -> bool:
    return bool(_LABELLED.match(text))
