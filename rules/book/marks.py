"""Our marks, one at a time: the words between single brackets, and the lines of `Classes`."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from rules import limits
from rules.book.book import Effect, Gate, Kind
from rules.gamebook.creation import HeroClass
from rules.gamebook.effects import Counter
from rules.gamebook.hero import KARMA, WARD
from rules.gamebook.tests import Stat
from rules.refusal import Refusal
from rules.text import clean, listed, shorten

Mark: TypeAlias = Effect | Gate | tuple[Stat, int] | Literal["Must"]

_STATS: dict[str, Stat] = {stat.lower(): stat for stat in get_args(Stat)}
_COUNTERS: dict[str, Counter] = {counter.lower(): counter for counter in get_args(Counter)}
_COUNTERS["vigour"] = "Vigor"
_QUOTES = "\"'“”‘’„«» "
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
_CLASS_STAT = re.compile(rf"{_COUNTER} ?[:=]? ?{_NUMBER}", _ANY_CASE)
_CLASS_THING = re.compile(_THING, _ANY_CASE)

_EFFECT = "[Gain 2 XP], [Lose 3 Vigor living], [Gain Item KEY] or [Lose Tag OATH]"
_GATE = "[Item KEY], [No Tag OATH] or [KARMA 2+]"
_EXAMPLES = {
    **dict.fromkeys(("gain", "lose"), _EFFECT),
    **dict.fromkeys(("item", "tag", "karma", "ward", "xp", "vigor", "vigour"), _GATE),
    **dict.fromkeys(_STATS, "[Hit @ 5], [Dex @ 3] or [Wit @ 4]"),
    "must": "[Must], in brackets of its own",
}


class _Thing(Struct):
    kind: Kind
    name: str


def read_mark(inside: str) -> Mark | None:
    """The mark between two brackets, or None for prose like [sic]. Refuses a near miss."""
    words = clean(inside)
    if words.lower() == "must":
        return "Must"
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
    if "->" in words or "<-" in words:
        raise Refusal(f"[{shorten(words)}] is not a link; give it two brackets on each side.")
    if examples := resembles(words):
        raise Refusal(
            f"[{shorten(words)}] is not a mark that I can read; write it like {examples}, "
            "or put \\ before it if it is prose."
        )
    return None


def resembles(inside: str) -> str:
    """Examples of the mark that these words may have been meant for, if there is one."""
    words = re.findall(r"[^\W\d]+", inside[: limits.LINE].lower())
    if not words:
        return ""
    numbered = bool(re.search(r"[\d@]", inside))
    if words[0] in _EXAMPLES:
        return _EXAMPLES[words[0]]
    if (numbered or len(words) == 1 or inside[-1].isupper()) and (near := _misspelt(words[0])):
        return _EXAMPLES[near]
    if len(words) <= 4 and (known := [word for word in words if word in _EXAMPLES]):
        counter = known[0] in _COUNTERS and "@" not in inside
        return _GATE if words[0] in ("no", "not") else _EFFECT if counter else _EXAMPLES[known[0]]
    return _EXAMPLES["hit"] if re.search(r"@ ?\d", inside) else ""


@lru_cache(maxsize=256)
def _misspelt(word: str) -> str:
    return "".join(get_close_matches(word, _EXAMPLES, n=1, cutoff=0.75))


def read_class(line: str) -> HeroClass:
    """As in "Druid: Hit 2, Dex 3, Wit 2, Vigor 8, Tag WCF1, Item STAFF"."""
    advice = "write the line like “Druid: Hit 2, Dex 3, Wit 2, Vigor 8, Tag WCF1”"
    name, _, rest = clean(line).partition(":")
    name = _name(re.sub(r"^(?:[-*•]|\d[.)]) ", "", name))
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
            raise Refusal(f"“{shorten(part)}” cannot be part of a class; {advice}.")
    if missing := [stat for stat in _CLASS_STATS if stat not in stats]:
        raise Refusal(f"The class “{shorten(name)}” has no {listed(missing, 'or')}; {advice}.")
    hit, dex, wit, vigor = (stats[stat] for stat in _CLASS_STATS)
    if not vigor:
        raise Refusal(f"The class “{name}” would start dead; give it 1 Vigor or more.")
    limits.at_most(max(hit, dex, wit), limits.TEST_STAT, "for Hit, Dex or Wit", "lower it")
    limits.at_most(len(things), limits.ITEMS, "items and tags", "give the class fewer")
    tags = tuple(thing.name for thing in things if thing.kind == "Tag")
    items = tuple(thing.name for thing in things if thing.kind == "Item")
    return HeroClass(name, hit, dex, wit, vigor, tags, items)


def _verb(found: re.Match[str]) -> Literal["Gain", "Lose"]:
    return "Gain" if found[1].lower() == "gain" else "Lose"


def _number(found: re.Match[str]) -> int:
    number = int(found["number"] or 1)
    limits.at_most(number, limits.STAT, "for a number in a book", "lower it")
    return number


def _thing(found: re.Match[str]) -> _Thing:
    name = _name(found["name"])
    if name.upper() in (WARD, KARMA):  # the rules call these tags, but they stack
        return _Thing(_COUNTERS[name.lower()], "")
    if "," in name or re.match(r"(?i)(?:karma|ward) ?[\d≥>]", name):
        raise Refusal(
            f"“{shorten(name)}” is more than a name; give each thing a mark of its own, "
            "like [Item KEY] [KARMA 2+]."
        )
    return _Thing("Item" if found["kind"].lower() == "item" else "Tag", name)


def _name(typed: str) -> str:
    name = typed.strip(_QUOTES)
    if not name:
        raise Refusal("A name is missing here; write one.")
    limits.at_most(len(name), limits.NAME, "characters in a name", "shorten it")
    return name
