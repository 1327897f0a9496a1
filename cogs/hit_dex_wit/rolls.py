"""The cards of Hit, Dex and Wit tests, for a printed book and for /book alike."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from cogs.core import markup
from cogs.core.actions import gone
from cogs.core.cards import Button, Card, Row, Tone
from cogs.core.markup import bold, chance, icon, sections, small, verdict
from rules.gamebook import solver, wit
from rules.gamebook.dex import DexTest
from rules.gamebook.effects import PFS_BONUS
from rules.gamebook.hit import HitTest
from rules.gamebook.solver import Action
from rules.gamebook.tests import MOVES, AnyTest, Move, stat_of
from rules.gamebook.wit import Step, WitTest
from rules.language import later, tr, trn
from rules.text import labelled

To: TypeAlias = Callable[[str, int], str]
"""Gives the action for a verb and a die's face. The verbs are a `Move`'s, and HINT."""

HINT = "hint"
_STEPS = {
    "flip": later("Flip {before}→{after}"),
    "raise": later("Raise {before}→{after}"),
    "reroll": later("Reroll {before}→{after}"),
}


def move(verb: str, face: int) -> Move:
    """What a button of `card` asked for."""
    if (verb, face) not in MOVES:
        raise gone()
    return MOVES[verb, face]


def card(test: AnyTest, to: To, hint: bool = False) -> Card:
    if isinstance(test, WitTest) and test.open:
        return _puzzle(test, to, wit.hint(test) if hint else None)
    rows: list[Row] = []
    offer = []
    if isinstance(test, HitTest) and test.open:
        offer = [
            tr("WCF1 can reroll the 1, once an encounter: {odds}.", odds=chance(test.reroll_chance))
        ]
        rows = [
            [Button(tr("Reroll"), to("reroll", 1), "main"), Button(tr("Accept"), to("stop", 1))]
        ]
    return Card(headline(test), sections(lines(test), offer), rows, tone(test))


def headline(test: AnyTest) -> str:
    if isinstance(test, WitTest) and test.open:
        left = trn(
            "{test}: {n} action left",
            "{test}: {n} actions left",
            test.actions_left,
            test=name(test),
        )
        return icon("roll", left)
    if test.open:
        return icon("roll", tr("Failure so far: {test}", test=name(test)))
    said = labelled(verdict(test.success), name(test))
    return icon("success" if test.success else "failure", said)


def name(test: AnyTest) -> str:
    return f"{stat_of(test)} @ {test.difficulty}"


def tone(test: AnyTest) -> Tone:
    return "call" if test.open else "good" if test.success else "bad"


def lines(test: AnyTest) -> list[str]:
    """Every die, the arithmetic and the chance."""
    if isinstance(test, HitTest):
        return _hit_lines(test)
    if isinstance(test, DexTest):
        return _dex_lines(test)
    return [
        *_history(test),
        _last_dice(test),
        small(
            tr(
                "{score} · chance before the roll {odds}",
                score=_score("Wit", test.wit, test.pfs),
                odds=chance(test.chance),
            )
        ),
    ]


def _last_dice(test: WitTest) -> str:
    dice = bold(_pictured(test.faces))
    if test.success:
        return tr("A run: {dice}", dice=dice)
    if not test.given_up:
        return tr("No run: {dice}", dice=dice)
    if test.chance_now:
        return tr("Gave up at: {dice}", dice=dice)
    return trn(
        "No run can be made in {n} action: {dice}",
        "No run can be made in {n} actions: {dice}",
        test.actions_left,
        dice=dice,
    )


def faces(dice: Iterable[int]) -> str:
    return ", ".join(map(str, dice)) or tr("no dice")


def _pictured(dice: Iterable[int]) -> str:
    return ", ".join(map(markup.face, dice)) or faces(())


def _score(stat: str, score: int, pfs: bool) -> str:
    return f"{stat} {score - PFS_BONUS} + PFS {PFS_BONUS}" if pfs else f"{stat} {score}"


def _against(value: int, difficulty: int) -> str:
    return f"{bold(str(value))} {'≥' if value >= difficulty else '<'} {difficulty}"


def _hit_lines(test: HitTest) -> list[str]:
    lines = [tr("Rolled {dice}", dice=bold(_pictured(test.rolled)))]
    if test.reroll:
        lines.append(tr("WCF1 rerolls a die: 1 → {face}", face=test.reroll))
    if test.raised:
        lines.append(tr("WPN raises a die: {old} → {new}", old=test.best - 1, new=test.best))
    if test.rolled:
        lines.append(tr("Best die {compared}", compared=_against(test.best, test.difficulty)))
    helps = "".join(f", {each}" for each, held in (("WPN", test.wpn), ("WCF1", test.wcf1)) if held)
    score = _score("Hit", len(test.rolled), test.pfs)
    return [
        *lines,
        small(tr("{score} · chance {odds}", score=score + helps, odds=chance(test.chance))),
    ]


def _dex_lines(test: DexTest) -> list[str]:
    terms = f"{_score('Dex', test.dex, test.pfs)} + WARD {test.ward} − KARMA {test.karma}"
    return [
        f"{terms} = {_against(test.total, test.difficulty)}",
        small(tr("Dex rolls no dice · chance {odds}", odds=chance(test.chance))),
    ]


def _puzzle(test: WitTest, to: To, best: Action | None) -> Card:
    example = "-".join(str(face) for face in solver.FACES[-test.difficulty :])
    lines = [
        tr("Dice: {dice}", dice=bold(_pictured(test.faces))),
        tr("Make a run in any order, like {run}.", run=example),
        *(small(line) for line in _history(test) if test.steps),
        small(
            tr(
                "{score} · best play now wins {odds}",
                score=_score("Wit", test.wit, test.pfs),
                odds=chance(test.chance_now),
            )
        ),
    ]
    if best:
        hopeless = tr("Nothing makes a run from here.")
        lines.append(labelled(bold(tr("Hint")), _label(best) if test.chance_now else hopeless))
    legal = solver.legal_actions(test.faces)
    rows: list[Row] = [
        [
            Button(_label(each), to(*each), "main" if each == best and test.chance_now else "plain")
            for each in legal
            if each[1] == face
        ]
        for face in sorted(set(test.faces))
    ]
    auto = Button(tr("Auto"), to("auto", 1), "plain" if best else "main")
    rows.append([Button(tr("Hint"), to(HINT, 1)), auto, Button(tr("Give up"), to("stop", 1))])
    return Card(headline(test), lines, rows, tone(test))


def _label(action: Action) -> str:
    verb, face = action
    return (
        tr("Reroll {face}", face=face)
        if verb == "reroll"
        else _step(Step(verb, face, *solver.outcomes(*action)))
    )


def _step(step: Step) -> str:
    return tr(_STEPS[step.verb], before=step.before, after=step.after)


def _history(test: WitTest) -> list[str]:
    steps = ", ".join(_step(step) for step in test.steps)
    return [tr("Rolled {dice}", dice=faces(test.rolled)), *([steps] if steps else [])]
