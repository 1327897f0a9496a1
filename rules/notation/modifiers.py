"""What follows some dice and changes them: `kh3`, `drop lowest`, `r1`, `!`, `t8`, `>7`.

Two families of bots spell these alike and mean different things. One joins its modifiers to the
dice and applies them as written. The other sets them after a space, where `e` explodes only once,
a number is a threshold, and dice are kept after they have exploded or been rerolled.
"""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from rules import limits
from rules.dice import USUAL_DICE
from rules.language import later, tr
from rules.notation.scanner import (
    AS_COMMENT,
    COMPARISON,
    DIE,
    NO_MORE_WORDS,
    TOO_MANY_SIDES,
    WORD_END,
    Scanner,
    comparison,
    number,
)
from rules.notation.terms import (
    D66,
    Clamp,
    Cut,
    End,
    Explode,
    Implode,
    Reroll,
    Score,
    Shift,
    Sieve,
    Step,
    Term,
    among,
)
from rules.refusal import Refusal
from rules.text import numbers_to

_FAR = 10**12  # past any face, exploded or not
_NUMBERS = numbers_to(10)
_TOO_LARGE = later("The limit is {limit} for a face or a number of dice; try a smaller number.")

_SIGN = r"(?P<sign>[<>]=?|[=≥≤])"
_COUNT = rf"\d+|{'|'.join(_NUMBERS)}"
_END = "highest|lowest|best|worst|higher|lower|high|low|top|bottom|middle"
_FACE = rf"(?:{_COUNT})(?:['’]?s|es)?"
_WORDS = r" ?[,(]? *(?:(?:and|then|with) )?"
CUT_IN_WORDS = (
    rf"(?P<verb>keep|take|drop|discard|remove)(?:ing|ping)? (?:the )?(?:(?P<early>{_COUNT}) )?"
    rf"(?P<end>{_END})(?: (?P<late>{_COUNT}))?(?: di[c]?e| rolls?)?{WORD_END}"
)
REROLL_IN_WORDS = (
    rf"re-?roll(?:ing)? (?:(?:any|all|on) )?(?:(?P<sign>[<≤]=?) ?)?(?P<face>{_FACE})"
    rf"(?: (?:and|or|&) (?:(?P<other>{_FACE})|(?P<less>less|lower|under|below)))?"
    rf"(?: once)?{WORD_END}"
)
# A modifier in letters ends its word, or runs on into another.
_RUN = rf"(?:{WORD_END}|(?=x ?\d)|(?<=\d)(?=[a-z]{{1,3}}[<>=\d]|(?:k[hl]?|d[hls]|i?e|x)\b))"
_APART = rf"(?P<apart>\d+)(?!-\d+ \w){NO_MORE_WORDS}"  # as in "kh 3"
_LONE = rf"(?<![a-z]{{2}}){NO_MORE_WORDS}"

_Reader: TypeAlias = Callable[["_Modifiers", re.Match[str]], str | None]
_READERS: list[tuple[str, _Reader, bool]] = []


def _reads(pattern: str, *, sets: bool = False) -> Callable[[_Reader], _Reader]:
    """A reader gives the modifier as the card spells it, or None if this is none after all."""

    def register(reader: _Reader) -> _Reader:
        _READERS.append((pattern, reader, sets))
        return reader

    return register


def modified(line: Scanner, term: Term, start: int, earlier: Sequence[Term]) -> Term:
    """Dice or brackets, which began at `start` after `earlier` terms, with what follows them."""
    return _Modifiers(line, term, start, earlier).read()


