"""The dice gamebook: heroes, their three tests, and books."""
