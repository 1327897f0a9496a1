"""Finding and keeping what a referee prepares: NPCs, locations and tables."""
