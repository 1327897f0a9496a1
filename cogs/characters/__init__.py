"""/sheet and /character, which serve both kinds of character."""
