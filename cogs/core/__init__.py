"""The path that every command, click and form shares, and the values that it passes."""
