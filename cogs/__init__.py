"""The commands, the cards that word their results, and the path they share."""
