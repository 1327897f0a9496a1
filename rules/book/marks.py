"""Our marks, one at a time: the words between single brackets, and the lines of `Classes`."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from rules import limits
from rules.book.book import MOST_SIDES, Effect, Gate, Kind, Throw
from rules.gamebook.creation import HeroClass
from rules.gamebook.effects import Counter
from rules.gamebook.hero import KARMA, WARD
from rules.gamebook.tests import Stat
from rules.language import Marked, later, tr
from rules.refusal import Refusal
from rules.text import clean, closest, listed, shorten


class Wins(Struct, frozen=True):
    rounds: int

    def __str__(self) -> str:
        return f"Wins {self.rounds}"


class Answers(Struct, frozen=True):
    words: tuple[str, ...]

    def __str__(self) -> str:
        return f"Answer {', '.join(self.words)}"


Mark: TypeAlias = Effect | Gate | Throw | Wins | Answers | tuple[Stat, int] | Literal["Must"]

_STATS: dict[str, Stat] = {stat.lower(): stat for stat in get_args(Stat)}
_COUNTERS: dict[str, Counter] = {counter.lower(): counter for counter in get_args(Counter)}
_COUNTERS["vigour"] = "Vigor"
_QUOTES = "\"'“”‘’„«» "
_WORDS: dict[str, Mark] = {
    "must": "Must",
    "once": Gate("Once"),
    "else": Gate("Else"),
    "dying": Gate("Dying"),
    "round won": Gate("Round won"),
    "round lost": Gate("Round lost"),
    "returning": Gate("Returning"),
    "not returning": Gate("Returning", absent=True),
}
_CLASS_STATS = ("Hit", "Dex", "Wit", "Vigor")

# These read text that `clean` has left with single spaces. Their words are ASCII alone, so that
# whatever matches is in the tables above.
_ANY_CASE = re.IGNORECASE | re.ASCII
_COUNTER = f"(?P<counter>{'|'.join(_COUNTERS)})"
_NUMBER = r"(?P<number>\d{1,9})"
_THING = r"(?P<kind>item|tag)(?: ?: ?| )(?P<name>.+)"
_TEST = re.compile(rf"(hit|dex|wit) ?(?:@|≥|>=)? ?{_NUMBER}", _ANY_CASE)
_THING_EFFECT = re.compile(rf"(gain|lose) {_THING}", _ANY_CASE)
_COUNTER_EFFECT = re.compile(
    rf"(gain|lose) ?(?:\+?{_NUMBER} ?)?{_COUNTER}(?P<living>,? (?:living|\(living\)))?", _ANY_CASE
)
_THING_GATE = re.compile(rf"(no )?{_THING}", _ANY_CASE)
_COUNTER_GATE = re.compile(rf"(karma|ward|xp|vigou?r) ?(≥|>=)? ?{_NUMBER} ?(?(2)\+?|\+)", _ANY_CASE)
_DICE = r"(?P<count>\d{0,9})d(?P<sides>\d{1,9})"
_OWN = r"(?P<own>[^\s\d!-/:-@\[-`{-~≥≤](?:[^!-&(-,./:-@\[-^`{-~≥≤]*?))"  # a counter's name
_ANY_EFFECT = re.compile(
    rf"(gain|lose) (?:{_DICE}(?: ?\+ ?(?P<plus>\d{{1,9}}))?|\+?{_NUMBER}) {_OWN}"
    r"(?P<living>,? (?:living|\(living\)))?",
    _ANY_CASE,
)
_OWN_GATE = re.compile(rf"{_OWN} ?(≥|>=)? ?(?<=[ ≥=]){_NUMBER} ?(?(2)\+?|\+)", _ANY_CASE)
_UNDER = re.compile(rf"{_OWN}(?: under | ?< ?){_NUMBER}", _ANY_CASE)
_CLASS_GATE = re.compile(r"(not? )?class(?: ?: ?| )(.+)", _ANY_CASE)
_ROLL_GATE = re.compile(rf"roll {_NUMBER}(?: ?(?:[-–—]|to) ?(\d{{1,3}})|(\+))?", _ANY_CASE)
_ROLL = re.compile(rf"roll {_DICE}(?P<hidden>,? hidden)?", _ANY_CASE)
_WINS = re.compile(rf"wins {_NUMBER}", _ANY_CASE)
_ANSWERS = re.compile(r"answers?(?: ?: ?| )(.+)", _ANY_CASE)
_CLASS_STAT = re.compile(rf"{_COUNTER} ?[:=]? ?{_NUMBER}", _ANY_CASE)
_CLASS_THING = re.compile(_THING, _ANY_CASE)

_Examples: TypeAlias = tuple[str, ...] | Marked  # marks, or words about them
_EFFECT = "[Gain 2 XP]", "[Lose 3 Vigor living]", "[Gain Item KEY]", "[Lose Tag OATH]"
_GATE = "[Item KEY]", "[No Tag OATH]", "[KARMA 2+]"
_ALIKE = 0.75  # how close a word must be to a mark's, to be taken for a slip
_EXAMPLES: dict[str, _Examples] = {
    **dict.fromkeys(("gain", "lose"), _EFFECT),
    **dict.fromkeys(("item", "tag", "karma", "ward", "xp", "vigor", "vigour"), _GATE),
    **dict.fromkeys(_STATS, ("[Hit @ 5]", "[Dex @ 3]", "[Wit @ 4]")),
    "must": later("[Must], in brackets of its own"),
}
_FIGHT = later("[Wins 3] before a test, with [Round won] or [Round lost] before a line")
_ROLLS = "[Roll 1-3]", "[Roll 2d6]", "[Roll 1d6 hidden]"
# These words are common in prose, so they suggest a mark only in a few words.
_SHORT_EXAMPLES: dict[str, _Examples] = {
    "once": ("[Once]",),
    "else": ("[Else]",),
    "returning": ("[Returning]", "[Not Returning]"),
    "class": ("[Class Druid]", "[No Class Druid]"),
    "answer": ("[Answer echo, voice]",),
    **dict.fromkeys(("dying", "death", "dead"), ("[Dying]",)),
    **dict.fromkeys(("roll", "random", "chance"), _ROLLS),
    **dict.fromkeys(("wins", "round", "rounds", "fight"), _FIGHT),
}
_OWN_EXAMPLES = "[Gain 10 Gold]", "[Lose 1d6 Gold]", "[Gold 5+]", "[Gold under 5]"
_CLASS_EXAMPLE = "Druid: Hit 2, Dex 3, Wit 2, Vigor 8, Tag WCF1"


class _Thing(Struct):
    kind: Kind
    name: str


def read_mark(inside: str) -> Mark | None:
    """The mark between two brackets, or None for prose like [sic]. Refuses a near miss."""
    words = clean(inside)
    if words.lower() in _WORDS:
        return _WORDS[words.lower()]
    if found := _TEST.fullmatch(words):
        return _STATS[found[1].lower()], _number(found)
    if found := _THING_GATE.fullmatch(words):
        thing = _thing(found)
        return Gate(thing.kind, thing.name, absent=bool(found[1]))
    if found := _COUNTER_GATE.fullmatch(words):
        return Gate(_COUNTERS[found[1].lower()], least=_number(found))
    if found := _THING_EFFECT.fullmatch(words):
        thing = _thing(found)
        return Effect(_verb(found), thing.kind, thing.name)
    if found := _COUNTER_EFFECT.fullmatch(words):
        counter, living = _COUNTERS[found["counter"].lower()], bool(found["living"])
        if not living or (_verb(found), counter) == ("Lose", "Vigor"):
            return Effect(_verb(found), counter, amount=_number(found), living=living)
    if len(words) <= limits.TEXT and (mark := _story_mark(words) or _counter_mark(words)):
        return mark
    if "->" in words or "<-" in words:
        raise Refusal(
            tr("[{words}] is not a link; give it two brackets on each side.", words=shorten(words))
        )
    if examples := resembles(words):
        raise unreadable(words, examples)
    return None


def unreadable(words: str, examples: _Examples) -> Refusal:
    return Refusal(
        tr(
            "[{words}] is not a mark that I can read; "
            "write it like {examples}, or put \\ before it if it is prose.",
            words=shorten(words),
            examples=tr(examples) if isinstance(examples, str) else listed(examples, "or"),
        )
    )


def _story_mark(words: str) -> Mark | None:
    if found := _CLASS_GATE.fullmatch(words):
        return Gate("Class", read_name(found[2]), absent=bool(found[1]))
    if found := _ROLL.fullmatch(words):
        return _throw(found, hidden=bool(found["hidden"]))
    if found := _ROLL_GATE.fullmatch(words):
        least = _number(found)
        most = limits.STAT if found[3] else int(found[2] or least)
        return Gate("Roll", least=min(least, most), most=max(least, most))
    if (found := _WINS.fullmatch(words)) and _number(found):
        limits.up_to(_number(found), limits.WINS, "The limit is {limit} rounds to win; lower it.")
        return Wins(_number(found))
    if found := _ANSWERS.fullmatch(words):
        answers = re.split(r"(?i),? or |[,/|]", found[1])
        limits.up_to(
            len(answers), limits.ANSWERS, "The limit is {limit} answers to a riddle; remove some."
        )
        return Answers(tuple(map(read_name, answers)))
    return None


def _counter_mark(words: str) -> Effect | Gate | None:
    """Dice in an effect, "under" in a gate, and the counters that a book makes up."""
    effect, under = _ANY_EFFECT.fullmatch(words), _UNDER.fullmatch(words)
    if not (found := effect or under or _OWN_GATE.fullmatch(words)):
        return None
    name = read_name(found["own"])
    counter, said = _COUNTERS.get(name.lower()), name.lower().split()
    reserved = {*_EXAMPLES, "and", "or", "no", "not", "if", "living", "hidden", "items", "tags"}
    if not counter and (len(said) > 3 or reserved.intersection(said)):
        return None
    if not effect:
        gate = Gate(counter or "Counter", "" if counter else name, _number(found), bool(under))
        return None if counter in _STATS.values() else gate
    dice = _throw(effect) if effect["sides"] else None
    amount = int(effect["plus"] or 0) if dice else _number(effect)
    kind = counter or "Counter"
    read = Effect(
        _verb(effect), kind, "" if counter else name, amount, bool(effect["living"]), 0, dice
    )
    limits.up_to(read.most, limits.STAT, "The limit is {limit} for a number in a book; lower it.")
    return None if read.fault() else read


def _throw(found: re.Match[str], hidden: bool = False) -> Throw:
    count, sides = int(found["count"] or 1), int(found["sides"])
    if not (1 <= count <= limits.MARK_DICE and 2 <= sides <= MOST_SIDES):
        raise Refusal(
            tr(
                "A mark rolls 1 to {mark_dice} dice of 2 to {most_sides} sides; change these.",
                mark_dice=limits.MARK_DICE,
                most_sides=MOST_SIDES,
            )
        )
    return Throw(count, sides, hidden)


def counters_in(text: str) -> set[str]:
    """The names, in lower case, of the counters that this text's effects make up."""
    insides = set(re.findall(r"(?i)\[ ?((?:gain|lose) [+\dd][^\[\]\n]{1,120})\]", text))
    effects = (_ANY_EFFECT.fullmatch(clean(inside)) for inside in insides)
    return {found["own"].lower() for found in effects if found} - _COUNTERS.keys()


