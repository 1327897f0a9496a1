"""Gains and losses as a reader copies them from the page: "1 WARD, 2 XP and KEY"."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from rules.gamebook import effects, printed
from rules.gamebook.effects import Change, Changed
from rules.gamebook.hero import Hero, copies, holds
from rules.gamebook.printed import MARKS, counter_named
from rules.language import tr
from rules.refusal import Refusal
from rules.text import closest, fold, numbers_to, shorten, singulars
from rules.vocabulary import and_pattern, for_each_table

_Verb: TypeAlias = Literal["gain", "lose"]

_NUMBERS = numbers_to(10)
_QUOTES = '"“”„«»'
# A name in quotes or in a mark of its own is one name, whatever is in it.
_WHOLE = re.compile(
    rf"((?:\b(?:item|tag) |\d+ )?[{_QUOTES}][^{_QUOTES}]+[{_QUOTES}]"
    r"|\[(?:gain |lose )?(?:item|tag)\b[^\[\]]+\])",
    re.I,
)
_QUOTED = re.compile(rf"(?:(item|tag) |(\d+) )?[{_QUOTES}](.+)[{_QUOTES}]", re.I)
_VERB = re.compile(r"(?:you )?(gain|lose)s?(?: |(?=[\d+−-]))", re.I)
_KIND = re.compile(r"(?:(?:the|an?) )?(item|tag)(s?)(?: ?: ?| )(?=\S)", re.I)
_RUN_ON = re.compile(r"(?<=[a-z]) ?(?=[+−-]\d)|(?<=[a-z]) (?=\d)", re.I)
_COUNT_FIRST = re.compile(
    rf"(?:([+−–-]?)(\d+)(?: ?([x×]) | ?(×)| )|({'|'.join(_NUMBERS)}|an?|the) )(.+)", re.I
)
_COUNT_LAST = re.compile(r"(.+?) \(?[x×] ?(\d+)\)?", re.I)
_SIGN = re.compile(r"([+−–-]) ?\d")
_AMOUNT = re.compile(r"\d|\b(?:xp|all|half|some|eleven|twelve|\w+teen|twenty|dozen)\b", re.I)
_SLIPS = {"vigor": "Vigor", "karma": "KARMA", "dexterity": "Dex", "experience": "XP"}


class _Part(NamedTuple):
    what: str  # as `printed.gain` and `printed.lose` read it
    amount: int = 0  # none was typed with it
    living: bool = False


class Wound(NamedTuple):
    """A deadly loss of Vigor that SFKC could soften, so the reader is asked first."""

    amount: int
    living: bool


def gain(hero: Hero, typed: str, amount: int = 1) -> Changed:
    changes: tuple[Change, ...] = ()
    for part in _read(hero, typed, amount, "gain"):
        hero, changed = printed.gain(hero, part.what, part.amount)
        changes += changed
    return hero, changes


def lose(
    hero: Hero, typed: str, amount: int = 1, living: bool = False
) -> tuple[Changed, Wound | None]:
    """Vigor goes last, as it may wait on SFKC. An SHD that is lost after it still helps."""
    changes: tuple[Change, ...] = ()
    wound, struck = None, hero
    for part in _read(hero, typed, amount, "lose"):
        if counter_named(part.what) != "Vigor":
            hero, changed = printed.lose(hero, part.what, part.amount)
            changes += changed
        elif wound:
            raise Refusal(tr("That takes Vigor twice; give one loss of Vigor at a time."))
        else:
            wound, struck = Wound(part.amount, living or part.living), hero
    if not wound:
        return (hero, changes), None
    if (lost := effects.vigor_lost(struck, *wound)) != effects.vigor_lost(hero, *wound):
        wound = Wound(lost, living=False)
    if effects.sfkc_would_save(hero, *wound):
        return (hero, changes), wound
    hero, changed = effects.lose_vigor(hero, *wound)
    return (hero, changes + changed), None


def _read(hero: Hero, typed: str, amount: int, verb: _Verb) -> list[_Part]:
    # What is on the sheet can always be lost by its name, however that reads.
    if holds(hero, typed) and (verb == "lose" or not _counters_in(typed)):
        return [_Part(_as_held(hero, typed), amount)]
    parts, kind = [], ""
    for text in _pieces(typed):
        if said := _VERB.match(text):
            _require(verb, "gain" if said[1].lower() == "gain" else "lose", text)
            text = text[said.end() :]
        if (found := _KIND.match(text)) and not holds(hero, text):
            kind = found[1] if found[2] else ""  # "Tags OATH and VOW" are both tags
            text = f"{found[1]} {text[found.end() :]}"
        elif kind and not _counters_in(text):
            text = f"{kind} {text}"
        parts.append(_part(hero, text, verb))
    if not parts:
        raise Refusal(
            tr("“{typed}” names nothing; write it like “2 XP and KEY”.", typed=shorten(typed))
        )
    if len(parts) > 1 and amount != 1:
        raise Refusal(tr("One amount for several things is unclear; write it like “2 XP, 1 WARD”."))
    if amount != 1 and parts[0].amount not in (0, amount):
        raise _unclear(typed)
    return [_Part(what, number or amount, living) for what, number, living in parts]


@for_each_table
def _between() -> re.Pattern[str]:
    """Another table's "e" or "y" may be part of a name, unless a number or capitals follow."""
    plain = r"(?:\d|(?-i:[A-Z]{2}))"
    joins = rf"and|plus|then|also|\+|{and_pattern()}(?= \S)|{and_pattern(sure=True)}(?= {plain})"
    return re.compile(rf"[\[\];，、&]|,(?!\d{{3}}\b)|(?<!\S)(?:{joins})(?!\S)", re.I)


