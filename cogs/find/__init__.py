"""/find: one search through all that the asker may read."""
