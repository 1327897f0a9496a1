"""/dungeon. `moves` is the play itself, and the rest is its cards."""
