"""The process: settings, the Discord client, the terminal and the shell commands."""

from rules import old_names as old_names
