"""Plain ways to read a file of any shape, for a referee to pick when the readers are wrong."""
