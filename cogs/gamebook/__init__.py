"""The gamebook: tests, heroes and books."""
