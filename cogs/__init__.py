"""The commands, the cards that word their results, and the path they share."""

from rules import old_names as old_names
