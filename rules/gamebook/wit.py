"""Wit @ X: roll X dice, and make them a run in as many actions as Wit."""

from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules.dice import Dice, pick
from rules.gamebook import solver
from rules.gamebook.effects import MOST_SCORE, Score, score_fault
from rules.gamebook.solver import Action, Verb
from rules.language import later, tr
from rules.refusal import Refusal
from rules.values import Face

MOST_DICE = 6
_NO_SUCH_DIE = {
    "flip": later("There is no {face} to flip; choose one of the actions on the card."),
    "raise": later("There is no {face} to raise; choose one of the actions on the card."),
    "reroll": later("There is no {face} to reroll; choose one of the actions on the card."),
}


class Step(Struct, frozen=True):
    """An action taken on one die."""

    verb: Verb
    before: Face
    after: Face

    def fault(self) -> str:
        if self.after in solver.outcomes(self.verb, self.before):
            return ""
        return f"“after” cannot be {self.after} when the action is to {self.verb} a {self.before}"


class WitTest(Struct, frozen=True, tag="wit"):
    wit: Score  # with PFS's bonus
    rolled: Annotated[tuple[Face, ...], Meta(min_length=1, max_length=MOST_DICE)]
    pfs: bool = False
    steps: Annotated[tuple[Step, ...], Meta(max_length=MOST_SCORE)] = ()
    given_up: bool = False  # by the player, or by `settled`

    def fault(self) -> str:
        so_far = WitTest(self.wit, self.rolled)
        for step in self.steps:
            if not so_far.open:
                return "“steps” must end at a run, or when the actions run out"
            if step.before not in so_far.faces:
                return f"“steps” act on a {step.before} that no die shows"
            so_far = replace(so_far, steps=(*so_far.steps, step))
        if self.given_up and not so_far.open:
            return "“given_up” is for a test that could have gone on"
        return score_fault("wit", self.wit, self.pfs)

    @property
    def difficulty(self) -> int:
        return len(self.rolled)

    @property
    def faces(self) -> tuple[int, ...]:
        """The dice as they now lie, lowest first."""
        faces = list(self.rolled)
        for step in self.steps:
            faces[faces.index(step.before)] = step.after
        return tuple(sorted(faces))

    @property
    def actions_left(self) -> int:
        return self.wit - len(self.steps)

    @property
    def success(self) -> bool:
        return solver.is_run(self.faces)

    @property
    def open(self) -> bool:
        return self.actions_left > 0 and not self.given_up and not self.success

    @property
    def chance(self) -> Fraction:
        """The chance of success before the roll, with best play."""
        return solver.wit_chance(self.wit, self.difficulty)

    @property
    def chance_now(self) -> Fraction:
        return solver.chance_from(self.faces, self.actions_left)


def settled(test: WitTest) -> WitTest:
    """Ended at once if it can no longer be won.

    This is stored and not worked out, as a test that an earlier release left open has yet to turn
    its page.
    """
    return replace(test, given_up=True) if test.open and not test.chance_now else test


def act(test: WitTest, verb: Verb, face: int, dice: Dice) -> WitTest:
    if (verb, face) not in solver.legal_actions(test.faces):
        raise Refusal(tr(_NO_SUCH_DIE[verb], face=face))
    faces = solver.outcomes(verb, face)
    after = pick(dice, faces) if verb == "reroll" else faces[0]
    return settled(replace(test, steps=(*test.steps, Step(verb, face, after))))


def hint(test: WitTest) -> Action:
    return solver.best_action(test.faces, test.actions_left)


def auto(test: WitTest, dice: Dice) -> WitTest:
    """Best play to the end."""
    while test.open:
        test = act(test, *hint(test), dice)
    return test
