"""What spans both games: campaigns, their files, the journal, undo, privacy and safety."""
