"""Dice for tests."""

import random


class Scripted:
    """Shows the given faces in order, and fails when a rule rolls more or other dice."""

    def __init__(self, *faces):
        self.faces = list(faces)

    def __call__(self, sides):
        assert self.faces, "more dice were rolled than the test scripted"
        face = self.faces.pop(0)
        assert 1 <= face <= sides, f"a d{sides} cannot show {face}"
        return face


def seeded(seed):
    source = random.Random(seed)
    return lambda sides: source.randint(1, sides)
