"""Exits as a referee writes them: “2, 3 (secret)”, “north to 4”, “stairs down to the Crypt”."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from data.formats.sections import Line, on_line, unlinked
from rules import limits
from rules.dungeon.plan import OUTSIDE, STEPS, Exit, Heading, Kind, Room
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import BARS, hidden, public, raw, split_outside
from rules.text import clean, closest, fold, shorten

_STAIRS = r"stair(?:s|case|way|well)?|steps"
_KINDS: dict[str, Kind] = {
    rf"(?:(?:{_STAIRS}) (?:lead(?:ing)? )?)?down(?:stairs| stairs)?": "stairs down",
    rf"(?:(?:{_STAIRS}) (?:lead(?:ing)? )?)?up(?:stairs| stairs)?": "stairs up",
    _STAIRS: "stairs",
    r"double doors?": "double door",
    r"(?:iron|steel) door": "iron door",
    r"portcullis": "portcullis",
    r"doors?": "door",
    r"arch(?:way)?": "archway",
    r"passage(?:way)?|corridor|tunnel|opening": "passage",
}
_KIND_WORDS = {re.compile(rf"(?i)\b(?:{words})\b"): kind for words, kind in _KINDS.items()}
_HEADINGS: dict[str, Heading] = {
    word: each for each in STEPS for word in (each, each[:1] + each[5:6])
}
_HEADING = re.compile(
    r"(?i)(?<![\w'’])(?:(?:north|south)[ -]?(?:east|west)|north|south|east|west|[ns][ew]?|[ew])\b"
)
_SECRET = re.compile(r"(?i)(?<!not )\b(?:secret|hidden|concealed)\b")
_FILLER = re.compile(
    r"(?i)\b(?:to|into|the|an?|via|by|room|area|leads?|leading|way)\b|[-–—→>#.,:;/]"
)
_BRACKETS = re.compile(r'\(((?:"[^"]*+"|[^()"])*+)\)')
_PARTS = re.compile(r'(?:\((?:"[^"]*+"|[^()"])*+\)|[^,;])++')
_OUTSIDE_BRACKETS = re.compile(r"[,;](?![^()]*+\))")
_PHRASES = re.compile(r'"([^"]*)"|([^,;"]+)')
_AND = re.compile(r" (?:and|&|or) (?![^()]*+\))")
_TO = re.compile(r"(?i)\b(?:to|into) |[:→]|->| [-–—] ")
REF = r"[A-Za-z]{0,2}-?\d+(?:[.-]\d+)?[a-z]?(?!\w)"
_REF = re.compile(rf"(?<![\w.-]){REF}")
_FULL_STOP = re.compile(r"(?<=[\d)])\. (?=[A-Z])(?![^()]*+\))")
_OUT = re.compile(r"(?i)\b(?:outside|out|surface)\b")
_EXAMPLE = "2, 3 (north, secret door)"


class Mention(NamedTuple):
    """An exit, as one of its rooms gives it."""

    line: int
    way: Exit
    kind_given: bool


class Index:
    """The rooms that an exit may name."""

    def __init__(self, rooms: Sequence[Room]) -> None:
        self._rooms = {room.number: room for room in rooms}
        self._refs = {_ref(room.ref): room.number for room in rooms}
        self._names: dict[str, set[int]] = defaultdict(set)
        for room in rooms:
            called = public(room.name)
            for name in {called, room.ref + called} - {"", room.ref}:
                self._names[_name(name)].add(room.number)

    def ref(self, number: int) -> str:
        return self._rooms[number].ref if number else "outside"

    def by_ref(self, ref: str) -> int | None:
        return OUTSIDE if ref == "outside" else self._refs.get(_ref(ref))

    def mentions(self, start: int, line: Line) -> list[Mention]:
        limits.up_to(
            len(line.text),
            limits.ROOM_NOTES,
            "The limit is {limit} characters of exits; shorten them.",
        )
        if BARS in line.text:
            pieces = map(raw, split_outside(line.text, _OUTSIDE_BRACKETS))
            return [each for piece in pieces for each in self._barred(start, line.number, piece)]
        text = unlinked(line.text).replace("“", '"').replace("”", '"').translate(_ROUND)
        parts = [e.strip(" .") for part in _PARTS.findall(text) for e in self._sentences(part)]
        each_way = [
            each
            for part in parts
            for each in ([part] if _name(part) in self._names else _AND.split(f" {part}"))
            if each.strip()
        ]
        limits.up_to(
            len(each_way),
            limits.ROOM_EXITS,
            "The limit is {limit} exits of one room; give it fewer.",
        )
        return [self._mention(start, line.number, each) for each in each_way]

    def _barred(self, start: int, line: int, text: str) -> list[Mention]:
        """Words in bars are a note. They are read only if the rest names no room."""
        try:
            found = self.mentions(start, Line(line, public(text)))
        except Refusal:
            found = []
        found = found or self.mentions(start, Line(line, text.replace(BARS, " ")))
        for at, each in enumerate(found):
            note = ", ".join(filter(None, [each.way.note, hidden(text)]))
            limits.up_to(
                len(note),
                limits.LINE,
                "The limit is {limit} characters in an exit's note; shorten it.",
            )
            found[at] = each._replace(way=replace(each.way, note=note))
        return found

    def _sentences(self, text: str) -> list[str]:
        """A full stop parts two exits, unless it is in a title such as “4. Cell 9”."""
        first, *rest = _FULL_STOP.split(text)
        sentences = [first]
        for each in rest:
            titled = _name(_BRACKETS.sub("", each)) in self._names
            if not titled and any(
                self.by_ref(ref) for ref in _REF.findall("".join(_TO.split(each)[1:]))
            ):
                sentences.append(each)
            else:
                sentences[-1] += f". {each}"
        return sentences

    def _mention(self, start: int, line: int, text: str) -> Mention:
        phrases = [each for inner in _BRACKETS.findall(text) for each in _PHRASES.findall(inner)]
        bare = clean(_BRACKETS.sub(" ", text))
        found = self._whither(bare)
        if not found and phrases and (found := self._whither(phrases[0][1].strip())):
            phrases[0] = "", bare  # as in “north (2)”
        if not found:
            near = closest(bare, [public(room.name) for room in self._rooms.values() if room.name])
            typed = shorten(text.strip())
            raise Refusal(
                tr("The exit “{typed}” names no room; did you mean {near}?", typed=typed, near=near)
                if near
                else tr(
                    "The exit “{typed}” names no room; write exits like “{example}”.",
                    typed=typed,
                    example=_EXAMPLE,
                )
            )
        end, rest = found
        if end == start:
            raise Refusal(
                tr("Room {room} has an exit to itself; name another room.", room=self.ref(start))
            )
        phrases = [("", rest), *(e for e in phrases if not end or not self._is_called(end, e[1]))]
        return _described(line, Exit(1, start, end), phrases)

    def _is_called(self, room: int, text: str) -> bool:
        """As in “2 (Granary)”. A room may be called Stairs, and then the word means stairs."""
        meaningful = any(words.fullmatch(text.strip()) for words in (*_KIND_WORDS, _SECRET))
        return room in self._names.get(_name(text), ()) and not meaningful

    def _whither(self, text: str) -> tuple[int, str] | None:
        """The room that an exit leads to, and the exit's other words."""
        cuts = [(0, 0), *(each.span() for each in _TO.finditer(text))][:4]
        for before, after in cuts:
            if (room := self._called(text[after:].strip())) is not None:
                return room, text[:before]
            if before and (room := self._called(text[:before].strip())) is not None:
                return room, text[after:]
        refs = list(_REF.finditer(text))
        if len(refs) > 1:
            refs = [each for each in refs if each.start() >= cuts[-1][1]]
        if len(refs) > 1:
            raise Refusal(
                tr(
                    "The exit “{typed}” has two numbers; write exits like “{example}”.",
                    typed=shorten(text),
                    example=_EXAMPLE,
                )
            )
        if found := refs[0] if refs else _OUT.search(text):
            if (room := self.by_ref(found[0]) if refs else OUTSIDE) is None:
                raise Refusal(
                    tr(
                        "There is no room {room} to lead to; add it, or name another.",
                        room=shorten(found[0]),
                    )
                )
            rest = f"{text[: found.start()]} {text[found.end() :]}"
            return room, rest.replace(public(self._rooms[room].name), "") if room else rest
        return None

    def _called(self, text: str) -> int | None:
        ref = re.sub(r"(?i)^(?:room|area) ", "", text)
        if (room := self.by_ref(ref)) is not None:
            return room
        named = self._names.get(_name(text), set()) if text else set()
        if len(named) > 1:
            raise Refusal(
                tr("Several rooms are called “{text}”; give the one's number.", text=shorten(text))
            )
        return next(iter(named), None)


