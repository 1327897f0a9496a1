"""Books that the bot reads aloud: the adventure, and a server's own."""
