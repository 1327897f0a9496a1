"""Both games as frozen values and plain functions. Dice are handed in."""

from rules import old_names as old_names
