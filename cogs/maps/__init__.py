"""Dungeon maps: inked, in characters, and in words. Each is made from a `Known` alone."""
