"""Dice notation: `2d6 + 1`, `4d6kh3`, `d%`, `d66`, `3d6!`, `6x3d6`, `3d6*10`, then a comment."""

import re
from typing import NamedTuple

from rules import limits
from rules.dice import Dice
from rules.refusal import Refusal
from rules.text import shorten

_FLAGS = re.IGNORECASE | re.ASCII
_REPEATS = re.compile(r"(\d+) ?[x×*] ?(?=\d*d[\d%])", _FLAGS)
_TERM = re.compile(
    r"""\ ?(?P<sign>[+\-−–]?)\ ?
    (?: (?P<count>\d*)d(?P<sides>\d+|%)(?P<explodes>!?)
        (?:(?:\ (?=[kd][hl]\d))?(?P<keep>kh|kl|dh|dl|k)(?P<how_many>\d*))?
      | (?P<constant>\d+) )
    (?:\ ?[x×*]\ ?(?P<times>\d+))?
    (?=$|[\ +\-−–\#:]|[,;.](?!\d))""",
    _FLAGS | re.VERBOSE,
)
# A comment that starts like this is more likely a slip in the dice.
_MORE_DICE = re.compile(r"\d*d[\d%]|[+*/^!<>=]|[\-−–(] ?(\d|d[\d%]|[+\-(]|$)|\d+$", _FLAGS)
D66 = 66


class Term(NamedTuple):
    """Some dice, or with no sides a plain `number`. `times` carries the sign."""

    text: str
    times: int
    number: int
    sides: int = 0
    explodes: bool = False
    keep: int = 0
    highest: bool = True


class Notation(NamedTuple):
    text: str
    terms: tuple[Term, ...]
    repeats: int
    comment: str


class Die(NamedTuple):
    faces: tuple[int, ...]  # several if it exploded
    kept: bool


class Roll(NamedTuple):
    dice: tuple[tuple[Die, ...], ...]  # for each term
    total: int


def read(text: str) -> Notation:
    repeats, at = 1, 0
    if found := _REPEATS.match(text):
        repeats, at = _number(found[1], limits.REPEATS, "repeats"), found.end()
    terms: list[Term] = []
    while (found := _TERM.match(text, at)) and (found["sign"] or not terms):
        terms.append(_term(found))
        limits.at_most(len(terms), limits.TERMS, "terms in a roll", "roll it in parts")
        at = found.end()
    rest = text[at:].strip()
    if not terms or not repeats or _MORE_DICE.match(rest):
        raise Refusal(
            f"I cannot read the dice “{shorten(text)}”; try something like 2d6+1, 4d6kh3 or d66."
        )
    dice = repeats * sum(term.number for term in terms if term.sides)
    limits.at_most(dice, limits.DICE, "dice in a roll", "roll fewer")
    return Notation(text[:at].strip(), tuple(terms), repeats, rest.lstrip("#:,;.-–— "))


def roll(dice: Dice, notation: Notation) -> list[Roll]:
    rolls = []
    for _ in range(notation.repeats):
        thrown = tuple(_throw(dice, term) for term in notation.terms)
        rolls.append(Roll(thrown, sum(map(value, notation.terms, thrown))))
    return rolls


def value(term: Term, thrown: tuple[Die, ...]) -> int:
    kept = sum(sum(die.faces) for die in thrown if die.kept)
    return term.times * (kept if term.sides else term.number)


def _number(digits: str, limit: int, what: str) -> int:
    number = int(digits.lstrip("0")[:12] or 0)
    limits.at_most(number, limit, what, "try a smaller number")
    return number


def _term(found: re.Match[str]) -> Term:
    text = found[0].strip().lstrip("+-−– ").lower()
    times = _number(found["times"] or "1", limits.NUMBER, "for a number")
    if found["sign"] not in ("", "+"):
        times = -times
    if found["constant"]:
        return Term(text, times, _number(found["constant"], limits.NUMBER, "for a number"))
    count = _number(found["count"] or "1", limits.DICE, "dice in a roll")
    sides = _number(found["sides"].replace("%", "100"), limits.SIDES, "sides on a die")
    if not count or not sides:
        raise Refusal(f"“{shorten(text)}” rolls nothing; use at least one die with one side.")
    if found["explodes"] and sides in (1, D66):
        raise Refusal(f"A d{sides} cannot explode; leave out the “!”.")
    mode = (found["keep"] or "").lower()
    named = _number(found["how_many"] or "1", limits.DICE, "dice in a roll") if mode else count
    keep = count - named if mode.startswith("d") else named
    if not 1 <= keep <= count:
        raise Refusal(
            f"“{shorten(text)}” must keep from 1 to {count} dice; change the last number."
        )
    return Term(text, times, count, sides, bool(found["explodes"]), keep, mode not in ("kl", "dh"))


def _throw(dice: Dice, term: Term) -> tuple[Die, ...]:
    if not term.sides:
        return ()
    thrown = [_faces(dice, term) for _ in range(term.number)]
    order = sorted(range(term.number), key=lambda at: sum(thrown[at]), reverse=term.highest)
    kept = set(order[: term.keep])
    return tuple(Die(faces, at in kept) for at, faces in enumerate(thrown))


def _faces(dice: Dice, term: Term) -> tuple[int, ...]:
    if term.sides == D66:
        return (10 * dice(6) + dice(6),)
    faces = [dice(term.sides)]
    while term.explodes and faces[-1] == term.sides and len(faces) <= limits.EXPLOSIONS:
        faces.append(dice(term.sides))
    return tuple(faces)
