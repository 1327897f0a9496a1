"""Dice notation, as in `4d6kh3`, `1d20+5 adv` or `1d8 slashing + 2d6 fire; 5d10>7`.

`grammar` reads a line into `terms`, `rolling` throws them, and `odds` gives a total's chance.
"""

from rules.notation.grammar import read, read_all
from rules.notation.rolling import roll, value
from rules.notation.scanner import Unclear
from rules.notation.terms import D66, Die, Notation, Roll, Term

__all__ = ["D66", "Die", "Notation", "Roll", "Term", "Unclear", "read", "read_all", "roll", "value"]
