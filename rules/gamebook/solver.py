"""Best play in a Wit puzzle, exactly.

The order of the dice does not matter, so six dice make only 462 hands. A table holds each hand's
chance with k actions left as a whole number of 6**k ways. It is built from the table for k - 1,
and tables stop once every hand is sure, so a high Wit costs nothing more.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import Literal, TypeAlias

Faces: TypeAlias = tuple[int, ...]
Verb: TypeAlias = Literal["flip", "raise", "reroll"]
Action: TypeAlias = tuple[Verb, int]  # what to do, to a die that shows which face

FACES = range(1, 7)


def is_run(faces: Faces) -> bool:
    return len(set(faces)) == len(faces) == max(faces) - min(faces) + 1


def outcomes(verb: Verb, face: int) -> Faces:
    """The faces, equally likely, that an action leaves on a die. A 6 cannot be raised."""
    if verb == "reroll":
        return tuple(FACES)
    if verb == "flip":
        return (7 - face,)
    return (face + 1,) if face < 6 else ()


def legal_actions(faces: Faces) -> list[Action]:
    """Dice that show the same face are the same choice."""
    verbs: tuple[Verb, ...] = ("flip", "raise", "reroll")
    return [(verb, face) for verb in verbs for face in sorted(set(faces)) if outcomes(verb, face)]


def chance_from(faces: Faces, actions: int) -> Fraction:
    """The chance of making a run from these dice."""
    tables = _tables(len(faces))
    actions = min(actions, len(tables) - 1)
    return Fraction(tables[actions][_hands(len(faces))[tuple(sorted(faces))]], 6**actions)


@cache
def wit_chance(wit: int, difficulty: int) -> Fraction:
    """The chance before the dice are rolled."""
    tables = _tables(difficulty)
    wit = min(wit, len(tables) - 1)
    ways = sum(_orders(hand) * tables[wit][place] for hand, place in _hands(difficulty).items())
    return Fraction(ways, 6 ** (difficulty + wit))


@cache
def _best_action(hand: Faces, actions: int) -> Action:
    tables, hands = _tables(len(hand)), _hands(len(hand))

    def prospects(action: Action) -> list[int]:
        rest = list(hand)
        rest.remove(action[1])
        after = [hands[tuple(sorted([*rest, face]))] for face in outcomes(*action)]
        # Between equal chances, prefer the one that would hold up with fewer actions.
        return [
            sum(table[place] for place in after) * 6 // len(after)
            for table in reversed(tables[:actions])
        ]

    return max(legal_actions(hand), key=prospects)


def best_action(faces: Faces, actions: int) -> Action:
    return _best_action(tuple(sorted(faces)), min(actions, len(_tables(len(faces)))))


@cache
def _hands(count: int) -> dict[Faces, int]:
    """Every sorted hand, with its place in a table."""
    return {hand: place for place, hand in enumerate(combinations_with_replacement(FACES, count))}


def _orders(hand: Faces) -> int:
    return factorial(len(hand)) // prod(factorial(hand.count(face)) for face in set(hand))


@cache
def _tables(count: int) -> list[list[int]]:
    hands = _hands(count)
    # An action moves within a family: the six hands that differ only in one die.
    families = [
        [hands[tuple(sorted((*rest, face)))] for face in FACES] for rest in _hands(count - 1)
    ]
    tables, sure = [[int(is_run(hand)) for hand in hands]], 1
    while min(last := tables[-1]) < sure:
        table = [6 * ways for ways in last]
        for family in families:
            ways = [last[place] for place in family]
            if min(ways) == sure:
                continue
            rerolled = sum(ways)
            for place, flipped, raised in zip(family, ways[::-1], [*ways[1:], 0], strict=True):
                table[place] = max(table[place], rerolled, 6 * flipped, 6 * raised)
        tables.append(table)
        sure *= 6
    return tables
