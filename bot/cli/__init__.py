"""The `rushlight` command and its subcommands."""
