"""`rushlight play`: the same commands and cards, in the terminal."""
