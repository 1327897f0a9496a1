"""Both games as frozen values and plain functions. Dice are handed in."""
