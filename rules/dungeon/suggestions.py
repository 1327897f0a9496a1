"""Foes, a trap, treasure and exits that a room's text seems to have.

These are guesses, from its words and the figures of other games. They only fill in a form.
"""

import re
from collections.abc import Container, Iterator
from itertools import islice

from rules import limits
from rules.book import emphasis
from rules.dungeon.key import HEADING, QUOTE, Trap, read_out
from rules.dungeon.plan import OUTSIDE, STEPS, Exit, Kind, Plan
from rules.ozr import foe_names, loot_line, money, stat_lines
from rules.ozr.foes_line import NUMBER_WORDS, read_bands
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, revealed
from rules.text import fold, shorten, singulars
from rules.vocabulary import either, for_each_table, known_as, numbers

_READ = 8_000  # characters of a room's text, so that a long one does not slow a move
_BULLET = re.compile(r"^(?:[-*+•]|\d+[.)]) ")
_SENTENCES = re.compile(
    r"(?<=[.!?])(?<!vs\.) (?!(?:It|This|They|These) (?:lead|open|go))(?=[A-ZÀ-Þ])"
)

_REF = r"[A-Za-z]{0,2}-?\d+(?:[.-]\d+)?[a-z]?(?!\w)"
_TARGET = re.compile(
    rf"(?i)(?:\b(?:to|into|onto) \(?|\((?:see )?|→ ?|-> ?)(?:(?:room|area) #?|#)(?P<named>{_REF})"
    rf"|(?:(?<!\d )\b(?:to|into) |→ ?|-> ?)(?P<bare>{_REF})(?=[,;:)]|\.(?!\d)|$| and | \()"
    r"|\bto the surface\b|\bleads? outside\b"
)
_LISTED_EXITS = re.compile(r"(?i)(?:exits?|connections?) ?: ?(.+)")
_WAY = re.compile(
    r"(?i)\b(?:chute|pit|slide|trap ?door|(?P<climb>stair(?:s|case|way|well)?|steps|ladder|rope"
    r"|shaft)|(?P<door>door(?!way))|(?P<bars>portcullis)|(?P<arch>arch(?:way)?)|doorway|gate|hatch"
    r"|passage(?:way)?|corridor|hallway|tunnel|opening|path|bridge|exit|entry)s?\b"
)
_SOMEONE_ELSE = re.compile(r"(?i)\b(?:flees?|retreats?|keys?|drags?|carr(?:y|ies)|alerts?)\b")
_HEADING = re.compile(r"(?i)\b((?:north|south)[ -]?(?:east|west)|north|south|east|west)(?:ern)?\b")
_SECRET = re.compile(r"(?i)\b(?:secret|hidden|concealed)\b")
_DOWN, _UP = re.compile(r"(?i)\b(?:down|descend)"), re.compile(r"(?i)\b(?:up|ascends?|rises?)\b")

_WORD = r"[^\W\d_][\w'’-]*"
_COUNTS = rf"\d*d\d+|\d+(?:[-–]\d+)?|{'|'.join(NUMBER_WORDS)}"
_COUNTED = re.compile(rf"(?i)(?<![\w'])(?=(({_COUNTS})x?(?: {_WORD}){{1,5}})$)")
_SOME = re.compile(rf"(?i)(?<![\w'])(?=({_COUNTS})(?: ?x)?((?: {_WORD}){{1,3}}))")
_LISTED_FOES = re.compile(r"(?i)(?:foes?|monsters?|enem(?:y|ies)|creatures?) ?: ?(.+)")
_PROPER = re.compile(r"(?<= )[A-Z][\w'’-]*(?: (?:the |of )?[A-Z][\w'’-]*)*$")
_REMARK = re.compile(rf" ?\((?!x?(?:{_COUNTS})\))[^()]*\)")
_THINGS = re.compile(r"(?i)\b(?:door|chest|gate|lock|rope|wall|web)s?$")  # some games give them hp
_NAME = re.compile(
    rf"(?i)(?:(?:{_COUNTS})x? )?{_WORD}(?: {_WORD}){{0,4}}(?: \(x?(?:{_COUNTS})\)| x\d+)?"
)
_NONE = re.compile(r"(?i)(?:none|no|nothing)\b")


