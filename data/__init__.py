"""What is kept: the store, its migrations, file formats and shipped content."""
