"""/encounter: the public card, the private panel, and the moves that both make."""
