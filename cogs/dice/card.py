"""The card of a line of dice: how it was understood, every die, the total and its chance."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from cogs.core import markup
from cogs.core.cards import Card, Tone
from cogs.core.markup import bold, chance, icon, quote, small, struck, verdict
from rules import language
from rules.language import tr, trn
from rules.notation import D66, Die, Notation, Roll, Term
from rules.notation.odds import Odds
from rules.notation.terms import (
    BRACKETS,
    COMPARISONS,
    OPERATIONS,
    SUM,
    Clamp,
    Cut,
    Explode,
    Implode,
    Reroll,
    Score,
    Shift,
    Sieve,
    Step,
    among,
    pools,
    walk,
)

_FATE = {-1: "−", 0: "0", 1: "+"}


def roll_card(name: str, rolled: Sequence[tuple[Notation, list[Roll]]], private: bool) -> Card:
    odds, lines, results = Odds(), [], []
    tones = set[Tone]()
    for read, rolls in rolled:
        tested = len(read.terms) == 1 and _is_test(read.terms[0])
        chances = odds.at_least(read, [1 if tested else each.total for each in rolls])
        lines += [quote(read.comment)] if read.comment else []
        lines += map(small, dict.fromkeys(_readings(read)))
        for at, each in enumerate(rolls):
            if tested:
                result, line = _test(read.terms[0], each)
            else:
                result = _total(read, each.total)
                total = _total(read, each.total, grouped=True)
                line = f"{_sum(read.terms, each.dice)} = {bold(total)}"
            tones.add(("good" if each.total else "bad") if tested else "plain")
            results.append(result)
            lines.append(line)
            if chances and (not tested or at == len(rolls) - 1):
                lines.append(_chance(each, chances[at], tested))
        if not chances:
            lines.append(small(tr("The exact chance would take too long to work out.")))
    title = icon("roll", tr("{name} rolls {results}", name=name, results=", ".join(results)))
    return Card(title, lines, tone=tones.pop() if len(tones) == 1 else "plain", private=private)


def _is_test(term: Term) -> bool:
    return term.operator in COMPARISONS and term.times == 1


def _test(term: Term, roll: Roll) -> tuple[str, str]:
    """A total against a target: its words for the title, and its line."""
    sides = []
    for part, die in zip(term.parts, roll.dice[0], strict=True):
        shown = _sum([part], [die.inner])
        sides.append(
            f"{shown} = {language.number(die.faces[0])}" if part.sides or part.parts else shown
        )
    outcome = verdict(bool(roll.total))
    line = tr(
        "{total}, needing {sign} {target}: {result}",
        total=sides[0],
        sign=term.operator,
        target=sides[1],
        result=bold(outcome),
    )
    return f"{roll.dice[0][0].faces[0]} ({outcome})", line


def _chance(roll: Roll, odds: Fraction, tested: bool) -> str:
    if tested:
        return small(tr("Chance of success: {odds}", odds=chance(odds)))
    return small(tr("Chance of {total} or more: {odds}", total=roll.total, odds=chance(odds)))


def _total(read: Notation, total: int, grouped: bool = False) -> str:
    dice = pools(read.terms)
    if dice and all(pool.scores for pool in dice):
        return trn("{n} success", "{n} successes", total)
    return language.number(total) if grouped else str(total)


# The arithmetic


def _sum(terms: Sequence[Term], thrown: Sequence[tuple[Die, ...]]) -> str:
    parts = []
    for term, dice in zip(terms, thrown, strict=True):
        parts += ["−" if term.times < 0 else "+", _term(term, dice)]
    return " ".join(parts).removeprefix("+ ")


def _term(term: Term, dice: tuple[Die, ...]) -> str:
    if term.operator == SUM:
        return _sum(term.parts, [die.inner for die in dice])
    if not term.parts:
        faces = ", ".join(_die(term, die) for die in dice)
        shown = f"{term.text} ({faces})" if dice else term.text
    else:
        parts = [
            _kept(die, _sum([part], [die.inner]))
            for part, die in zip(term.parts, dice, strict=True)
        ]
        inside = (", " if term.operator == BRACKETS else f" {term.operator} ").join(parts)
        shown = f"[{inside}]{term.text}" if term.operator == BRACKETS else inside
    return f"{shown} {term.label}" if term.label else shown


def _die(term: Term, die: Die) -> str:
    altered = any(isinstance(step, Shift | Clamp) for step in term.steps)

    def face(number: int) -> str:
        if term.sides == 6 and not altered and 1 <= number <= 6:
            return markup.face(number)
        return _FATE.get(number, str(number)) if term.fate else str(number).replace("-", "−")

    shown = "".join(f"{face(each)}→" for each in die.before) + "!+".join(map(face, die.faces))
    if die.origin == "explosion":
        shown = f"+{shown}"
    return (
        bold(shown)
        if die.kept and term.scores and term.worth(sum(die.faces)) > 0
        else _kept(die, shown)
    )


def _kept(die: Die, shown: str) -> str:
    return shown if die.kept else tr("{die} dropped", die=struck(shown))


# How the line was understood, wherever the arithmetic does not show it or other bots differ


def _readings(read: Notation) -> Iterator[str]:
    for term in walk(read.terms):
        if term.sides == D66:
            yield tr("A d66 is two d6, for tens and units.")
        if "d%" in term.text:
            yield tr("A d% runs from 1 to 100.")
        if term.operator == "÷":
            yield tr("Each division rounds down.")
        if term.operator == "%":
            yield tr("% gives the remainder.")
        if not term.plain_cut:
            yield from (_step(term, step) for step in term.steps[term.has_bang :])
        yield from (_score(term, score) for score in term.scores)
    sums = [read.terms, *(term.parts for term in walk(read.terms) if term.operator == SUM)]
    if any(t.operator in OPERATIONS or "×" in t.text for terms in sums for t in terms[1:]):
        yield tr("Multiplying and dividing come before adding.")
    if read.brief:
        yield tr("The dice and the total are always shown.")


def _step(term: Term, step: Step) -> str:
    match step:
        case Cut(True, "highest", number):
            return tr("Keeps the highest {n}.", n=number)
        case Cut(True, "middle", number):
            return tr("Keeps the middle {n}.", n=number)
        case Cut(True, _, number):
            return tr("Keeps the lowest {n}.", n=number)
        case Cut(_, "highest", number):
            return tr("Drops the highest {n}.", n=number)
        case Cut(_, "middle", number):
            return tr("Drops the middle {n}.", n=number)
        case Cut(_, _, number):
            return tr("Drops the lowest {n}.", n=number)
        case Sieve(True, faces):
            return tr("Keeps any that show {faces}.", faces=_faces(term, faces))
        case Sieve(_, faces):
            return tr("Drops any that show {faces}.", faces=_faces(term, faces))
        case Reroll(faces, True):
            return tr("Rerolls {faces}, every time.", faces=_faces(term, faces))
        case Reroll(faces, _):
            return tr("Rerolls {faces}, once.", faces=_faces(term, faces))
        case Explode(faces, True):
            return tr("Adds a die for {faces}, every time.", faces=_faces(term, faces))
        case Explode(faces, _):
            return tr("Adds a die for {faces}, once.", faces=_faces(term, faces))
        case Implode(faces):
            return tr("Subtracts a new die for {faces}.", faces=_faces(term, faces))
        case Shift(by) if by >= 0:
            return tr("Adds {n} to each die.", n=by)
        case Shift(by):
            return tr("Takes {n} from each die.", n=-by)
        case Clamp(True, face):
            return tr("No die counts as less than {face}.", face=face)
        case Clamp(_, face):
            return tr("No die counts as more than {face}.", face=face)


def _score(term: Term, score: Score) -> str:
    faces = _faces(term, score.faces)
    return {
        "success": tr("Counts dice that show {faces}.", faces=faces),
        "double": tr("Counts twice for {faces}.", faces=faces),
        "failure": tr("Takes away a success for {faces}.", faces=faces),
    }[score.kind]


def _faces(term: Term, faces: range) -> str:
    if term.sides and not term.has_bang and len(shown := among(faces, term)) == 1:
        faces = shown
    if len(faces) == 1:
        return str(faces.start)
    if faces.start < -1:
        return tr("{face} or less", face=faces[-1])
    if faces[-1] > 10**10:
        return tr("{face} or more", face=faces.start)
    return tr("{least} to {most}", least=faces.start, most=faces[-1])