class _Modifiers:
    def __init__(self, line: Scanner, term: Term, start: int, earlier: Sequence[Term]) -> None:
        self.line, self.term, self.start, self.earlier = line, term, start, earlier
        self.bracketed = line.plain[start] in "({"
        self.steps: list[Step] = list(term.steps)
        self.inherited = len(self.steps)
        self.scores = list(term.scores)
        self.spare = 0  # more dice for advantage, or below 0 for disadvantage
        self.spaced = False

    def read(self) -> Term:
        line, text = self.line, self.term.text
        while True:
            at, before = line.at, (self.steps[:], self.scores[:], self.spare)
            try:
                spelling = self._next()
                if spelling is not None:
                    self._check()
            except _Unsound as fault:
                # After a space, it may have been no modifier at all.
                if line.plain[at] != " ":
                    raise Refusal(str(fault)) from None
                line.ask(str(fault), tr(AS_COMMENT))
                line.settled, spelling = True, None
            if spelling is None:
                line.at, (self.steps, self.scores, self.spare) = at, before
                break
            text += f" {spelling}" if " " in text and spelling[:1].isalpha() else spelling
        if self.scores and all(score.kind == "failure" for score in self.scores):
            raise Refusal(
                tr(
                    "{dice} counts no successes; add a target, as in 5d10 t8 f1.",
                    dice=self._quoted(),
                )
            )
        term = self.term._replace(
            text=" ".join(text.split()),
            number=self._size(),
            steps=tuple(self._ordered()),
            scores=tuple(self.scores),
        )
        if (cut := term.plain_cut) and len(cut.left(range(term.number))) == term.number:
            return term._replace(steps=term.steps[:-1])  # so that advantage applies to "1d20kh1"
        return term

    def _next(self) -> str | None:
        for pattern, reader, sets in _READERS:
            if (sets or self.term.sides) and (found := self.line.take(pattern)):
                self.spaced |= found[0].startswith(" ")
                return reader(self, found)
        return None

    def _size(self) -> int:
        return self.term.number + abs(self.spare)

    def _ordered(self) -> list[Step]:
        steps = self.steps
        if self.spaced:
            steps = sorted(steps, key=lambda step: isinstance(step, Cut))
        if self.scores and "!!" not in self.line.plain[self.start : self.line.at]:
            # Each die of an explosion may be a success of its own.
            steps = [
                Explode(s.faces, s.again, False) if isinstance(s, Explode) else s for s in steps
            ]
        spare = Cut(False, "lowest" if self.spare > 0 else "highest", abs(self.spare))
        return [spare, *steps] if self.spare else steps

    def _kept(self) -> int:
        ranks = range(self.term.number)
        for step in self.steps:
            ranks = step.left(ranks) if isinstance(step, Cut) else ranks
        return len(ranks)

    def _quoted(self) -> str:
        return self.line.quoted(self.start, self.line.at)

    def _check(self) -> None:
        steps, term = self.steps, self.term
        most = len(steps) + len(self.scores)
        limits.up_to(
            most, limits.MODIFIERS, "The limit is {limit} modifiers on the same dice; use fewer."
        )
        kinds = [type(step) for step in steps]
        twice = any(kinds.count(kind) > 1 for kind in (Reroll, Explode, Implode))
        keeps = [s for s in steps[self.inherited :] if isinstance(s, Cut | Sieve) and s.keeps]
        if twice or len(keeps) > 1 or len({s.kind for s in self.scores}) < len(self.scores):
            raise _Unsound(
                tr("{dice} does one thing in two ways; leave one out.", dice=self._quoted())
            )
        if Shift in kinds and {Reroll, Explode} & set(kinds[kinds.index(Shift) :]):
            raise _Unsound(
                tr("{dice} adds to each die too soon; put the bonus last.", dice=self._quoted())
            )
        if Implode in kinds and self.scores:
            raise _Unsound(
                tr(
                    "{dice} cannot both implode and count; try f1 for failures.",
                    dice=self._quoted(),
                )
            )
        for step in steps:
            if not isinstance(step, Reroll | Explode | Implode):
                continue
            faces = len(among(step.faces, term))
            if not isinstance(step, Reroll) and (term.sides in (1, D66) or term.fate):
                if term.fate:
                    raise _Unsound(tr("A Fate die cannot explode; leave that out."))
                raise _Unsound(tr("A d{sides} cannot explode; leave that out.", sides=term.sides))
            if term.sides == D66:
                raise _Unsound(tr("A d66 cannot be rerolled; leave that out."))
            if not faces:
                raise _Unsound(
                    tr("{dice} names a face that the die lacks; change it.", dice=self._quoted())
                )
            endless = isinstance(step, Explode) and step.again and faces * 2 > term.sides
            if endless or (isinstance(step, Reroll) and step.again and faces == term.sides):
                raise _Unsound(
                    tr("{dice} might never stop rolling; name fewer faces.", dice=self._quoted())
                )

    # Keeping and dropping

    def _cut(self, keeps: bool, end: End, count: str | None) -> str:
        cut, size = Cut(keeps, end, _count(count or "1")), self._kept()
        if not 1 <= (cut.number if keeps else size - cut.number) <= size:
            raise _Unsound(
                tr(
                    "{dice} must keep from 1 to {size} dice; change the last number.",
                    dice=self._quoted(),
                    size=size,
                )
            )
        self.steps.append(cut)
        return f"{'k' if keeps else 'd'}{end[0]}{cut.number}"

    @_reads(rf"{_WORDS}{CUT_IN_WORDS}\)?", sets=True)
    def _cut_in_words(self, found: re.Match[str]) -> str | None:
        if found[0].endswith(")") and "(" not in found[0]:
            self.line.at -= 1
        keeps, end = found["verb"] in ("keep", "take"), _end(found["end"])
        if self.term.number == 1 or (end == "middle" and not keeps):
            return None
        count, ranks = found["early"] or found["late"], range(self.term.number)
        said = Cut(keeps, end, _count(count or "1"))
        # In "4d6kh3 drop lowest", the words only say what the letters have done.
        done = [step for step in self.steps if isinstance(step, Cut)]
        if len(done) == 1 and done[0].favours_high == said.favours_high:
            if not count or done[0].left(ranks) == said.left(ranks):
                return None
            raise _Unsound(tr("{dice} keeps dice in two ways; leave one out.", dice=self._quoted()))
        return self._cut(keeps, end, count)

    @_reads(
        rf"{_WORDS}(?:(?P<verb>keep|drop) (?P<count>{_COUNT})"
        rf"|(?P<end>highest|lowest|best|worst)(?: (?P<late>{_COUNT}))?){NO_MORE_WORDS}(?<!\()",
        sets=True,
    )
    def _cut_in_short(self, found: re.Match[str]) -> str | None:
        if self.term.number == 1 or self._kept() < self.term.number or "(" in found[0]:
            return None
        if found["end"]:
            return self._cut(True, _end(found["end"]), found["late"])
        keeps = found["verb"] == "keep"
        return self._cut(keeps, "highest" if keeps else "lowest", found["count"])

    @_reads(
        rf" *(?P<how>k[hlm]|[dp][hl])(?:(?P<count>\d+)| {_APART})?{_RUN}",
        sets=True,
    )
    def _cut_in_letters(self, found: re.Match[str]) -> str:
        how = found["how"]
        return self._cut(how[0] == "k", _end(how[1]), found["count"] or found["apart"])

    @_reads(rf" ?- ?(?P<end>[lh])(?P<count>\d*){NO_MORE_WORDS}(?!\.\w)")
    def _less_one(self, found: re.Match[str]) -> str:
        return self._cut(False, _end(found["end"]), found["count"])

    @_reads(
        rf" *k(?:(?P<count>\d+){_RUN}| {_APART}"
        rf"|(?<! k){_RUN}|{_LONE})(?![<>=≥≤])",
        sets=True,
    )
    def _keep(self, found: re.Match[str]) -> str:
        count = found["count"] or found["apart"] or "1"
        readings = tr("Keep the highest {count}", count=count), tr("Keep each {count}", count=count)
        if self.term.parts and self.line.either(self.start, found.end(), *readings):
            self.steps.append(Sieve(True, _faces("=", count)))
            return f"k={count}"
        return self._cut(True, "highest", count)

    @_reads(rf" *d(?P<count>\d+){_RUN}")
    def _drop(self, found: re.Match[str]) -> str | None:
        count = found["count"]
        if _count(count) >= self._kept():
            return None  # more dice, with no sign between
        like_a_die = found[0].startswith(" ") and count in map(str, USUAL_DICE)
        if like_a_die and self.line.is_comment(
            found.start(), tr("Drop the lowest {count}", count=count)
        ):
            return None
        return self._cut(False, "lowest", count)

    @_reads(rf"(?P<how>k(?=[<>=≥≤])|p){_SIGN}?(?P<face>\d+){_RUN}", sets=True)
    def _sieve(self, found: re.Match[str]) -> str:
        self.steps.append(Sieve(found["how"] == "k", _faces(found["sign"] or "=", found["face"])))
        return found[0]

    @_reads(rf" *(?P<how>adv|dis)(?P<count>[1-9]\d*){_RUN}")
    def _spare_dice(self, found: re.Match[str]) -> str:
        self.spare += _count(found["count"]) * (1 if found["how"] == "adv" else -1)
        return found[0]

    # Rolling again

    def _reroll(self, faces: range, again: bool) -> None:
        last = self.steps[-1] if self.steps else None
        if isinstance(last, Reroll) and last.again == again:
            low, high = sorted((last.faces, faces), key=lambda each: each.start)
            if high.start <= low.stop:  # as in ro1ro2
                faces = range(low.start, max(low.stop, high.stop))
                self.steps.pop()
        self.steps.append(Reroll(faces, again))

    @_reads(rf" ?,? *(?:(?:and|then) )?{REROLL_IN_WORDS}")
    def _reroll_in_words(self, found: re.Match[str]) -> str | None:
        face = str(_count(found["face"]))
        # "reroll 2 dice" and "reroll one" name no face.
        if not (
            found["face"].endswith("s") or found["sign"] or found["other"] or found["less"]
        ) and (found["face"] != "1" or not self.line.peek(NO_MORE_WORDS)):
            return None
        if any(isinstance(step, Reroll) for step in self.steps):
            return None
        sign = found["sign"] or ("≤" if found["less"] else "=")
        self._reroll(_faces(sign, face), False)
        spelling = f"ro{sign.strip('=') and sign}{face}"
        if found["other"]:
            self._reroll(_faces("=", other := str(_count(found["other"]))), False)
            spelling += f"ro{other}"
        return spelling

    @_reads(rf" *(?P<how>r[ro]?|i?rg?){_SIGN}?(?P<face>\d+){_RUN}")
    def _reroll_in_letters(self, found: re.Match[str]) -> str:
        how = found["how"]
        sign = found["sign"] or ("=" if how in ("rr", "ro") else "≥" if "g" in how else "≤")
        self._reroll(_faces(sign, found["face"]), how in ("rr", "ir", "irg"))
        return found[0]

    @_reads(r"(?P<how>!!?)(?!=)(?:(?P<sign>>=?|≥)(?P<face>\d+))?| (?P<apart>!)$")
    def _bang(self, found: re.Match[str]) -> str | None:
        line, faces = self.line, _faces("=", str(self.term.sides))
        if found["apart"] and line.either(self.start, line.at, tr("Explode"), tr("Do not explode")):
            return None
        if found["sign"]:
            named = _faces(found["sign"], found["face"])
            readings = (
                tr("Explode on {face} or more", face=str(named.start)),
                tr("Count {face} or more", face=str(named.start)),
            )
            if line.either(self.start, line.at, *readings):
                self.scores.append(Score(named))
            else:
                faces = named
        self.steps.append(Explode(faces))
        return found[0].strip()

    @_reads(
        r" ?,? *(?:(?:and|then|with) )?explod(?:ing|es?)(?: dice)?"
        rf"(?: (?:on )?(?P<face>{_FACE})(?P<up>\+(?! ?\d))?)?{NO_MORE_WORDS}"
    )
    def _explode_in_words(self, found: re.Match[str]) -> str:
        if any(isinstance(step, Explode) for step in self.steps):
            return ""
        face = _count(found["face"]) if found["face"] else self.term.sides
        sign = "≥" if found["up"] else "="
        self.steps.append(Explode(_faces(sign, str(face))))
        return "!" if face == self.term.sides else f"!{sign}{face}"

    @_reads(rf" *(?P<how>i?e)(?:{_SIGN}?(?P<face>\d+){_RUN}|{NO_MORE_WORDS}|(?= k\d))")
    def _explode(self, found: re.Match[str]) -> str:
        face, sign = found["face"] or str(self.term.sides), found["sign"]
        joined_on = found["how"] == "e" and not self.spaced
        if joined_on and not sign and number(face) < self.term.sides:
            readings = (
                tr("Explode on {face} only", face=face),
                tr("Explode on {face} or more", face=face),
            )
            sign = "=≥"[self.line.either(self.start, self.line.at, *readings)]
        self.steps.append(
            Explode(_faces(sign or "≥", face), joined_on or "i" in found["how"], False)
        )
        return found[0]

    @_reads(rf" *i(?:(?P<face>\d+){_RUN}|{_LONE})")
    def _implode(self, found: re.Match[str]) -> str | None:
        if self.line.typed(found) == "I":
            return None
        self.spaced = True  # only that family has it
        self.steps.append(Implode(_faces("≤", found["face"] or "1")))
        return found[0]

    @_reads(rf" *(?P<how>min?|max?)(?P<face>\d+){_RUN}")
    def _clamp(self, found: re.Match[str]) -> str:
        face = number(found["face"], limits.SIDES, TOO_MANY_SIDES)
        self.steps.append(Clamp(found["how"].startswith("mi"), face))
        return found[0]

    # Counting successes

    @_reads(r" *(?P<sign>[+-]) *(?P<by>\d+)(?= (?:f\d+ ?)?tl?\d)")
    def _shift(self, found: re.Match[str]) -> str | None:
        if self.scores or any(isinstance(step, Explode) for step in self.steps):
            return None
        self.steps.append(Shift(number(found["by"]) * (-1 if found["sign"] == "-" else 1)))
        return found[0]

    @_reads(rf" *(?P<how>tl?|cs){_SIGN}?(?P<face>\d+)(?P<doubles>ds(?P<double>\d*))?(?:{_RUN})")
    def _target(self, found: re.Match[str]) -> str | None:
        if found["how"] == "cs" and self.term.number == 1:
            return None  # on one die, some bots use it to mark a critical hit
        sign = found["sign"] or {"t": "≥", "tl": "≤", "cs": "="}[found["how"]]
        self.scores.append(Score(faces := _faces(sign, found["face"])))
        if found["doubles"]:
            double = _faces(sign, found["double"] or found["face"])
            if double.start < faces.start or double.stop > faces.stop:
                raise _Unsound(
                    tr(
                        "{dice} doubles a face that fails; change the last one.",
                        dice=self._quoted(),
                    )
                )
            self.scores.append(Score(double, "double"))
        return found[0]

    @_reads(rf" *f{_SIGN}?(?P<face>\d+){_RUN}")
    def _failures(self, found: re.Match[str]) -> str:
        self.scores.append(Score(_faces(found["sign"] or "≤", found["face"]), "failure"))
        return found[0]

    @_reads(rf" *(?P<sign>{COMPARISON}) *(?P<face>\d+)(?!\d|{DIE}|[.,]\d)")
    def _over_or_under(self, found: re.Match[str]) -> str | None:
        """As in 5d10>7. Where counting would make no sense, it is the total that is compared."""
        sign = comparison(found["sign"])
        if sign == "≠" or self.bracketed or self.scores:
            return None
        faces = _faces(sign, found["face"])
        if not 0 < len(among(faces, self.term)) < len(among(range(-_FAR, _FAR), self.term)):
            return None
        if self._kept() == 1 and not (self.earlier and all(each.scores for each in self.earlier)):
            return None
        sure = all(each.scores for each in self.earlier) and (self.earlier or self._kept() > 2)
        readings = tr("Count the dice that pass"), tr("Compare the total")
        if not sure and self.line.either(self.start, self.line.at, *readings):
            return None
        self.scores.append(Score(faces))
        return f"{sign}{found['face']}"


class _Unsound(Exception):
    """A modifier that cannot apply to these dice."""


def _count(typed: str) -> int:
    if digits := re.match(r"\d+", typed):
        return number(digits[0], limits.SIDES, _TOO_LARGE)
    return next(value for word, value in _NUMBERS.items() if typed.startswith(word))


def _end(word: str) -> End:
    return (
        "middle" if word[0] == "m" else "highest" if word[0] in "ht" or word == "best" else "lowest"
    )


def _faces(sign: str, digits: str) -> range:
    face = number(digits)
    least, most = {
        "=": (face, face),
        ">": (face + 1, _FAR),
        "≥": (face, _FAR),
        "<": (-_FAR, face - 1),
        "≤": (-_FAR, face),
    }[comparison(sign)]
    return range(least, most + 1)
