"""Whose character a command means, who is in the party, and how a change to a sheet reads."""