_ROUND = str.maketrans("[]", "()")


def joined(mentions: Iterable[Mention], index: Index, notes: list[str]) -> list[Exit]:
    """What two rooms say of the way between them is one exit, unless either names several."""
    pairs: dict[frozenset[int], dict[int, list[Mention]]] = defaultdict(lambda: defaultdict(list))
    for each in mentions:
        pairs[frozenset((each.way.start, each.way.end))][each.way.start].append(each)
    exits: list[Exit] = []
    of_room: dict[int, int] = defaultdict(int)
    for sides in pairs.values():
        first, second = [*sides.values(), []][:2]
        for at, one in enumerate([*first, *second[len(first) :]]):
            both = at < min(len(first), len(second))
            way = _agreed(one, second[at], index, notes) if both else one.way
            exits.append(replace(way, number=len(exits) + 1))
            with on_line(one.line):
                limits.up_to(
                    len(exits),
                    limits.EXITS,
                    "The limit is {limit} exits in a dungeon; split it in two.",
                )
                for end in filter(None, (way.start, way.end)):
                    of_room[end] += 1
                    limits.up_to(
                        of_room[end],
                        limits.ROOM_EXITS,
                        "The limit is {limit} exits of one room; give room {room} fewer.",
                        room=index.ref(end),
                    )
    return exits


