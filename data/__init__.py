"""What is kept: the store, its migrations, file formats and shipped content."""

from rules import old_names as old_names