@for_each_table
def _living() -> re.Pattern[str]:
    return re.compile(rf"(?<=[\dr]),? \(?living\b\)?(?=$|[,;.\]]| {and_pattern(sure=True)} )", re.I)


def _pieces(typed: str) -> Iterator[str]:
    for at, stretch in enumerate(_WHOLE.split(_living().sub(" living", typed))):
        if at % 2:
            yield stretch.strip("[] ")
            continue
        for piece in _between().split(stretch):
            piece = piece.strip().removesuffix(".").strip()
            if all(word.upper() in MARKS for word in piece.split()):
                yield from piece.split()
            else:
                run = _RUN_ON.split(piece)  # as in "+1 WARD +1 XP"
                counters = all(_counters_in(each) and re.search(r"\d", each) for each in run)
                yield from run if counters else [piece]


def _part(hero: Hero, text: str, verb: _Verb) -> _Part:
    if quoted := _QUOTED.fullmatch(text):
        name = quoted[3].strip()
        what = f"{quoted[1]} {name}" if quoted[1] else _as_held(hero, name)
        return _Part(what, _number(quoted[2], text) if quoted[2] else 0)
    unmarked, living = printed.unmarked(text)
    if counter := _counter(unmarked, verb):
        return counter._replace(living=living)
    if kind := _KIND.match(text):
        _require_no_amount(text)
        item = _counted_item(hero, text[kind.end() :], verb)
        return item if item.amount and item.what in MARKS else _Part(text)
    if holds(hero, text) and not _counters_in(text):
        return _Part(text)
    item = _counted_item(hero, text, verb)
    if not _known(hero, item.what):
        _require_no_counter(text, item.what)
    return item


def _counter(text: str, verb: _Verb) -> _Part | None:
    if counter := counter_named(text):
        return _Part(counter)
    if (found := _COUNT_FIRST.fullmatch(text)) and found[5]:
        text = f"{_number(found[5], text)} {found[6]}"
    plain = re.sub(r"(?<=\d) ?[x×] | [x×](?= ?\d)|[:=]|[+−–-](?= ?\d)", " ", text)
    what, number = printed.counted(" ".join(plain.split()) or text, 1)
    if not counter_named(what):
        return None
    if sign := _SIGN.search(text):
        _require(verb, "gain" if sign[1] == "+" else "lose", text)
    return _Part(what, number)


def _counted_item(hero: Hero, text: str, verb: _Verb) -> _Part:
    """A number counts arrows in "3 arrows", but is part of the name in "10 foot pole"."""
    if found := _COUNT_LAST.fullmatch(text):
        return _Part(_known(hero, found[1]) or found[1], _number(found[2], text))
    if not (found := _COUNT_FIRST.fullmatch(text)):
        return _Part(text)
    sign, digits, times, name = found[1], found[2], found[3] or found[4], found[6]
    known = _known(hero, name)
    if sign and (known or sign != "+"):  # a "+1 sword" is a name
        _require(verb, "gain" if sign == "+" else "lose", text)
    numbered = (digits and sign != "+") or (found[5] or "").lower() in _NUMBERS
    if known or times or (numbered and (" " not in name or singulars(name))):
        return _Part(known or name, _number(digits or found[5], text))
    return _Part(text)


def _known(hero: Hero, name: str) -> str:
    """The mark or the thing on the sheet that a name or its plural means, if there is one."""
    names = {fold(each): each for each in hero.items + hero.tags + MARKS}
    spellings = map(fold, (name, *singulars(name), f"{name}s"))
    return next((names[each] for each in spellings if each in names), "")


def _as_held(hero: Hero, name: str) -> str:
    return f"{'Tag' if copies(hero.tags, name) and not copies(hero.items, name) else 'Item'} {name}"


def _counters_in(text: str) -> bool:
    return any(map(counter_named, re.findall(r"[^\W\d]+", text)))


def _require_no_amount(text: str) -> None:
    if _counters_in(text) and _AMOUNT.search(text):
        raise _unclear(text)


def _require_no_counter(text: str, name: str) -> None:
    """Refuse an item's name that looks like a mistyped counter, such as "Vigr"."""
    _require_no_amount(text)
    if _counters_in(text) and name != text:
        raise _unclear(text)
    words = re.findall(r"[^\W\d]+", text)
    if all(map(counter_named, words)) and (words or re.search(r"\d", text)):
        raise _unclear(text)
    if near := closest(name, list(_SLIPS), 0.85):
        raise Refusal(
            tr(
                "“{name}” looks like {counter}; spell it so, or write Item and then the name in "
                "quotes.",
                name=shorten(name),
                counter=_SLIPS[near],
            )
        )


def _require(verb: _Verb, meant: _Verb, text: str) -> None:
    if verb != meant:
        sentence = (
            tr("“{text}” is a gain; enter gains and losses apart.", text=shorten(text))
            if meant == "gain"
            else tr("“{text}” is a loss; enter gains and losses apart.", text=shorten(text))
        )
        raise Refusal(sentence, remedy=meant)


def _number(word: str, text: str) -> int:
    word = word.lower()
    number = int(word) if word.isdecimal() else _NUMBERS.get(word, 1)
    if not number:
        raise _unclear(text)
    return number


def _unclear(text: str) -> Refusal:
    return Refusal(
        tr(
            "The amount in “{text}” is unclear; "
            "write it like “2 XP, 1 WARD”, or write Item and then the name in quotes.",
            text=shorten(text),
        )
    )
