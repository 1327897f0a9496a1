"""A dungeon as a Markdown key. `reading` and `writing` are the ways in and out."""
