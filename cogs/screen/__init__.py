"""/screen: the one panel from which a referee runs an evening."""
