"""Anybody's module, in any format. `reading` makes one outline of it, and `rooms` a dungeon."""
