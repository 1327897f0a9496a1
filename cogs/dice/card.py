"""The card of a line of dice: how it was understood, every die, the total and its chance."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from cogs.core import markup
from cogs.core.cards import Card
from cogs.core.markup import bold, chance, small, struck, verdict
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
from rules.text import count

_FATE = {-1: "−", 0: "0", 1: "+"}


def roll_card(name: str, rolled: Sequence[tuple[Notation, list[Roll]]], private: bool) -> Card:
    odds, lines, results = Odds(), [], []
    for read, rolls in rolled:
        tested = len(read.terms) == 1 and _is_test(read.terms[0])
        chances = odds.at_least(read, [1 if tested else each.total for each in rolls])
        lines += [read.comment] if read.comment else []
        lines += map(small, dict.fromkeys(_readings(read)))
        for at, each in enumerate(rolls):
            if tested:
                result, line = _test(read.terms[0], each)
            else:
                result = _total(read, each.total)
                line = f"{_sum(read.terms, each.dice)} = {bold(_total(read, each.total, ','))}"
            results.append(result)
            lines.append(line)
            if chances and (not tested or at == len(rolls) - 1):
                lines.append(_chance(each, chances[at], tested))
        if not chances:
            lines.append(small("The exact chance would take too long to work out."))
    return Card(f"{name} rolls {', '.join(results)}", lines, private=private)


def _is_test(term: Term) -> bool:
    return term.operator in COMPARISONS and term.times == 1


def _test(term: Term, roll: Roll) -> tuple[str, str]:
    """A total against a target: its words for the title, and its line."""
    sides = []
    for part, die in zip(term.parts, roll.dice[0], strict=True):
        shown = _sum([part], [die.inner])
        sides.append(f"{shown} = {die.faces[0]:,}" if part.sides or part.parts else shown)
    outcome = verdict(bool(roll.total))
    line = f"{sides[0]}, needing {term.operator} {sides[1]}: {bold(outcome)}"
    return f"{roll.dice[0][0].faces[0]} ({outcome})", line


def _chance(roll: Roll, odds: Fraction, tested: bool) -> str:
    if tested:
        return small(f"Chance of success: {chance(odds)}")
    return small(f"Chance of {roll.total:,} or more: {chance(odds)}")


def _total(read: Notation, total: int, style: str = "") -> str:
    dice = pools(read.terms)
    if dice and all(pool.scores for pool in dice):
        return count(total, "success", "successes")
    return format(total, style)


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
    return shown if die.kept else f"{struck(shown)} dropped"


# How the line was understood, wherever the arithmetic does not show it or other bots differ


def _readings(read: Notation) -> Iterator[str]:
    for term in walk(read.terms):
        if term.sides == D66:
            yield "A d66 is two d6, for tens and units."
        if "d%" in term.text:
            yield "A d% runs from 1 to 100."
        if term.operator == "÷":
            yield "Each division rounds down."
        if term.operator == "%":
            yield "% gives the remainder."
        if not term.plain_cut:
            yield from (_step(term, step) for step in term.steps[term.has_bang :])
        yield from (_score(term, score) for score in term.scores)
    sums = [read.terms, *(term.parts for term in walk(read.terms) if term.operator == SUM)]
    if any(t.operator in OPERATIONS or "×" in t.text for terms in sums for t in terms[1:]):
        yield "Multiplying and dividing come before adding."
    if read.brief:
        yield "The dice and the total are always shown."


def _step(term: Term, step: Step) -> str:
    match step:
        case Cut(keeps, end, number):
            return f"{'Keeps' if keeps else 'Drops'} the {end} {number}."
        case Sieve(keeps, faces):
            return f"{'Keeps' if keeps else 'Drops'} any that show {_faces(term, faces)}."
        case Reroll(faces, again):
            return f"Rerolls {_faces(term, faces)}, {'every time' if again else 'once'}."
        case Explode(faces, again):
            return f"Adds a die for {_faces(term, faces)}, {'every time' if again else 'once'}."
        case Implode(faces):
            return f"Subtracts a new die for {_faces(term, faces)}."
        case Shift(by):
            return f"Adds {by} to each die." if by >= 0 else f"Takes {-by} from each die."
        case Clamp(raises, face):
            return f"No die counts as {'less' if raises else 'more'} than {face}."


def _score(term: Term, score: Score) -> str:
    faces = _faces(term, score.faces)
    return {
        "success": f"Counts dice that show {faces}.",
        "double": f"Counts twice for {faces}.",
        "failure": f"Takes away a success for {faces}.",
    }[score.kind]


def _faces(term: Term, faces: range) -> str:
    if term.sides and not term.has_bang and len(shown := among(faces, term)) == 1:
        faces = shown
    if len(faces) == 1:
        return str(faces.start)
    if faces.start < -1:
        return f"{faces[-1]} or less"
    return f"{faces.start} or more" if faces[-1] > 10**10 else f"{faces.start} to {faces[-1]}"
