"""/lore: what the party knows. Play fills it through `cogs/players/lore.py`."""
