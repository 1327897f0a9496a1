"""/roll and /flip, which belong to neither game."""