def near_miss(inside: str, counters: Container[str], before_link: bool) -> _Examples:
    """Examples for brackets that would be prose but for where they stand or what they name."""
    words = re.findall(r"[^\W\d]+", inside[: limits.LINE].lower())
    named = any(" ".join(words[at : at + n]) in counters for at in range(3) for n in (1, 2, 3))
    if len(words) <= 4 and (named or (words and re.search(r"[<>=≥≤] ?\d|\d\+", inside))):
        return _OWN_EXAMPLES
    gates = listed(_GATE, "or"), "[Once]", "[Class Druid]"
    return gates if before_link and words else ()


def resembles(inside: str) -> _Examples:
    """Examples of the mark that these words may have been meant for, if there is one."""
    words = re.findall(r"[^\W\d]+", inside[: limits.LINE].lower())
    if not words:
        return ()
    numbered = bool(re.search(r"[\d@]", inside))
    if words[0] in _EXAMPLES:
        return _EXAMPLES[words[0]]
    if len(words) <= 2 and (near := _misspelt(words[0], short=True)):
        return _SHORT_EXAMPLES[near]
    if (numbered or len(words) == 1 or inside[-1].isupper()) and (near := _misspelt(words[0])):
        # "Onse" is as near to "lose" as to "once", and a slip seldom changes the first letter.
        rivals = [each for each in _SHORT_EXAMPLES if each[0] == words[0][0] != near[0]]
        rival = closest(words[0], rivals, _ALIKE)
        return _SHORT_EXAMPLES[rival] if rival else _EXAMPLES[near]
    if len(words) <= 4 and (known := [word for word in words if word in _EXAMPLES]):
        counter = known[0] in _COUNTERS and "@" not in inside
        return _GATE if words[0] in ("no", "not") else _EFFECT if counter else _EXAMPLES[known[0]]
    return _EXAMPLES["hit"] if re.search(r"@ ?\d", inside) else ()


