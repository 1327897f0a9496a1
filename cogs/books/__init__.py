"""/book: gamebooks that the bot runs, the shipped one and a server's own."""
