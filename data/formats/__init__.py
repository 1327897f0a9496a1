"""The files that people hand to the bot and get back from it."""