def written(way: Exit, index: Index) -> str:
    """What `Index.mentions` reads back as the same."""
    note = re.sub('["“”]', "'", raw(way.note)).translate(_ROUND)
    kind = "" if way.kind == "passage" and not (way.secret or way.doorways) else way.kind
    words = way.heading, f"secret {kind}" if way.secret else kind, note and f'"{note}"'
    about = ", ".join(filter(None, words))
    return index.ref(way.end) + (about and f" ({about})")


def _described(line: int, way: Exit, phrases: Sequence[tuple[str, str]]) -> Mention:
    """A phrase in quotation marks is only a note. Others may give a kind or a heading."""
    kind: Kind | None = None
    notes = []
    for quoted, phrase in phrases:
        rest, secret = _SECRET.subn(" ", phrase)
        if heading := _HEADING.search(rest):
            rest = rest[: heading.start()] + rest[heading.end() :]
            word = re.sub("[ -]", "", heading[0].casefold())
            way = replace(way, heading=way.heading or _HEADINGS.get(word, ""))
        for words, meant in _KIND_WORDS.items():
            rest, found = words.subn(" ", rest, count=1)
            if found and (not kind or (kind == "stairs" and meant.startswith(kind))):
                kind = meant
        way = replace(way, secret=way.secret or bool(secret))
        left = _FILLER.sub(" ", rest).split()
        alone = len(left) == 1 and left[0] == rest.strip(" .:")
        notes.append(clean(quoted) or (left[0] if alone else clean(phrase) if left else ""))
    note = ", ".join(filter(None, notes))
    limits.up_to(
        len(note), limits.LINE, "The limit is {limit} characters in an exit's note; shorten it."
    )
    way = replace(way, kind=kind or ("door" if way.secret else "passage"), note=note)
    return Mention(line, way, bool(kind))


def _agreed(one: Mention, other: Mention, index: Index, notes: list[str]) -> Exit:
    way, back = one.way, other.way.seen_from(one.way.start)
    vague = not one.kind_given or (way.kind == "stairs" and back.kind.startswith("stairs"))
    kind = back.kind if vague and (other.kind_given or back.secret) else way.kind
    if (way.heading and back.heading not in ("", way.heading)) or (
        other.kind_given and back.kind not in (kind, "stairs")
    ):
        notes.append(
            tr(
                "Lines {line} and {other_line} differ on the exit between {room} and {other_room}. "
                "I kept "
                "the first.",
                line=one.line,
                other_line=other.line,
                room=index.ref(way.start),
                other_room=index.ref(way.end),
            )
        )
    note = ", ".join(dict.fromkeys(filter(None, (way.note, back.note))))
    return replace(
        way,
        kind=kind,
        heading=way.heading or back.heading,
        secret=way.secret or back.secret,
        note=shorten(note, limits.LINE),
    )


def _ref(text: str) -> str:
    return re.sub(r"^0+(?=\d)", "", text.casefold())


def _name(text: str) -> str:
    return fold(re.sub(r"(?i)^the |[.:]", "", text.strip())[: 2 * limits.NAME])
