"""What a key says in sentences and stat lines, where ours would have a labelled line."""

import re
from collections.abc import Container, Iterator
from itertools import islice

from msgspec.structs import replace

from data.formats.dungeon_key.exits import REF, Index, Mention
from data.formats.sections import BULLET, Line
from rules import limits
from rules.dungeon.key import HEADING, QUOTE, Key, Trap, read_out
from rules.dungeon.plan import INFERRED
from rules.ozr import stat_lines
from rules.ozr.foes_line import NUMBER_WORDS, read_bands
from rules.refusal import Refusal
from rules.secrecy import Secret, revealed

_SENTENCES = re.compile(r"(?<=[.!?])(?<!vs\.) (?!(?:It|This|They|These) (?:lead|open|go))(?=[A-Z])")
_TARGET = re.compile(
    rf"(?i)(?:\b(?:to|into|onto) \(?|\((?:see )?|→ ?|-> ?)(?:(?:room|area) #?|#)(?P<named>{REF})"
    rf"|(?:(?<!\d )\b(?:to|into) |→ ?|-> ?)(?P<bare>{REF})(?=[,;)]|\.(?!\d)|$| and | \()"
    r"|\bto the surface\b|\bleads? outside\b"
)
_WAY = re.compile(
    r"(?i)\b(?:chute|pit|slide|trap ?door|(?P<climb>stair(?:s|case|way|well)?|steps"
    r"|ladder|rope|shaft)|(?P<door>(?:double|iron|steel) door|door(?!way)|portcullis|arch(?:way)?)"
    r"|doorway|gate|hatch|passage(?:way)?|corridor|hallway|tunnel|opening|path|bridge|exit)s?\b"
)
_SOMEONE_ELSE = re.compile(r"(?i)\b(?:flees?|retreats?|keys?|drags?|carr(?:y|ies)|alerts?)\b")
_HEADING = re.compile(r"(?i)\b((?:north|south)[ -]?(?:east|west)|north|south|east|west)(?:ern)?\b")
_NOTED = re.compile(r"(?i)\b(?:locked|stuck|barred|trapped|one[- ]way)\b")
_DOWN, _UP = re.compile(r"(?i)\b(?:down|descend)"), re.compile(r"(?i)\b(?:up|ascends?|rises?)\b")

_WORD = r"[^\W\d_][\w'’-]*"
_COUNTS = rf"\d*d\d+|\d+(?:[-–]\d+)?|{'|'.join(NUMBER_WORDS)}"
_COUNTED = re.compile(rf"(?i)(?<![\w'])(?=(({_COUNTS})x?(?: {_WORD}){{1,5}})$)")
_PROPER = re.compile(r"(?<= )[A-Z][\w'’-]*(?: (?:the |of )?[A-Z][\w'’-]*)*$")
_REMARK = re.compile(rf" ?\((?!x?(?:{_COUNTS})\))[^()]*\)")
_THINGS = re.compile(r"(?i)\b(?:door|chest|gate|lock|rope|wall|web)s?$")  # some games give them hp
_NAME = re.compile(
    rf"(?i)(?:(?:{_COUNTS})x? )?{_WORD}(?: {_WORD}){{0,4}}(?: \(x?(?:{_COUNTS})\)| x\d+)?"
)
_ARMOUR = re.compile(r"(?i)\b(?:ac|armou?r|str)\b")
_TRAP = re.compile(r"(?i)(?<!no )(?<!not )\btrap(?:ped)?\b(?! door)")
_COST = re.compile(r"(?i)\b(?:damage|save|saving throw)\b")


def exits(room: int, line: int, notes: Secret, index: Index) -> Iterator[Mention]:
    """As in “A stuck door to the north leads to area 2”. Each has the note INFERRED."""
    for sentence in (each for text in _own(notes) for each in _SENTENCES.split(text)):
        targets = [] if _SOMEONE_ELSE.search(sentence) else list(_TARGET.finditer(sentence))
        start, about = 0, ""
        for target in targets:
            # Words after the last room are of its exit too: “The door to 5 is locked”.
            clause = sentence[start : None if target is targets[-1] else target.end()]
            start, about = target.end(), _looks(clause) or about
            end = index.by_ref(target["named"] or target["bare"] or "outside")
            if about and end not in (None, room):
                heading = _HEADING.search(clause)
                noted = ", ".join([*_NOTED.findall(clause.lower())[:3], INFERRED])
                words = heading[1] if heading else "", about, f'"{noted}"'
                yield from index.mentions(
                    room, Line(line, f"{index.ref(end or 0)} ({', '.join(words)})")
                )


