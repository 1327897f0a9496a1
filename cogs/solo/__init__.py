"""Play with no referee."""
