"""Throwing the dice of a roll. Each die goes through its steps before the next is thrown."""

from collections.abc import Iterable, Iterator

from rules import limits
from rules.dice import Dice
from rules.language import tr
from rules.notation.terms import (
    D66,
    OPERATIONS,
    Clamp,
    Cut,
    Die,
    Explode,
    Implode,
    Notation,
    Reroll,
    Roll,
    Shift,
    Sieve,
    Step,
    Term,
    among,
)
from rules.refusal import Refusal


def roll(dice: Dice, notation: Notation) -> list[Roll]:
    rolls = []
    for _ in range(notation.repeats):
        thrown = tuple(_throw(dice, term) for term in notation.terms)
        rolls.append(Roll(thrown, sum(map(value, notation.terms, thrown))))
    return rolls


def value(term: Term, thrown: tuple[Die, ...]) -> int:
    shown = [sum(die.faces) for die in thrown if die.kept]
    if term.operator in OPERATIONS:
        try:
            return term.times * OPERATIONS[term.operator](*shown)
        except ZeroDivisionError:
            raise Refusal(
                tr("That divides by zero; divide by something that cannot be 0.")
            ) from None
    return term.times * (sum(map(term.worth, shown)) if term.sides or term.parts else term.number)


def _throw(dice: Dice, term: Term) -> tuple[Die, ...]:
    thrown: Iterable[Die]
    if term.sides:
        thrown = (Die((_face(dice, term),), True) for _ in range(term.number))
    else:
        thrown = [_part(dice, part) for part in term.parts]
    for step in term.steps:
        thrown = _cut(step, thrown) if isinstance(step, Cut) else _each(dice, term, step, thrown)
    return tuple(thrown)


def _part(dice: Dice, part: Term) -> Die:
    inner = _throw(dice, part)
    return Die((value(part, inner),), True, inner=inner)


def _face(dice: Dice, term: Term) -> int:
    if term.sides == D66:
        return 10 * dice(6) + dice(6)
    return dice(3) - 2 if term.fate else dice(term.sides)


def _in_pool(die: Die) -> bool:
    return die.kept and die.origin != "implosion"


def _cut(cut: Cut, thrown: Iterable[Die]) -> list[Die]:
    dice = list(thrown)
    pool = [at for at, die in enumerate(dice) if _in_pool(die)]
    # Of equal dice, the first thrown is kept.
    pool.sort(key=lambda at: (sum(dice[at].faces), -at if cut.favours_high else at))
    left = cut.left(range(len(pool)))
    for rank, at in enumerate(pool):
        if rank not in left:
            dice[at] = dice[at]._replace(kept=False)
    return dice


def _each(dice: Dice, term: Term, step: Step, thrown: Iterable[Die]) -> Iterator[Die]:
    for die in thrown:
        face = sum(die.faces)
        match step if _in_pool(die) else None:
            case Sieve(keeps, faces) if keeps != (face in faces):
                yield die._replace(kept=False)
            case Clamp() | Shift() as change if change.of(face) != face:
                yield die._replace(faces=(change.of(face),), before=(*die.before, face))
            case Reroll(faces) as reroll if face in faces:
                *lost, last = _rerolls(dice, term, reroll)
                yield die._replace(faces=(last,), before=(*die.before, face, *lost))
            case Explode(faces) as explode if face in faces:
                more = _explosions(dice, term, explode)
                if explode.joined:
                    yield die._replace(faces=(face, *more))
                else:
                    yield die
                    yield from (Die((each,), True, origin="explosion") for each in more)
            case Implode(faces) if face in faces and die.origin == "thrown":
                yield die
                yield Die((-_face(dice, term),), True, origin="implosion")
            case _:
                yield die


def _rerolls(dice: Dice, term: Term, reroll: Reroll) -> list[int]:
    faces = [_face(dice, term)]
    while reroll.again and faces[-1] in reroll.faces:
        if len(faces) < limits.REROLLS:
            faces.append(_face(dice, term))
        else:
            # Drawing from the other faces gives the same odds as rolling on, and it ends.
            barred = among(reroll.faces, term)
            face = term.faces[dice(term.sides - len(barred)) - 1]
            faces.append(face if face < barred.start else face + len(barred))
    return faces


def _explosions(dice: Dice, term: Term, explode: Explode) -> list[int]:
    faces = [_face(dice, term)]
    while explode.again and faces[-1] in explode.faces and len(faces) < limits.EXPLOSIONS:
        faces.append(_face(dice, term))
    return faces