class _Words:
    """Its patterns, with every language's words. A module need not be in its table's."""

    def __init__(self) -> None:
        traps = either(known_as("trap, traps, trapped", sure=True))
        damage = either(known_as("damage", sure=True))
        saves = either(known_as("save, saving throw", sure=True))
        self.trap = re.compile(rf"(?i)(?<!no )(?<!not )\b{traps}\b(?! door)")
        self.damage = re.compile(rf"(?i)\b{damage}\b")
        self.cost = re.compile(rf"(?i)\b(?:{damage}|{saves})\b")

        metals = known_as("cp") + known_as("ep") + known_as("pp") + known_as("sp")
        coins = rf"(?:{either(metals)}|{money.pattern()})"
        sum = rf"(?:\d*d\d+(?: ?[x×*] ?\d+)?|\d+(?:,\d{{3}})*) ?{coins}(?<!\.)(?!\w)"
        worth = rf"(?:{either(known_as('worth', sure=True))}|valued at)"
        self.valuable = re.compile(
            rf"(?i)(?:(?P<thing>(?:{_WORD} ){{0,3}}{_WORD}),? "
            rf"(?:\(?(?:is |are )?{worth} |\())?(?<![\w,.])(?P<money>{sum})"
        )
        ones = either(word for word, n in numbers(True).items() if n == 1)
        self.before_a_thing = re.compile(
            rf"(?i).*\b(?:an?|the|is|are|and|holds?|contains?|wears?|{ones}) "
        )


_words = for_each_table(_Words)


def foes(notes: Secret, known: Container[str]) -> Barred:
    """A line of foes: those with a stat line, or else listed, or else counted and `known`."""
    texts = _paragraphs(notes)
    found = list(_with_stats(texts)) or list(_listed(texts)) or list(_counted(texts, known))
    return _line("; ", filter(_is_a_band, found))


def trap(notes: Secret) -> Trap | None:
    sentences = [each for text in _paragraphs(notes) for each in _SENTENCES.split(text)]
    traps = list(filter(_words().trap.search, sentences))
    costs = list(filter(_words().cost.search, traps or sentences))
    # A trap is often named in one sentence, and its cost given in a later one.
    if not traps or not (costs := costs or list(filter(_words().cost.search, sentences))):
        return None
    hurts = _words().damage.search(costs[0])
    return Trap(shorten(costs[0], limits.LINE), "injury" if hurts else None)


def treasure(notes: Secret) -> Barred:
    """A line of loot, from sums of money and things with a worth."""
    found = []
    for each in (e for text in _paragraphs(notes) for e in _words().valuable.finditer(text)):
        thing = _words().before_a_thing.sub("", each["thing"] or "")
        found.append(f"{thing} ({each['money']})" if thing else each["money"])
    return _line(", ", filter(_is_loot, islice(found, limits.ROOM_LINES)))


def exits(plan: Plan, room: int, notes: Secret) -> list[Exit]:
    """As in “A door to the north leads to area 2”, or “Connections: 2, 5”."""
    level, dash, _ = next(each.ref for each in plan.rooms if each.number == room).rpartition("-")
    refs = {each.ref.casefold(): each.number for each in plan.rooms} | {"": OUTSIDE}
    found: dict[int, Exit] = {}
    for ref, clause, kind in (each for text in _paragraphs(notes) for each in _ways(text)):
        # Where levels restart their numbers, a bare number means a room of the same level.
        end = refs.get(f"{level}{dash}{ref}".casefold(), refs.get(ref.casefold()))
        if end is not None and end != room:
            point = re.sub("[ -]", "", way[1].lower()) if (way := _HEADING.search(clause)) else ""
            heading = next(each for each in STEPS if each == point)
            found.setdefault(end, Exit(1, room, end, kind, heading, bool(_SECRET.search(clause))))
    return list(found.values())[: limits.ROOM_EXITS]