def stocked(key: Key, labelled: Container[str] = ()) -> Key:
    """With the foes and traps in its notes, unless it has some or `labelled` says it has none."""
    if not key.foes and "foes" not in labelled:
        key = replace(key, foes=foes(key.notes))
    if not key.traps and "trap" not in labelled:
        sentences = (e for text in _own(key.notes) for e in _SENTENCES.split(_unmarked(text)))
        traps = [
            Trap(each, "injury" if "damage" in each.lower() else None)
            for each in sentences
            if len(each) <= limits.LINE and " | " not in each
            if _TRAP.search(each) and _COST.search(each)
        ]
        key = replace(key, traps=tuple(traps[: limits.TRAPS]))
    return key


def foes(notes: Secret) -> str:
    """A line of foes, from such as “4 goblins (AC 6, HD 1)”, or a stat line under a name."""
    texts = [_unmarked(each) for each in _own(notes)]
    found: list[str] = []
    for above, text in zip(["", *texts], texts, strict=False):
        for before, stats in islice(_stat_lines(text), limits.ROOM_LINES):
            name = _name(before) if before.strip(" (") else _name(above, whole=True)
            band = f"{name} {stats.hit_dice}hd"
            if name and _is_a_band(band) and len("; ".join([*found, band])) <= limits.TEXT:
                found.append(band)
    return "; ".join(dict.fromkeys(found))


def without_stats(line: str) -> str:
    """A `Foes:` line with no figures but hit dice, as players would read others in the names."""
    bands = []
    for text in stat_lines.reduced(line).split(";"):
        if _ARMOUR.search(text) and stat_lines.find(text):
            if len(re.findall(r"(?i)hd\b", text)) > 1:
                raise Refusal("I cannot tell those foes' stat lines apart; put “;” between foes.")
            text = f" {foes(text.strip()) or text.strip()}"
        bands.append(text)
    return ";".join(bands).strip()


def _own(notes: Secret) -> list[str]:
    """The paragraphs that are no quotations, without their parts in bars."""
    return [text for text in read_out(revealed(notes)) if not text.startswith(QUOTE)]


def _unmarked(text: str) -> str:
    return text[found.end() :] if (found := BULLET.match(text)) else text.removeprefix(HEADING)


def _looks(clause: str) -> str:
    """The kind of exit that a clause names, in the words of an `Exits:` line."""
    if not (way := _WAY.search(clause)):
        return ""
    slope = " down" if _DOWN.search(clause) else " up" if _UP.search(clause) else ""
    return f"stairs{slope}" if way["climb"] else way["door"] or "passage"


def _stat_lines(text: str) -> Iterator[tuple[str, stat_lines.Stats]]:
    """Each stat line, with the words before it."""
    start = 0
    for brackets in stat_lines.BRACKETS.finditer(text):
        if stats := stat_lines.find(brackets[0]):
            yield text[start : brackets.start()], stats
            start = brackets.end()
    if not start and (stats := stat_lines.find(text)):
        yield text[: stats.start], stats


def _name(before: str, whole: bool = False) -> str:
    """Who a stat line is of, and how many. Nothing, if that is not plain."""
    before = _REMARK.sub("", before[-limits.LINE :]).strip(" :,.(-–—")
    before = re.split(r"[.!?:;,] |^and ", before)[-1]
    if whole:
        name = before
    elif counted := list(_COUNTED.finditer(before)):
        name = counted[-1][1]
        if counted[-1][2].lower() not in ("1", "a", "an", "one"):  # “4 goblins dice here”
            name = re.sub(r"(?<=[^aisu]s) .*", "", name)
    else:
        name = proper[0] if " " in before and (proper := _PROPER.search(before)) else before
        name = before if before.istitle() or before.count(" ") == 1 else name
    return name if _NAME.fullmatch(name) and not _THINGS.search(name) else ""


def _is_a_band(text: str) -> bool:
    try:
        return len(read_bands(text, ())) == 1
    except Refusal:
        return False
