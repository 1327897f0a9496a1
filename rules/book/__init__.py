"""Books for the gamebook rules: their format, the engine that plays them, and their checker."""