def _paragraphs(notes: Secret) -> list[str]:
    """Without their styles, and their parts in bars."""
    texts = read_out(emphasis.unmarked(revealed(notes)[:_READ]))
    return [_BULLET.sub("", text.removeprefix(QUOTE).removeprefix(HEADING)) for text in texts]


def _line(separator: str, parts: Iterator[str]) -> str:
    kept: list[str] = []
    for part in dict.fromkeys(parts):
        if len(separator.join([*kept, part])) <= limits.TEXT:
            kept.append(part)
    return separator.join(kept)


def _ways(text: str) -> Iterator[tuple[str, str, Kind]]:
    """Each room that a paragraph leads to, the words about that exit, and its kind."""
    if listed := _LISTED_EXITS.match(text):
        for clause in re.split(r"[,;](?![^()]*+\))", listed[1]):
            if ref := re.search(rf"(?<![\w.-]){_REF}", clause):
                yield ref[0], clause, _kind(clause) or "passage"
        return
    for sentence in _SENTENCES.split(text):
        targets = [] if _SOMEONE_ELSE.search(sentence) else list(_TARGET.finditer(sentence))
        start, kind = 0, None
        for target in targets:
            # Words after the last room are of its exit too: “The door to 5 is hidden”.
            clause = sentence[start : None if target is targets[-1] else target.end()]
            start, kind = target.end(), _kind(clause) or kind
            if kind:
                yield target["named"] or target["bare"] or "", clause, kind


def _kind(clause: str) -> Kind | None:
    if not (way := _WAY.search(clause)):
        return None
    if way["climb"]:
        down, up = _DOWN.search(clause), _UP.search(clause)
        return "stairs down" if down else "stairs up" if up else "stairs"
    kinds: dict[str, Kind] = {"door": "door", "bars": "portcullis", "arch": "archway"}
    return kinds.get(way.lastgroup or "", "passage")


def _with_stats(texts: list[str]) -> Iterator[str]:
    """As in “4 goblins (AC 6, HD 1)”, or a stat line under a name."""
    for above, text in zip(["", *texts], texts, strict=False):
        for before, stats in islice(_stat_lines(text), limits.ROOM_LINES):
            if name := _name(before) if before.strip(" (") else _name(above, whole=True):
                yield f"{name} {stats.hit_dice}hd"


def _listed(texts: list[str]) -> Iterator[str]:
    """As in “Creatures: 2 rats, a ghoul”."""
    for listed in filter(None, map(_LISTED_FOES.match, texts)):
        if not _NONE.match(listed[1]):
            names = re.split("[,;] | and ", _REMARK.sub("", _SENTENCES.split(listed[1])[0]))
            yield from filter(_NAME.fullmatch, (name.strip(" .") for name in names))


def _counted(texts: list[str], known: Container[str]) -> Iterator[str]:
    """As in “three hungry wolves”, once for each kind."""
    met = set()
    for found in (each for text in texts for each in _SOME.finditer(text)):
        words = found[2].split()
        for name in (" ".join(words[:end]) for end in range(1, len(words) + 1)):
            last = name.rpartition(" ")[2]
            forms = (fold(e) for each in (name, last) for e in (each, *singulars(each)))
            kind = next((each for each in forms if each in known), "")
            if (kind := kind or foe_names.common(name) * (name == last)) and kind not in met:
                met.add(kind)
                yield f"{found[1].lower()} {name}"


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


def _is_loot(text: str) -> bool:
    try:
        loot_line.check(text)
    except Refusal:
        return False
    return True
