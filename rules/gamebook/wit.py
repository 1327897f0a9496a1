"""Wit @ X: roll X dice, and make them a run in as many actions as Wit."""

from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from rules.dice import Dice, pick
from rules.gamebook import solver
from rules.gamebook.solver import Action, Verb
from rules.refusal import Refusal

MOST_DICE = 6


class Step(Struct, frozen=True):
    """An action taken on one die."""

    verb: Verb
    before: int
    after: int


class WitTest(Struct, frozen=True, tag="wit"):
    wit: int  # with PFS's bonus
    rolled: tuple[int, ...]
    pfs: bool = False
    steps: tuple[Step, ...] = ()
    given_up: bool = False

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
        """Before the roll, with best play."""
        return solver.wit_chance(self.wit, self.difficulty)

    @property
    def chance_now(self) -> Fraction:
        return solver.chance_from(self.faces, self.actions_left)


def act(test: WitTest, verb: Verb, face: int, dice: Dice) -> WitTest:
    if (verb, face) not in solver.legal_actions(test.faces):
        raise Refusal(f"There is no {face} to {verb}; choose one of the actions on the card.")
    faces = solver.outcomes(verb, face)
    after = pick(dice, faces) if verb == "reroll" else faces[0]
    return replace(test, steps=(*test.steps, Step(verb, face, after)))


def hint(test: WitTest) -> Action:
    return solver.best_action(test.faces, test.actions_left)


def auto(test: WitTest, dice: Dice) -> WitTest:
    """Best play to the end."""
    while test.open:
        test = act(test, *hint(test), dice)
    return test
