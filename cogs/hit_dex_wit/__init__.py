"""/hit, /dex and /wit: the gamebook's tests."""