@lru_cache(maxsize=256)
def _misspelt(word: str, short: bool = False) -> str:
    if short:
        near = closest(word, list(_SHORT_EXAMPLES), _ALIKE)
        return near if len(set(near) ^ set(word)) <= 1 and near[:1] == word[0] else ""
    return closest(word, list(_EXAMPLES), _ALIKE)


def read_class(line: str) -> HeroClass:
    """As in "Druid: Hit 2, Dex 3, Wit 2, Vigor 8, Tag WCF1, Item STAFF"."""
    name, _, rest = clean(line).partition(":")
    name = read_name(re.sub(r"^(?:[-*•]|\d[.)]) ", "", name))
    stats: dict[str, int] = {}
    things: list[_Thing] = []
    for part in filter(None, (part.strip() for part in re.split("[,;]", rest.rstrip(".")))):
        found = _CLASS_STAT.fullmatch(part)
        stat = _COUNTERS[found["counter"].lower()] if found else ""
        if found and stat in _CLASS_STATS and stat not in stats:
            stats[stat] = _number(found)
        elif (found := _CLASS_THING.fullmatch(part)) and _thing(found).name:
            things.append(_thing(found))
        else:
            raise Refusal(
                tr(
                    "“{part}” cannot be part of a class; write the line like “{example}”.",
                    part=shorten(part),
                    example=_CLASS_EXAMPLE,
                )
            )
    if missing := [stat for stat in _CLASS_STATS if stat not in stats]:
        raise Refusal(
            tr(
                "The class “{name}” has no {stats}; write the line like “{example}”.",
                name=shorten(name),
                stats=listed(missing, "or"),
                example=_CLASS_EXAMPLE,
            )
        )
    hit, dex, wit, vigor = (stats[stat] for stat in _CLASS_STATS)
    if not vigor:
        raise Refusal(
            tr("The class “{name}” would start dead; give it 1 Vigor or more.", name=name)
        )
    limits.up_to(
        max(hit, dex, wit), limits.TEST_STAT, "The limit is {limit} for Hit, Dex or Wit; lower it."
    )
    limits.up_to(
        len(things), limits.ITEMS, "The limit is {limit} items and tags; give the class fewer."
    )
    tags = tuple(thing.name for thing in things if thing.kind == "Tag")
    items = tuple(thing.name for thing in things if thing.kind == "Item")
    return HeroClass(name, hit, dex, wit, vigor, tags, items)


def _verb(found: re.Match[str]) -> Literal["Gain", "Lose"]:
    return "Gain" if found[1].lower() == "gain" else "Lose"


def _number(found: re.Match[str]) -> int:
    number = int(found["number"] or 1)
    limits.up_to(number, limits.STAT, "The limit is {limit} for a number in a book; lower it.")
    return number


def _thing(found: re.Match[str]) -> _Thing:
    name = read_name(found["name"])
    if name.upper() in (WARD, KARMA):  # the rules call these tags, but they stack
        return _Thing(_COUNTERS[name.lower()], "")
    if "," in name or re.match(r"(?i)(?:karma|ward) ?[\d≥>]", name):
        raise Refusal(
            tr(
                "“{name}” is more than a name; give each thing a mark of its own, like [Item KEY] "
                "[KARMA 2+].",
                name=shorten(name),
            )
        )
    return _Thing("Item" if found["kind"].lower() == "item" else "Tag", name)


def read_name(typed: str) -> str:
    name = typed.strip(_QUOTES)
    if not name:
        raise Refusal(tr("A name is missing here; write one."))
    limits.up_to(len(name), limits.NAME, "The limit is {limit} characters in a name; shorten it.")
    return name
