"""The process: settings, the Discord client, the terminal and the shell commands."""
