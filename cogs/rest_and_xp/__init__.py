"""/rest and /xp."""
